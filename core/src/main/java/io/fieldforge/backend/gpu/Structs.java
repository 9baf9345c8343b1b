package io.fieldforge.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** The bytes of the structs that kernels take by value. */
final class Structs {
    /** The kernels divide only numbers under 2^30. */
    private static final int DIVIDEND_BITS = 30;

    private Structs() {}

    static byte[] of(IntStream words) {
        return MemorySegment.ofArray(words.toArray()).toArray(JAVA_BYTE);
    }

    /** A {@code divisor} of msm_sort.cl: itself, and the multiplier and shift that divide by it (Granlund and Montgomery). */
    static IntStream divisor(long value) {
        int shift = DIVIDEND_BITS + Long.SIZE - Long.numberOfLeadingZeros(value - 1);
        return IntStream.of((int) value, (int) Math.ceilDiv(1L << shift, value), shift);
    }
}
