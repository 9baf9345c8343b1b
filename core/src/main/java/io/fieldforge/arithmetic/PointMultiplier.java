package io.fieldforge.arithmetic;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Multiplies single points by scalars. An instance holds scratch space, so it serves one thread. */
public final class PointMultiplier {
    /** Signed digits of this width use the multiples 1P..8P, none of which is infinity in a valid subgroup. */
    private static final int WINDOW = 4;

    private static final int MULTIPLES = 1 << (WINDOW - 1);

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
        int words = scalars.words();
        long[] halves = new long[2 * words];
        long[] integer = scalars.element();
        scalars.toInteger(integer, scalar);
        boolean negative = scalars.toMagnitude(halves, 0, integer);
        boolean[] halfNegative = split == null ? new boolean[2] : split.split(halves, integer);
        int bits = Math.max(Bits.length(halves, 0, words), Bits.length(halves, words, words));
        if (bits > 0) {
            tabulate(p);
        }
        p.setInfinity();
        for (int window = bits / WINDOW; window >= 0; window--) {
            for (int i = 0; i < WINDOW && !field.isZero(p.z()); i++) {
                law.twice(p);
            }
            for (int half = 0; half < 2; half++) {
                int digit = Bits.signedDigit(halves, half * words, words, window, WINDOW);
                if (digit != 0) {
                    law.add(p, multiples[half][Math.abs(digit) - 1], (digit < 0) ^ negative ^ halfNegative[half]);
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

    private void tabulate(Jacobian p) {
        projectiveMultiples[0].set(field, p);
        for (int multiple = 2; multiple <= MULTIPLES; multiple++) {
            Jacobian next = projectiveMultiples[multiple - 1];
            if (multiple % 2 == 0) {
                next.set(field, projectiveMultiples[multiple / 2 - 1]);
                law.twice(next);
            } else {
                next.set(field, projectiveMultiples[multiple - 2]);
                law.add(next, p);
            }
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
