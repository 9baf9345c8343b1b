package io.fieldforge.arithmetic;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;

/** Fp[u]/(u² − β). An element is the limbs of c0 followed by those of c1. */
public final class QuadraticArithmetic extends FieldArithmetic {
    private final PrimeArithmetic base;
    private final int half;
    private final long[] beta;
    private final boolean betaIsMinusOne;
    private final long[] one;

    public QuadraticArithmetic(PrimeArithmetic base, BigInteger nonResidue) {
        super(2 * base.radix().limbs(), 2 * base.bytes());
        this.base = base;
        half = base.radix().limbs();
        beta = base.valueOf(nonResidue);
        betaIsMinusOne = nonResidue.add(BigInteger.ONE).equals(base.order());
        one = Arrays.copyOf(base.one(), 2 * half);
    }

    /** A copy of c0 or c1. */
    public long[] coefficient(long[] a, int index) {
        return Arrays.copyOfRange(a, index * half, (index + 1) * half);
    }

    public void join(long[] result, long[] c0, long[] c1) {
        System.arraycopy(c0, 0, result, 0, half);
        System.arraycopy(c1, 0, result, half, half);
    }

    @Override
    public PrimeArithmetic prime() {
        return base;
    }

    @Override
    public BigInteger order() {
        return base.order().pow(2);
    }

    @Override
    public long[] one() {
        return one;
    }

    // The base field reads and writes only the first limbs of an array, so an element can stand for its own c0.

    @Override
    public void add(long[] result, long[] a, long[] b) {
        base.routines().addPairs(result, a, b);
    }

    @Override
    public void sub(long[] result, long[] a, long[] b) {
        base.routines().subtractPairs(result, a, b);
    }

    @Override
    public void neg(long[] result, long[] a) {
        sub(result, element(), a);
    }

    /** Karatsuba: 3M. */
    @Override
    public void mul(long[] result, long[] a, long[] b) {
        long[] cross = coefficient(a, 1);
        long[] sum = coefficient(b, 1);
        long[] high = base.element();
        base.mul(high, cross, sum);
        base.add(cross, cross, a);
        base.add(sum, sum, b);
        base.mul(cross, cross, sum);
        base.mul(result, a, b);
        base.sub(cross, cross, result);
        base.sub(cross, cross, high);
        addTimesBeta(result, result, high);
        setHigh(result, cross);
    }

    @Override
    public void square(long[] result, long[] a) {
        if (!betaIsMinusOne) {
            mul(result, a, a);
            return;
        }
        long[] c1 = coefficient(a, 1);
        long[] sum = base.element();
        long[] difference = base.element();
        base.add(sum, a, c1);
        base.sub(difference, a, c1);
        base.mul(c1, c1, a);
        base.add(c1, c1, c1);
        base.mul(result, sum, difference);
        setHigh(result, c1);
    }

    /** The conjugate over the norm c0² − β·c1². */
    @Override
    public void invert(long[] result, long[] a) {
        long[] conjugate = coefficient(a, 1);
        long[] high = coefficient(a, 1);
        long[] norm = base.element();
        base.neg(conjugate, conjugate);
        base.mul(high, high, conjugate);
        base.square(norm, a);
        addTimesBeta(norm, norm, high);
        base.invert(norm, norm);
        base.mul(conjugate, conjugate, norm);
        base.mul(result, a, norm);
        setHigh(result, conjugate);
    }

    @Override
    public void load(long[] result, MemorySegment elements, long index) {
        base.load(result, elements, 2 * index + 1);
        setHigh(result, result);
        base.load(result, elements, 2 * index);
    }

    @Override
    public void store(MemorySegment elements, long index, long[] a) {
        base.store(elements, 2 * index, coefficient(a, 0));
        base.store(elements, 2 * index + 1, coefficient(a, 1));
    }

    @Override
    public boolean sign(long[] a, SignRule rule) {
        long[] c1 = coefficient(a, 1);
        return base.sign(base.isZero(c1) ? coefficient(a, 0) : c1, rule);
    }

    /** The first k + u whose norm k² − β is not a square. */
    @Override
    long[] nonResidue() {
        BigInteger k = BigInteger.ZERO;
        while (PrimeArithmetic.isSquare(k.pow(2).subtract(base.toBigInteger(beta)), base.order())) {
            k = k.add(BigInteger.ONE);
        }
        long[] element = element();
        join(element, base.valueOf(k), base.one());
        return element;
    }

    /** result = a + β·b; b is overwritten. */
    private void addTimesBeta(long[] result, long[] a, long[] b) {
        if (betaIsMinusOne) {
            base.sub(result, a, b);
        } else {
            base.mul(b, b, beta);
            base.add(result, a, b);
        }
    }

    private void setHigh(long[] result, long[] c1) {
        System.arraycopy(c1, 0, result, half, half);
    }
}
