package io.fieldforge.internal.compiler.ir.dataflow;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * An element c0 + c1·u of a dataflow that is being recorded. One of the prime field has c1 = 0, and costs no more than it would there. A
 * truth value is 1 or 0, so a choice is arithmetic too.
 */
public record Wire(Recorder recorder, int c0, int c1) {
    /** A power takes the odd powers under 2^4. A wider window would save 2% of the products, and take twice the slots. */
    private static final int WINDOW = 4;

    public Wire add(Wire other) {
        return of(recorder.add(c0, other.c0), recorder.add(c1, other.c1));
    }

    public Wire sub(Wire other) {
        return add(other.neg());
    }

    public Wire neg() {
        return of(Recorder.negate(c0), Recorder.negate(c1));
    }

    /** Four products and two reductions cost what Karatsuba's three of each do, with fewer additions. */
    public Wire mul(Wire other) {
        int high = c1 == Recorder.ZERO || other.c1 == Recorder.ZERO
                ? Recorder.ZERO
                : recorder.multiply(c1, recorder.nonResidue());
        return of(
                recorder.sumOfProducts(c0, other.c0, high, other.c1),
                recorder.sumOfProducts(c0, other.c1, c1, other.c0));
    }

    /** Where u² = −1, c0² − c1² is one product. */
    public Wire square() {
        if (!recorder.isMinusOne(recorder.nonResidue())) {
            return mul(this);
        }
        return of(
                recorder.multiply(recorder.add(c0, c1), recorder.add(c0, Recorder.negate(c1))),
                recorder.times(recorder.multiply(c0, c1), 2));
    }

    /** By additions, for a small positive factor. */
    public Wire times(int factor) {
        return of(recorder.times(c0, factor), recorder.times(c1, factor));
    }

    public Wire doubled() {
        return add(this);
    }

    public Wire conjugate() {
        return of(c0, Recorder.negate(c1));
    }

    /** The product with the conjugate, which is in the prime field. */
    public Wire norm() {
        return mul(conjugate()).real();
    }

    public Wire real() {
        return of(c0, Recorder.ZERO);
    }

    /** c1, as an element of the prime field. */
    public Wire imaginary() {
        return of(c1, Recorder.ZERO);
    }

    /** This plus u times the other, where both are in the prime field. */
    public Wire withImaginary(Wire other) {
        return of(c0, other.c0);
    }

    /** Zero for zero. */
    public Wire inverse() {
        return c1 == Recorder.ZERO ? of(recorder.invert(c0), c1) : conjugate().mul(norm().inverse());
    }

    /** By sliding windows, for an exponent that is not negative. */
    public Wire pow(BigInteger exponent) {
        Wire[] odd = new Wire[1 << (WINDOW - 1)];
        Wire square = square();
        Arrays.setAll(odd, i -> i == 0 ? this : odd[i - 1].mul(square));
        Wire power = constant(1);
        for (int bit = exponent.bitLength() - 1; bit >= 0; ) {
            int lowest = exponent.testBit(bit) ? Math.max(0, bit - WINDOW + 1) : bit;
            while (lowest < bit && !exponent.testBit(lowest)) {
                lowest++;
            }
            int digit = 0;
            for (; bit >= lowest; bit--) {
                power = power.square();
                digit = 2 * digit + (exponent.testBit(bit) ? 1 : 0);
            }
            power = digit == 0 ? power : power.mul(odd[digit / 2]);
        }
        return power;
    }

    public Wire isZero() {
        return of(recorder.multiply(recorder.isZero(c0), recorder.isZero(c1)), Recorder.ZERO);
    }

    public Wire isEqualTo(Wire other) {
        return sub(other).isZero();
    }

    /** RFC 9380's sgn0: whether the first coefficient that is not zero is odd. */
    public Wire sign() {
        return of(
                recorder.add(recorder.isOdd(c0), recorder.multiply(recorder.isZero(c0), recorder.isOdd(c1))),
                Recorder.ZERO);
    }

    /** For a truth value. */
    public Wire not() {
        return constant(1).sub(this);
    }

    /** For a truth value. */
    public Wire select(Wire ifTrue, Wire ifFalse) {
        return mul(ifTrue.sub(ifFalse)).add(ifFalse);
    }

    /** An integer of the same dataflow. */
    public Wire constant(long integer) {
        return recorder.constant(integer);
    }

    private Wire of(int first, int second) {
        return new Wire(recorder, first, second);
    }
}
