package io.fieldforge.arithmetic;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A finite field whose elements are arrays of limbs in Montgomery form, always fully reduced. Thread-safe. */
public abstract sealed class FieldArithmetic permits PrimeArithmetic, QuadraticArithmetic {
    private static final int POWER_WINDOW = 4;

    private final int limbs;
    private final int bytes;
    private volatile @Nullable SquareRoots squareRoots;

    FieldArithmetic(int limbs, int bytes) {
        this.limbs = limbs;
        this.bytes = bytes;
    }

    public abstract PrimeArithmetic prime();

    /** The number of elements. */
    public abstract BigInteger order();

    /** The element 1. Callers must not change it. */
    public abstract long[] one();

    public abstract void add(long[] result, long[] a, long[] b);

    public abstract void sub(long[] result, long[] a, long[] b);

    public abstract void neg(long[] result, long[] a);

    public abstract void mul(long[] result, long[] a, long[] b);

    public abstract void square(long[] result, long[] a);

    /** 1/a, or zero for zero. */
    public abstract void invert(long[] result, long[] a);

    /** Unpacks element {@code index} of little-endian words, leaving its form as it is. */
    public abstract void load(long[] result, MemorySegment elements, long index);

    public abstract void store(MemorySegment elements, long index, long[] a);

    /** The sign of compressed points: whether a is odd, or else whether it exceeds −a. */
    public abstract boolean sign(long[] a, SignRule rule);

    abstract long[] nonResidue();

    /** The size of a packed element. */
    public final int bytes() {
        return bytes;
    }

    /** A new zero. */
    public final long[] element() {
        return new long[limbs];
    }

    public final long[][] elements(int count) {
        long[][] elements = new long[count][];
        Arrays.setAll(elements, _ -> element());
        return elements;
    }

    public final void copy(long[] result, long[] a) {
        System.arraycopy(a, 0, result, 0, limbs);
    }

    public final boolean isZero(long[] a) {
        for (long limb : a) {
            if (limb != 0) {
                return false;
            }
        }
        return true;
    }

    /** a^exponent, for an exponent that is not negative, by sliding windows. */
    public final void pow(long[] result, long[] a, BigInteger exponent) {
        int window = exponent.bitLength() > 64 ? POWER_WINDOW : 1;
        long[][] oddPowers = elements(1 << (window - 1));
        copy(oddPowers[0], a);
        square(result, a);
        for (int i = 1; i < oddPowers.length; i++) {
            mul(oddPowers[i], oddPowers[i - 1], result);
        }
        copy(result, one());
        int bit = exponent.bitLength() - 1;
        while (bit >= 0) {
            int lowest = exponent.testBit(bit) ? Math.max(0, bit - window + 1) : bit;
            while (lowest < bit && !exponent.testBit(lowest)) {
                lowest++;
            }
            int digit = 0;
            for (; bit >= lowest; bit--) {
                square(result, result);
                digit = 2 * digit + (exponent.testBit(bit) ? 1 : 0);
            }
            if (digit != 0) {
                mul(result, result, oddPowers[digit / 2]);
            }
        }
    }

    /** Inverts the first {@code count} values with one inversion (Montgomery's trick). Zeros stay zero. */
    public final void invertAll(long[][] values, int count, long[][] scratch) {
        long[] product = one().clone();
        for (int i = 0; i < count; i++) {
            if (!isZero(values[i])) {
                copy(scratch[i], product);
                mul(product, product, values[i]);
            }
        }
        invert(product, product);
        for (int i = count - 1; i >= 0; i--) {
            if (!isZero(values[i])) {
                mul(scratch[i], scratch[i], product);
                mul(product, product, values[i]);
                copy(values[i], scratch[i]);
            }
        }
    }

    public final SquareRoots squareRoots() {
        SquareRoots known = squareRoots;
        if (known == null) {
            known = SquareRoots.of(this);
            squareRoots = known;
        }
        return known;
    }
}
