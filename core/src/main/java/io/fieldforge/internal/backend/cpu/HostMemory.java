package io.fieldforge.internal.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.compiler.target.pages.PagePool;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.MemoryQueue;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Small buffers are on the heap. Large ones are outside it, where they need no collection and have no size limit. */
public final class HostMemory implements MemoryQueue {
    /** Closing a shared arena stops every thread briefly, which only a large buffer is worth. On the heap, those would pile up as garbage. */
    private static final long HEAP_BYTES = 1 << 20;

    private static final long CACHE_LINE_BYTES = 64;

    /** A shorter array is made as quickly as it is found. */
    private static final int MIN_REUSED_BYTES = 1 << 14;

    private static final int MAX_IDLE_ARRAYS = 4;

    /** Bytes to copy, clear or compare that are worth waking a thread for. */
    public static final long GRAIN_BYTES = 1 << 19;

    private final PagePool pool;

    /** The last arrays that were freed. A new one would have to be cleared, and would not be in the cache. */
    private final Deque<MemorySegment> idle = new ArrayDeque<>();

    /** Not a record: two blocks are never equal. */
    private static final class Block implements Buffer {
        private final MemorySegment memory;
        private final @Nullable Arena arena;

        Block(MemorySegment memory, @Nullable Arena arena) {
            this.memory = memory;
            this.arena = arena;
        }

        @Override
        public long bytes() {
            return memory.byteSize();
        }
    }

    HostMemory(PagePool pool) {
        this.pool = pool;
    }

    public static MemorySegment of(Span span) {
        return ((Block) span.buffer()).memory.asSlice(span.byteOffset(), span.bytes());
    }

    /** A copy of a span of 64-bit words. */
    public static long[] longs(Span span) {
        return of(span).toArray(JAVA_LONG_UNALIGNED);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    public Buffer allocate(long bytes) {
        try {
            if (bytes <= HEAP_BYTES) {
                return new Block(bytes < MIN_REUSED_BYTES ? newArray(bytes) : reuseArray(bytes), null);
            }
            Arena arena = Arena.ofShared();
            Optional<MemorySegment> pages =
                    CodeLevel.current().isNative() ? pool.allocate(bytes, arena) : Optional.empty();
            return new Block(pages.orElseGet(() -> arena.allocate(bytes, CACHE_LINE_BYTES)), arena);
        } catch (OutOfMemoryError e) {
            throw new DeviceException("out of host memory: " + bytes + " bytes needed", e);
        }
    }

    @Override
    public void free(Buffer buffer) {
        Block block = (Block) buffer;
        if (block.arena != null) {
            block.arena.close();
        } else if (block.bytes() >= MIN_REUSED_BYTES) {
            keepArray(block.memory);
        }
    }

    @Override
    public void upload(Span target, HostBytes source) {
        MemorySegment memory = of(target);
        inParts(source, (from, to) -> source.slice(from, to - from).readInto(memory.asSlice(from)));
    }

    @Override
    public void download(HostBytes target, Span source) {
        MemorySegment memory = of(source);
        inParts(target, (from, to) -> target.slice(from, to - from).fillFrom(memory.asSlice(from)));
    }

    @Override
    public void copy(Span target, Span source) {
        upload(target, HostBytes.of(of(source)));
    }

    @Override
    public void zero(Span target) {
        MemorySegment memory = of(target);
        Workers.forRange(target.bytes(), GRAIN_BYTES, (from, to) -> Memory.zero(memory, from, to - from));
    }

    @Override
    public void finish() {}

    @Override
    public synchronized void close() {
        idle.clear();
    }

    /** One core gets only a part of the memory's bandwidth. */
    private static void inParts(HostBytes bytes, Workers.Range copy) {
        if (Workers.threads() == 1 || bytes.size() <= GRAIN_BYTES) {
            copy.run(0, bytes.size());
        } else {
            bytes.forRange(bytes.size(), GRAIN_BYTES, copy);
        }
    }

    private synchronized MemorySegment reuseArray(long bytes) {
        for (Iterator<MemorySegment> arrays = idle.iterator(); arrays.hasNext(); ) {
            MemorySegment array = arrays.next();
            if (array.byteSize() == bytes) {
                arrays.remove();
                return array;
            }
        }
        return newArray(bytes);
    }

    private synchronized void keepArray(MemorySegment array) {
        idle.addFirst(array);
        if (idle.size() > MAX_IDLE_ARRAYS) {
            idle.removeLast();
        }
    }

    private static MemorySegment newArray(long bytes) {
        return MemorySegment.ofArray(new byte[(int) bytes]);
    }
}
