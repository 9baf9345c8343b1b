package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.Endomorphism;
import io.fieldforge.internal.arithmetic.pairing.Twist;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.PointCodec;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subgroup of prime order on the short Weierstrass curve y² = x³ + a·x + b. Two curves are equal if their fields,
 * coefficients and generators are.
 *
 * {@snippet :
 * Point point = Bls12381.G1.generator().mul(5);
 * byte[] compressed = point.toBytes(Encoding.ZCASH);
 * Point checked = Bls12381.G1.fromBytes(compressed, Encoding.ZCASH);
 * }
 */
public final class Curve extends HostCurve.Owner implements Serializable {
    /** Scalar multiplication tabulates small multiples, which must not wrap around. */
    private static final int MIN_ORDER_BITS = 6;

    private final String name;
    private final PrimeField scalarField;
    private final FieldElement a;
    private final FieldElement b;
    private final Point generator;
    private final CurveModel plainModel;

    private final @Nullable Twist twist;

    Curve(String name, FieldElement a, FieldElement b, FieldElement x, FieldElement y, PrimeField scalarField) {
        this(name, a, b, x, y, scalarField, null);
    }

    /** With a twist, it is the G2 of a pairing. */
    Curve(
            String name,
            FieldElement a,
            FieldElement b,
            FieldElement x,
            FieldElement y,
            PrimeField scalarField,
            @Nullable Twist twist) {
        this.twist = twist;
        Field field = a.field();
        this.name = name;
        this.scalarField = scalarField;
        this.a = a;
        this.b = b.in(field);
        this.generator = new Point(this, FieldElement.join(x.in(field), y));
        this.plainModel = new CurveModel(
                field.arithmetic(), scalarField.arithmetic().prime(), FieldElement.join(a, b), null, null);
    }

    /**
     * Returns the subgroup that the point (x, y) generates, whose order is the modulus of {@code scalarField}.
     *
     * @param a the coefficient of x in the curve's equation
     * @param b the constant term of the equation
     * @param x the point's affine x, in the base field
     * @param y the point's affine y, in the base field
     * @param scalarField the field whose modulus is the generator's order
     * @throws InvalidInputException if the curve is singular, the generator is off it or has another order, or that
     *     order is under 32
     */
    public static Curve of(FieldElement a, FieldElement b, FieldElement x, FieldElement y, PrimeField scalarField) {
        if (a.field() instanceof BinomialField) {
            throw new InvalidInputException(
                    "a curve is over a prime field or a quadratic extension, not over " + a.field());
        }
        BigInteger[] parameters = Stream.concat(
                        Stream.of(a, b, x, y)
                                .flatMap(value -> value.coefficients().stream())
                                .map(FieldElement::toBigInteger),
                        Stream.of(a.field().primeField().modulus()))
                .toArray(BigInteger[]::new);
        Curve curve = new Curve("curve-" + Field.fingerprint(parameters), a, b, x, y, scalarField);
        Field field = a.field();
        if (a.pow(3)
                .mul(field.element(4))
                .add(b.square().mul(field.element(27)))
                .isZero()) {
            throw new InvalidInputException("the curve is singular: 4a^3 + 27b^2 = 0");
        }
        if (scalarField.bits() < MIN_ORDER_BITS) {
            throw new InvalidInputException("the order must be above 32, and is " + scalarField.modulus());
        }
        if (!curve.plainModel.offCurve(1, Rows.of(curve.generator.words())).isEmpty()) {
            throw new InvalidInputException("the generator is not on the curve");
        }
        // (r + 1)·G = G rather than r·G = O, as the point (0, 0) of a curve with b = 0 looks like infinity.
        long[] next = curve.plainModel.multiply(
                curve.generator.words(), scalarField.modulus().add(BigInteger.ONE));
        if (y.isZero() || !curve.generator.hasCoordinatesOf(new Point(curve, next))) {
            throw new InvalidInputException("the generator's order is not " + scalarField.modulus());
        }
        return curve;
    }

    /** Returns the catalogue's name, or one derived from the parameters. */
    public String name() {
        return name;
    }

    /** Returns the field of the coordinates. */
    public Field baseField() {
        return a.field();
    }

    /** Returns the field of the scalars, whose modulus is the order of the subgroup. */
    public PrimeField scalarField() {
        return scalarField;
    }

    /** Returns the coefficient of x. */
    public FieldElement a() {
        return a;
    }

    /** Returns the constant term. */
    public FieldElement b() {
        return b;
    }

    /** Returns the point that spans the subgroup. */
    public Point generator() {
        return generator;
    }

    /** Returns the neutral element. */
    public Point infinity() {
        return new Point(this, new long[plainModel.pointWords()]);
    }

    /**
     * Returns the point (x, y).
     *
     * @param x the point's affine x, in the base field
     * @param y the point's affine y, in the base field
     * @throws InvalidInputException if it is off the curve or outside the subgroup
     */
    public Point point(FieldElement x, FieldElement y) {
        return CurvePoint.of(this, x, y).toSubgroup();
    }

    /**
     * Reads one point.
     *
     * @throws InvalidInputException if the bytes are malformed, or the point is off the curve or outside the subgroup
     */
    public Point fromBytes(byte[] bytes, Encoding encoding) {
        return new Point(this, new PointCodec(this, encoding).decode(bytes));
    }

    /**
     * Reads points that follow each other, on the host. That is several times as quick as reading them one by one.
     *
     * @throws InvalidInputException with the index of the first that is malformed, off the curve or outside the subgroup
     */
    public List<Point> listFromBytes(byte[] bytes, Encoding encoding) {
        Rows points = new PointCodec(this, encoding).decodeAll(bytes);
        return IntStream.range(0, bytes.length / byteLength(encoding))
                .mapToObj(i -> new Point(this, points.get(i, points.step())))
                .toList();
    }

    /**
     * Returns the sum of some points, on the host. That is several times as quick as adding them one by one.
     *
     * @throws InvalidInputException if one is on another curve
     */
    public Point sum(List<Point> points) {
        return new PointSums(this).sum(List.copyOf(points));
    }

    /**
     * Returns Σ scalars[i]·points[i], on the host. From some thousands of terms on, {@code PointVector.msm} is quicker.
     *
     * @throws InvalidInputException if the lists differ in length, or belong to another curve
     */
    public Point msm(List<Point> points, List<FieldElement> scalars) {
        return new PointSums(this).msm(List.copyOf(points), List.copyOf(scalars));
    }

    /** Returns the size of one point in the given encoding. */
    public int byteLength(Encoding encoding) {
        return new PointCodec(this, encoding).length();
    }

    /**
     * Returns the usual compressed encoding, by how many bits of a coordinate's top byte are spare:
     * {@link Encoding#ZCASH} for three or more, {@link Encoding#GNARK} for two, {@link Encoding#PASTA} for one if no
     * point has x = 0, and else {@link Encoding#SEC1}.
     */
    public Encoding compressedEncoding() {
        return switch (-baseField().primeField().bits() & 7) {
            case 0 -> Encoding.SEC1;
            case 1 -> b.sqrt().isEmpty() ? Encoding.PASTA : Encoding.SEC1;
            case 2 -> Encoding.GNARK;
            default -> Encoding.ZCASH;
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Curve curve
                        && a.equals(curve.a)
                        && b.equals(curve.b)
                        && generator.hasCoordinatesOf(curve.generator));
    }

    @Override
    public int hashCode() {
        return Objects.hash(a, b, generator);
    }

    @Override
    public String toString() {
        return name;
    }

    CurveModel model() {
        return HostCurve.of(this).model();
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected CurveModel generateModel() {
        return new CurveModel(
                plainModel.field(),
                plainModel.scalars(),
                plainModel.coefficients(),
                Endomorphism.find(plainModel, generator.words()),
                twist == null ? null : twist.subgroupTest(this));
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected long[] wordsOf(Point point) {
        return point.on(this).words();
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected Point pointOf(long[] words) {
        return new Point(this, words);
    }

    private Object writeReplace() {
        return SerialForm.of(this);
    }
}
