package io.fieldforge.arithmetic;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The constants of y² = x³ + a·x + b and of its subgroup of prime order. Thread-safe. */
public record CurveModel(
        FieldArithmetic field,
        PrimeArithmetic scalars,
        long[] a,
        long[] b,
        @Nullable Endomorphism endomorphism) {
    /** Whether the curve has no room, by Hasse's bound, for points outside the subgroup. */
    public boolean hasPrimeOrder() {
        BigInteger mostPoints = field.order().sqrt().add(BigInteger.TWO).pow(2);
        return scalars.order().shiftLeft(1).compareTo(mostPoints) > 0;
    }

    /** (m, n) such that a point of the curve is in the subgroup exactly if m·P + n·φ(P) = O. */
    public Endomorphism.Vector subgroupTest() {
        return endomorphism == null ? new Endomorphism.Vector(scalars.order(), BigInteger.ZERO) : endomorphism.kernel();
    }

    /** x³ + a·x + b. The result must not be x. */
    public void ySquared(long[] result, long[] x) {
        field.square(result, x);
        field.add(result, result, a);
        field.mul(result, result, x);
        field.add(result, result, b);
    }

    public boolean isOnCurve(Affine point) {
        long[] left = field.element();
        long[] right = field.element();
        field.square(left, point.y());
        ySquared(right, point.x());
        return Arrays.equals(left, right);
    }

    /** Sets y to the root of the given sign, or returns false if x is on no such point. */
    public boolean recoverY(Affine point, boolean sign, SignRule rule) {
        ySquared(point.y(), point.x());
        if (!field.squareRoots().find(point.y(), point.y())) {
            return false;
        }
        if (field.sign(point.y(), rule) != sign) {
            field.neg(point.y(), point.y());
        }
        return true;
    }
}
