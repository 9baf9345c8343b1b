package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.internal.PointCodec;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.GroupLaw;
import io.fieldforge.arithmetic.Jacobian;
import io.fieldforge.arithmetic.PointMultiplier;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A point in the subgroup of a {@link Curve}. Operands from different curves throw {@link InvalidInputException}. */
public final class Point {
    private final Curve curve;
    private final Affine affine;

    /** A pairing's lines through this point's multiples. Verifiers pair with the same few points again and again. */
    private volatile @Nullable List<Pairing.Line> lines;

    Point(Curve curve, Affine affine) {
        this.curve = curve;
        this.affine = affine;
    }

    /** The curve that this point is on. */
    public Curve curve() {
        return curve;
    }

    /** Whether this is the neutral element. */
    public boolean isInfinity() {
        return affine.isInfinity(curve.baseField().arithmetic());
    }

    /**
     * The affine x.
     *
     * @throws IllegalStateException at infinity
     */
    public FieldElement x() {
        return coordinate(affine.x());
    }

    /**
     * The affine y.
     *
     * @throws IllegalStateException at infinity
     */
    public FieldElement y() {
        return coordinate(affine.y());
    }

    /** This + other. */
    public Point add(Point other) {
        return combine(other, false);
    }

    /** This − other. */
    public Point sub(Point other) {
        return combine(other, true);
    }

    /** −this. */
    public Point neg() {
        return isInfinity()
                ? this
                : new Point(curve, new Affine(affine.x(), y().neg().limbs()));
    }

    /** 2 · this. */
    public Point doubled() {
        return add(this);
    }

    /** This times an element of the curve's scalar field. */
    public Point mul(FieldElement scalar) {
        Jacobian product = jacobian();
        new PointMultiplier(curve.model())
                .multiply(product, scalar.in(curve.scalarField()).limbs());
        return new Point(curve, new GroupLaw(curve.model()).normalize(product));
    }

    /** This times an integer, which may be negative. */
    public Point mul(long scalar) {
        return mul(curve.scalarField().element(scalar));
    }

    /** The bytes that {@link Curve#fromBytes} reads. */
    public byte[] toBytes(Encoding encoding) {
        return new PointCodec(curve, encoding).encode(affine);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point point && curve.equals(point.curve) && hasCoordinatesOf(point);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(affine.x()) + Arrays.hashCode(affine.y());
    }

    /** "infinity", or x and y with a space between. */
    @Override
    public String toString() {
        return isInfinity() ? "infinity" : x() + " " + y();
    }

    List<Pairing.Line> lines(Function<Point, List<Pairing.Line>> draw) {
        List<Pairing.Line> known = lines;
        if (known == null) {
            known = draw.apply(this);
            lines = known;
        }
        return known;
    }

    Affine affine() {
        return affine;
    }

    boolean hasCoordinatesOf(Point other) {
        return Arrays.equals(affine.x(), other.affine.x()) && Arrays.equals(affine.y(), other.affine.y());
    }

    /** This point, once it is known to be on {@code expected}. */
    Point on(Curve expected) {
        if (!curve.equals(expected)) {
            throw new InvalidInputException("expected a point of " + expected + ", but got one of " + curve);
        }
        return this;
    }

    private Point combine(Point other, boolean subtract) {
        GroupLaw law = new GroupLaw(curve.model());
        Jacobian sum = jacobian();
        law.add(sum, other.on(curve).affine, subtract);
        return new Point(curve, law.normalize(sum));
    }

    private Jacobian jacobian() {
        Jacobian jacobian = new Jacobian(curve.baseField().arithmetic());
        jacobian.set(curve.baseField().arithmetic(), affine);
        return jacobian;
    }

    private FieldElement coordinate(long[] limbs) {
        if (isInfinity()) {
            throw new IllegalStateException("infinity has no affine coordinates");
        }
        return new FieldElement(curve.baseField(), limbs);
    }
}
