package io.fieldforge.internal.backend.cpu.integers;

import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A span of 32-bit or 64-bit integers, which pass through arrays of longs. One serves one thread. */
public final class Integers {
    /** A few blocks of this many stay in the first-level cache. */
    public static final int BLOCK = 1024;

    /** Integers of light work that are worth waking a thread for. */
    static final int GRAIN = 32 * BLOCK;

    private final MemorySegment memory;

    /** Empty for 64-bit items. */
    private final int[] narrow;

    public Integers(Span span) {
        memory = HostMemory.of(span);
        narrow = new int[span.itemBytes() == Integer.BYTES ? Math.clamp(span.length(), 1, BLOCK) : 0];
    }

    /** Copies at most a block to the start of the array, and returns that. */
    public long[] load(long first, int count, long[] target) {
        if (narrow.length == 0) {
            MemorySegment.copy(memory, ValueLayout.JAVA_LONG_UNALIGNED, first * Long.BYTES, target, 0, count);
            return target;
        }
        MemorySegment.copy(memory, ValueLayout.JAVA_INT_UNALIGNED, first * Integer.BYTES, narrow, 0, count);
        for (int i = 0; i < count; i++) {
            target[i] = narrow[i];
        }
        return target;
    }

    /** Undoes {@link #load}. */
    public void store(long first, int count, long[] source) {
        if (narrow.length == 0) {
            MemorySegment.copy(source, 0, memory, ValueLayout.JAVA_LONG_UNALIGNED, first * Long.BYTES, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            narrow[i] = (int) source[i];
        }
        MemorySegment.copy(narrow, 0, memory, ValueLayout.JAVA_INT_UNALIGNED, first * Integer.BYTES, count);
    }

    long get(long index) {
        return narrow.length == 0
                ? memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index)
                : memory.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
    }
}
