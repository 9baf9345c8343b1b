package io.fieldforge.internal.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.compiler.target.pages.PagePool;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.MemoryQueue;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Small buffers are on the heap. Large ones are outside it, where they need no collection and have no size limit. */
public final class HostMemory implements MemoryQueue {
    /** Closing a shared arena stops every thread briefly, which only a large buffer is worth. On the heap, those would pile up as garbage. */
    private static final long HEAP_BYTES = 1 << 20;

    private static final long CACHE_LINE_BYTES = 64;

    private final PagePool pool;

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
                return new Block(MemorySegment.ofArray(new byte[(int) bytes]), null);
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
        Arena arena = ((Block) buffer).arena;
        if (arena != null) {
            arena.close();
        }
    }

    @Override
    public void upload(Span target, MemorySegment source) {
        Memory.copy(source, of(target));
    }

    @Override
    public void download(MemorySegment target, Span source) {
        Memory.copy(of(source), target);
    }

    @Override
    public void copy(Span target, Span source) {
        Memory.copy(of(source), of(target));
    }

    @Override
    public void zero(Span target) {
        Memory.zero(of(target), 0, target.bytes());
    }

    @Override
    public void finish() {}

    @Override
    public void close() {}
}
