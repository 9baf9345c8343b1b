package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.PointCodec;
import org.jspecify.annotations.Nullable;

/**
 * A point of the whole curve, which may lie outside the subgroup that a {@link Curve} stands for. Few protocols want these: a {@link Point}
 * is safe to multiply by a secret, or to pair, and this is not.
 */
public final class CurvePoint {
    /** It never leaves this class unchecked. */
    private final Point point;

    private CurvePoint(Point point) {
        this.point = point;
    }

    /** Returns a point of the subgroup, as one of the whole curve. */
    public static CurvePoint of(Point point) {
        return new CurvePoint(point);
    }

    /**
     * Returns the point (x, y).
     *
     * @throws InvalidInputException if it is off the curve
     */
    public static CurvePoint of(Curve curve, FieldElement x, FieldElement y) {
        long[] words = FieldElement.join(x.in(curve.baseField()), y);
        PointCodec.requireOnCurve(curve, words);
        return new CurvePoint(new Point(curve, words));
    }

    /**
     * Reads one point.
     *
     * @throws InvalidInputException if the bytes are malformed, or the point is off the curve
     */
    public static CurvePoint fromBytes(Curve curve, byte[] bytes, Encoding encoding) {
        return new CurvePoint(new Point(curve, new PointCodec(curve, encoding).decodeOnCurve(bytes)));
    }

    /** Returns this + other, which must be on the same curve. */
    public CurvePoint add(CurvePoint other) {
        return new CurvePoint(point.add(other.point));
    }

    /** Returns −this. */
    public CurvePoint neg() {
        return new CurvePoint(point.neg());
    }

    /** Returns whether {@link #toSubgroup} takes this. */
    public boolean isInSubgroup() {
        return point.isInfinity()
                || point.curve()
                        .model()
                        .outsideSubgroup(1, Rows.of(point.words()))
                        .isEmpty();
    }

    /**
     * Returns the same point, checked.
     *
     * @throws InvalidInputException if it is outside the subgroup
     */
    public Point toSubgroup() {
        if (!point.isInfinity()) {
            PointCodec.requireInSubgroup(point.curve(), point.words());
        }
        return point;
    }

    /**
     * Returns the multiple of this by the cofactor, which is in the subgroup. On BLS12-381, the factor is RFC 9380's h_eff.
     *
     * @throws InvalidInputException if the cofactor cannot be told from the curve: that needs a = 0, or an order above 4√q
     */
    public Point clearCofactor() {
        return new Point(point.curve(), HostCurve.of(point.curve()).maps().clearCofactor(point.words()));
    }

    /** Returns the bytes that {@link #fromBytes} reads. */
    public byte[] toBytes(Encoding encoding) {
        return point.toBytes(encoding);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CurvePoint that && point.equals(that.point);
    }

    @Override
    public int hashCode() {
        return point.hashCode();
    }

    /** Returns "infinity", or x and y with a space between them. */
    @Override
    public String toString() {
        return point.toString();
    }
}
