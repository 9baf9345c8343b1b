package io.fieldforge.arithmetic;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Multiplies single points by scalars. An instance holds scratch space, so it serves one thread. */
public final class PointMultiplier {
    /** Sliding windows of this width use the multiples P, 3P, ..., 15P, none of which is infinity in a valid subgroup. */
    private static final int WINDOW = 5;

    private static final int MULTIPLES = 1 << (WINDOW - 2);

    private final CurveModel curve;
    private final FieldArithmetic field;
    private final PrimeArithmetic scalars;
    private final GroupLaw law;
    private final @Nullable ScalarSplit split;
    private final boolean primeOrder;
    private final Jacobian[] projectiveMultiples;
    /** The multiples of P, then those of φ(P). */
    private final Affine[][] multiples;

    public PointMultiplier(CurveModel curve) {
        this.curve = curve;
        field = curve.field();
        scalars = curve.scalars();
        law = new GroupLaw(curve);
        split = curve.endomorphism() == null ? null : new ScalarSplit(scalars, curve.endomorphism());
        primeOrder = curve.hasPrimeOrder();
        projectiveMultiples = Jacobian.array(field, MULTIPLES);
        multiples = new Affine[][] {Affine.array(field, MULTIPLES), Affine.array(field, MULTIPLES)};
    }

    /** p = scalar·p, for p in the subgroup and a scalar in Montgomery form. */
    public void multiply(Jacobian p, long[] scalar) {
        if (field.isZero(p.z()) || Arrays.equals(scalar, scalars.one())) {
            return;
        }
        long[][] halves = scalars.elements(2);
        scalars.toInteger(halves[0], scalar);
        if (split != null) {
            split.split(halves[0], halves[1]);
        }
        byte[][] digits = {digitsOf(halves[0]), digitsOf(halves[1])};
        if (!scalars.isZero(scalar)) {
            tabulate(p);
        }
        p.setInfinity();
        for (int bit = digits[0].length - 1; bit >= 0; bit--) {
            if (!field.isZero(p.z())) {
                law.twice(p);
            }
            for (int half = 0; half < 2; half++) {
                int digit = digits[half][bit];
                if (digit != 0) {
                    law.add(p, multiples[half][Math.abs(digit) / 2], digit < 0);
                }
            }
        }
    }

    /** k·p for any point of the curve and any k ≥ 0. */
    public Affine multiply(Affine p, BigInteger k) {
        return law.normalize(combine(p, new Endomorphism.Vector(k, BigInteger.ZERO)));
    }

    /** For a point of the curve, not infinity. */
    public boolean isInSubgroup(Affine p) {
        return !field.isZero(p.y())
                && (primeOrder || field.isZero(combine(p, curve.subgroupTest()).z()));
    }

    /** m·p + n·φ(p), by doubling and adding. */
    private Jacobian combine(Affine p, Endomorphism.Vector factors) {
        Affine image = new Affine(field);
        applyEndomorphism(image, p);
        Jacobian sum = new Jacobian(field);
        for (int bit = factors.m().max(factors.n()).bitLength() - 1; bit >= 0; bit--) {
            law.twice(sum);
            if (factors.m().testBit(bit)) {
                law.add(sum, p, false);
            }
            if (factors.n().testBit(bit)) {
                law.add(sum, image, false);
            }
        }
        return sum;
    }

    /** The width-5 NAF of an integer, or of its negative modulo r if that is smaller: a digit for each bit. */
    private byte[] digitsOf(long[] integer) {
        long[] words = new long[scalars.words()];
        int sign = scalars.toMagnitude(words, 0, integer) ? -1 : 1;
        byte[] digits = new byte[Long.SIZE * words.length + WINDOW];
        int carry = 0;
        int bit = 0;
        while (bit < Bits.length(words, 0, words.length) || carry > 0) {
            int window = ((int) Bits.extract(words, Long.SIZE, bit) & ((1 << WINDOW) - 1)) + carry;
            if (window % 2 == 0) {
                bit++;
                continue;
            }
            carry = window >> (WINDOW - 1);
            digits[bit] = (byte) (sign * (window - (carry << WINDOW)));
            bit += WINDOW;
        }
        return digits;
    }

    /** It leaves p doubled. */
    private void tabulate(Jacobian p) {
        projectiveMultiples[0].set(field, p);
        law.twice(p);
        for (int i = 1; i < MULTIPLES; i++) {
            projectiveMultiples[i].set(field, projectiveMultiples[i - 1]);
            law.add(projectiveMultiples[i], p);
        }
        law.normalize(multiples[0], projectiveMultiples, MULTIPLES);
        for (int i = 0; i < MULTIPLES; i++) {
            applyEndomorphism(multiples[1][i], multiples[0][i]);
        }
    }

    private void applyEndomorphism(Affine image, Affine p) {
        if (curve.endomorphism() != null) {
            field.mul(image.x(), p.x(), curve.endomorphism().beta());
            field.copy(image.y(), p.y());
        }
    }
}
