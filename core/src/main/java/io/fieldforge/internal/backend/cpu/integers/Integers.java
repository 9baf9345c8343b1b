package io.fieldforge.internal.backend.cpu.integers;

import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Reads;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A span of 32-bit or 64-bit integers, which pass through arrays of longs. One serves one thread. */
public final class Integers {
    /** A few blocks of this many stay in the first-level cache. */
    public static final int BLOCK = 1024;

    /** Integers of light work that are worth waking a thread for. */
    static final int GRAIN = 32 * BLOCK;

    private final MemorySegment memory;

    private final boolean isNarrow;
    private final int[] narrow;

    /** Empty for 32-bit items. */
    private final long[] wide;

    public Integers(Span span) {
        memory = HostMemory.of(span);
        isNarrow = span.itemBytes() == Integer.BYTES;
        narrow = new int[Math.clamp(span.length(), 1, BLOCK)];
        wide = new long[isNarrow ? 0 : narrow.length];
    }

    /** Copies at most a block to the start of the array, and returns that. */
    public long[] load(long first, int count, long[] target) {
        if (!isNarrow) {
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
        if (!isNarrow) {
            MemorySegment.copy(source, 0, memory, ValueLayout.JAVA_LONG_UNALIGNED, first * Long.BYTES, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            narrow[i] = (int) source[i];
        }
        MemorySegment.copy(narrow, 0, memory, ValueLayout.JAVA_INT_UNALIGNED, first * Integer.BYTES, count);
    }

    /** Copies at most a block to 32-bit items, and returns whether all fit. */
    public boolean loadInts(long first, int count, MemorySegment target) {
        if (isNarrow) {
            Memory.copy(memory, first * Integer.BYTES, target, 0, (long) count * Integer.BYTES);
            return true;
        }
        IntegerOps.Extremes range = extremes(first, count);
        for (int i = 0; i < count; i++) {
            narrow[i] = (int) wide[i];
        }
        MemorySegment.copy(narrow, 0, target, ValueLayout.JAVA_INT_UNALIGNED, 0, count);
        return range.min() >= Integer.MIN_VALUE && range.max() <= Integer.MAX_VALUE;
    }

    /** Undoes {@link #loadInts}. */
    public void storeInts(long first, int count, MemorySegment source) {
        if (isNarrow) {
            Memory.copy(source, 0, memory, first * Integer.BYTES, (long) count * Integer.BYTES);
            return;
        }
        MemorySegment.copy(source, ValueLayout.JAVA_INT_UNALIGNED, 0, narrow, 0, count);
        for (int i = 0; i < count; i++) {
            wide[i] = narrow[i];
        }
        store(first, count, wide);
    }

    /** Of at most a block. */
    IntegerOps.Extremes extremes(long first, int count) {
        if (isNarrow) {
            MemorySegment.copy(memory, ValueLayout.JAVA_INT_UNALIGNED, first * Integer.BYTES, narrow, 0, count);
        } else {
            load(first, count, wide);
        }
        return extremes(wide, 0, count);
    }

    /** Of a part of the block that was last loaded, to that array. Narrow items are compared as they are, which is several times as quick. */
    IntegerOps.Extremes extremes(long[] loaded, int from, int to) {
        return isNarrow ? ofInts(narrow, from, to) : ofLongs(loaded, from, to);
    }

    private static IntegerOps.Extremes ofInts(int[] x, int from, int to) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, x[i]);
            greatest = Math.max(greatest, x[i]);
        }
        return new IntegerOps.Extremes(least, greatest);
    }

    private static IntegerOps.Extremes ofLongs(long[] x, int from, int to) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, x[i]);
            greatest = Math.max(greatest, x[i]);
        }
        return new IntegerOps.Extremes(least, greatest);
    }

    long get(long index) {
        return isNarrow ? Reads.intAt(memory, index) : Reads.longAt(memory, index);
    }
}
