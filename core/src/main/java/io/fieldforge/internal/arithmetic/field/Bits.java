package io.fieldforge.internal.arithmetic.field;

/** Reads bit fields out of multi-word integers. */
public final class Bits {
    private Bits() {}

    /** The 64 bits from {@code position} up of a number of {@code count} words. */
    public static long from(long[] words, int offset, int count, int position) {
        int word = position >>> 6;
        long low = word < count ? words[offset + word] : 0;
        long high = word + 1 < count ? words[offset + word + 1] : 0;
        return low >>> position | high << 1 << ~position;
    }

    public static int length(long[] words, int offset, int count) {
        int top = count - 1;
        while (top > 0 && words[offset + top] == 0) {
            top--;
        }
        return 64 * top + 64 - Long.numberOfLeadingZeros(words[offset + top]);
    }

    /**
     * Digit {@code window} of Booth's recoding, in −2^(width−1)..2^(width−1). It depends on width + 1 bits alone, and a
     * number of n bits has ⌈(n + 1)/width⌉ digits.
     */
    public static int signedDigit(long[] words, int offset, int count, int window, int width) {
        long bits = window == 0 ? words[offset] << 1 : from(words, offset, count, window * width - 1);
        int field = (int) bits & ((2 << width) - 1);
        return ((field + 1) >> 1) - (field >> width << width);
    }

    /** The lowest {@code bits} bits of {@code index} in reverse order. */
    public static long reverse(long index, int bits) {
        return bits == 0 ? 0 : Long.reverse(index) >>> (64 - bits);
    }
}
