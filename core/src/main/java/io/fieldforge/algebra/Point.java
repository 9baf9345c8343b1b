package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.curve.JacobianBlock;
import io.fieldforge.internal.arithmetic.curve.PointMultiplier;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.PointCodec;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A point in the subgroup of a {@link Curve}. Operands from different curves throw {@link InvalidInputException}. */
public final class Point implements Serializable {
    private final Curve curve;

    /** x and then y, or zeros for infinity. A sum has none until it is read, since that takes an inversion, which costs ten additions. */
    private volatile long @Nullable [] affine;

    /** A sum's x, y and z. */
    private final long @Nullable [] jacobian;

    Point(Curve curve, long[] words) {
        this.curve = curve;
        affine = words;
        jacobian = null;
    }

    private Point(Curve curve, JacobianBlock sum) {
        this.curve = curve;
        jacobian = sum.sums().words();
    }

    /** Returns the curve that this point is on. */
    public Curve curve() {
        return curve;
    }

    /** Returns whether this is the neutral element. */
    public boolean isInfinity() {
        return Rows.of(words()).isZero(0, words().length);
    }

    /**
     * Returns the affine x.
     *
     * @throws IllegalStateException at infinity
     */
    public FieldElement x() {
        return coordinate(0);
    }

    /**
     * Returns the affine y.
     *
     * @throws IllegalStateException at infinity
     */
    public FieldElement y() {
        return coordinate(1);
    }

    /** Returns this + other. */
    public Point add(Point other) {
        // Only one of the two need be affine.
        if (affine != null && other.on(curve).affine == null) {
            return other.add(this);
        }
        return new Point(curve, asSum().add(Rows.of(other.on(curve).words())));
    }

    /** Returns this − other. */
    public Point sub(Point other) {
        return add(other.neg());
    }

    /** Returns −this. */
    public Point neg() {
        return isInfinity() ? this : new Point(curve, FieldElement.join(x(), y().neg()));
    }

    /** Returns 2 · this. */
    public Point doubled() {
        return new Point(curve, asSum().twice());
    }

    /** Returns this times an element of the curve's scalar field. */
    public Point mul(FieldElement scalar) {
        long[] product = words().clone();
        new PointMultiplier(curve.model())
                .multiply(
                        1,
                        Rows.of(product),
                        Rows.of(scalar.in(curve.scalarField()).words()));
        return new Point(curve, product);
    }

    /** Returns this times an integer, which may be negative. */
    public Point mul(long scalar) {
        return mul(curve.scalarField().element(scalar));
    }

    /** Returns the bytes that {@link Curve#fromBytes} reads. */
    public byte[] toBytes(Encoding encoding) {
        return new PointCodec(curve, encoding).encode(words());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point point && curve.equals(point.curve) && hasCoordinatesOf(point);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words());
    }

    /** Returns "infinity", or x and y with a space between them. */
    @Override
    public String toString() {
        return isInfinity() ? "infinity" : x() + " " + y();
    }

    long[] words() {
        long[] known = affine;
        if (known == null) {
            known = new long[curve.model().pointWords()];
            JacobianBlock.normalize(
                    curve.model(), 1, new Rows(known, 0, known.length), Rows.of(Objects.requireNonNull(jacobian)));
            affine = known;
        }
        return known;
    }

    boolean hasCoordinatesOf(Point other) {
        return Arrays.equals(words(), other.words());
    }

    /** This point, once it is known to be on {@code expected}. */
    Point on(Curve expected) {
        if (!curve.equals(expected)) {
            throw new InvalidInputException("expected a point of " + expected + ", but got one of " + curve);
        }
        return this;
    }

    private JacobianBlock asSum() {
        JacobianBlock empty = new JacobianBlock(curve.model(), 1);
        return jacobian == null ? empty.add(Rows.of(words())) : empty.startAt(Rows.of(jacobian));
    }

    private FieldElement coordinate(int index) {
        if (isInfinity()) {
            throw new IllegalStateException("infinity has no affine coordinates");
        }
        int each = words().length / 2;
        return new FieldElement(curve.baseField(), new Rows(words(), 0, each).get(index, each));
    }

    private Object writeReplace() {
        return new SerialForm.OfPoint(curve, toBytes(Encoding.SEC1_UNCOMPRESSED));
    }

    private void readObject(ObjectInputStream stream) throws InvalidObjectException {
        throw SerialForm.refusal();
    }
}
