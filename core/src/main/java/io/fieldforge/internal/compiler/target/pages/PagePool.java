package io.fieldforge.internal.compiler.target.pages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Memory for large vectors, on Linux. An arena's own is cleared by one thread, 4 KiB at a time, which can take longer than all cores need for the
 * work. This is cleared by whichever thread touches it first, 2 MiB at a time if the system allows. Freed pages are used again, which saves a STARK
 * a sixth of its time. Fresh ones are taken only in exchange for idle ones, so the pool never holds more than was once in use. Thread-safe.
 */
public final class PagePool implements AutoCloseable {
    private static final long PAGE_BYTES = 4096;
    private static final int PREFER_HUGE_PAGES = 14;

    /** From the start of each idle range to its end. No two touch. */
    private final NavigableMap<Long, Long> idle = new TreeMap<>();

    private long idleLimit;
    private long idleBytes;

    /** It is apart, so that a pool that is never used needs no native access. */
    private static final class Advice {
        static final MethodHandle ADVISE =
                Mapping.function("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    }

    /** The pool keeps at most so many idle bytes. */
    public PagePool(long idleLimit) {
        this.idleLimit = idleLimit;
    }

    /** Memory with any content, until the arena is closed. Empty if the system refuses. It needs native access. */
    public Optional<MemorySegment> allocate(long bytes, Arena arena) {
        long length = Math.ceilDiv(bytes, PAGE_BYTES) * PAGE_BYTES;
        long address = take(length);
        return address == Mapping.FAILED
                ? Optional.empty()
                : Optional.of(MemorySegment.ofAddress(address)
                        .reinterpret(bytes, arena, _ -> give(address, address + length)));
    }

    /** Returns the idle pages to the system, and from now on those that are freed. */
    @Override
    public synchronized void close() {
        idleLimit = 0;
        trim(0);
    }

    synchronized long idleBytes() {
        return idleBytes;
    }

    private synchronized long take(long length) {
        Map.Entry<Long, Long> best = idle.entrySet().stream()
                .filter(range -> lengthOf(range) >= length)
                .min(Comparator.comparingLong(PagePool::lengthOf))
                .orElse(null);
        if (best != null) {
            return cut(best.getKey(), length);
        }
        trim(Math.max(0, idleBytes - length));
        long address = Mapping.map(length);
        if (address != Mapping.FAILED) {
            Mapping.call(Advice.ADVISE, address, length, PREFER_HUGE_PAGES);
        }
        return address;
    }

    private synchronized void give(long start, long end) {
        Map.Entry<Long, Long> before = idle.lowerEntry(start);
        Long after = idle.remove(end);
        idle.put(before != null && before.getValue() == start ? before.getKey() : start, after == null ? end : after);
        idleBytes += end - start;
        trim(idleLimit);
    }

    /** The shortest ranges go first, as they serve the fewest requests. */
    private void trim(long keptBytes) {
        while (idleBytes > keptBytes) {
            Map.Entry<Long, Long> shortest =
                    Collections.min(idle.entrySet(), Comparator.comparingLong(PagePool::lengthOf));
            long length = Math.min(lengthOf(shortest), Math.ceilDiv(idleBytes - keptBytes, PAGE_BYTES) * PAGE_BYTES);
            Mapping.unmap(cut(shortest.getKey(), length), length);
        }
    }

    /** Takes the first bytes of the idle range that starts here, and returns their address. */
    private long cut(long start, long length) {
        long end = Objects.requireNonNull(idle.remove(start));
        if (start + length < end) {
            idle.put(start + length, end);
        }
        idleBytes -= length;
        return start;
    }

    private static long lengthOf(Map.Entry<Long, Long> range) {
        return range.getValue() - range.getKey();
    }
}
