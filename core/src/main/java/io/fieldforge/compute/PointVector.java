package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.arithmetic.pairing.HostPairing;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.Pairings;
import io.fieldforge.internal.backend.PointConvolution;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.PointTransforms;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.PointTransfer;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * Points of one curve on a device. They are always affine, so there is nothing to normalise, and always in the
 * subgroup. Operands must be over the same curve or its scalar field, and of the same length unless a method says
 * otherwise.
 *
 * {@snippet :
 * PointVector points = scope.multiples(Bn254.G1.generator(), scope.vector(Bn254.FR, 1, 2));
 * Point elevenTimes = points.msm(scope.vector(Bn254.FR, 3, 4));
 * }
 */
public final class PointVector extends DeviceVector<PointVector> {
    private final Curve curve;

    PointVector(Curve curve, Region region) {
        super(region);
        this.curve = curve;
    }

    /** Returns the curve of the points. */
    public Curve curve() {
        return curve;
    }

    /**
     * Returns one point, which takes a trip to the host.
     *
     * @param index the index, from 0
     * @throws IndexOutOfBoundsException if the index is not within the vector
     */
    public Point get(long index) {
        return slice(index, index + 1).toList().getFirst();
    }

    /** Returns all points, as host values. */
    public List<Point> toList() {
        return region().query(call -> new PointTransfer(call, curve).toList(call.read(region())));
    }

    /** Returns all points, encoded one after another. */
    public byte[] toBytes(Encoding encoding) {
        byte[] bytes = Operands.newBytes(length(), curve.byteLength(encoding));
        copyTo(MemorySegment.ofArray(bytes), encoding);
        return bytes;
    }

    /** Writes all points to a segment of exactly their size. */
    public void copyTo(MemorySegment target, Encoding encoding) {
        Operands.requireSameLength(length() * curve.byteLength(encoding), target.byteSize());
        region().inspect(call -> new PointTransfer(call, curve).download(target, call.read(region()), encoding));
    }

    /** Returns the point-wise sum. */
    public PointVector add(PointVector other) {
        return combine(FieldOps.Operation.ADD, other);
    }

    /** Returns the point-wise difference. */
    public PointVector sub(PointVector other) {
        return combine(FieldOps.Operation.SUBTRACT, other);
    }

    /** Returns the negation of each point. */
    public PointVector neg() {
        return map((call, out, in) -> ops(call).negate(out, in));
    }

    /**
     * Returns each point times one scalar.
     *
     * @param scalar an element of the curve's scalar field
     */
    public PointVector mul(FieldElement scalar) {
        try (FieldVector scalars = scope().vector(curve.scalarField(), List.of(scalar))) {
            return mulRows(scalars);
        }
    }

    /**
     * Returns each point times its own scalar.
     *
     * @param scalars elements of the curve's scalar field
     */
    public PointVector mul(FieldVector scalars) {
        Operands.requireSameLength(length(), scalars.length());
        return scale(scalars);
    }

    /**
     * Returns each row times the scalars of {@code row}, point by point.
     *
     * @param row the factors, whose number must divide this vector's length
     */
    public PointVector mulRows(FieldVector row) {
        Operands.rows(length(), row.length());
        return scale(row);
    }

    /** Returns the sum of all points. */
    public Point sum() {
        FieldElement one = curve.scalarField().one();
        return region().query(call -> {
            Span ones = call.temporary().allocate(length(), one.field().byteLength(Encoding.MONTGOMERY));
            call.stream().field(one.field()).powers(ones, one, one);
            return ops(call).msm(MsmJob.single(call.read(region()), ones));
        });
    }

    /**
     * Returns Σ scalars[i]·this[i]. For many MSMs on the same points, see {@link #toBases}.
     *
     * @param scalars elements of the curve's scalar field
     * @throws InvalidInputException if there is not one scalar of the right field for each point
     */
    public Point msm(FieldVector scalars) {
        return new Bases(this).msm(scalars);
    }

    /**
     * Returns the MSM of each row of points with the same row of scalars.
     *
     * @param scalars elements of the curve's scalar field
     * @param rowLength the number of items in each row, which must divide the length
     */
    public PointVector msmRows(FieldVector scalars, long rowLength) {
        Operands.requireSameLength(length(), scalars.length());
        return new Bases(this).msmBatch(scalars.in(scope()), rowLength);
    }

    /**
     * Returns the product of e(this[i], second[i]).
     *
     * @param second as many points of G2
     * @throws InvalidInputException unless these are in the G1 of a pairing, and the others in its G2
     */
    public Pairing.Value pairWith(PointVector second) {
        return millerLoop(second).finalExponentiation();
    }

    /** Returns {@link #pairWith}, without the final exponentiation. */
    public Pairing.MillerValue millerLoop(PointVector second) {
        Pairing pairing = pairing(second);
        if (length() == 0) {
            return pairing.pairs().millerLoop();
        }
        return region().query(call -> {
            Pairings pairings = new Pairings(call.stream(), call.temporary(), pairing);
            Span value = pairings.millerLoops(call.read(region()), call.read(second.region()), length());
            return HostPairing.of(pairing).millerValue(pairings.download(value).getFirst());
        });
    }

    /**
     * Returns {@link #pairWith} of each row: many separate checks, in one batch.
     *
     * @param rowLength the number of pairs in each row, which must divide the length
     */
    public List<Pairing.Value> pairRowsWith(PointVector second, long rowLength) {
        Pairing pairing = pairing(second);
        if (Operands.rows(length(), rowLength) == 0) {
            return List.of();
        }
        return region().query(call -> {
            Pairings pairings = new Pairings(call.stream(), call.temporary(), pairing);
            Span values = pairings.millerLoops(call.read(region()), call.read(second.region()), rowLength);
            return pairings.download(pairings.finalExponentiations(values)).stream()
                    .map(HostPairing.of(pairing)::value)
                    .toList();
        });
    }

    /** Returns a copy of these points that belongs to the engine, for MSMs from any thread. */
    public Bases toBases() {
        return region().query(call -> new Bases(in(call.scope()).copy().share()));
    }

    /**
     * {@link #share Shares} these points without a copy, as bases for a key that stays loaded. Closing the bases closes this vector. On a GPU
     * they get {@link Bases#precomputed a table} by themselves after some tens of MSMs, while that leaves half of the memory budget free.
     *
     * @throws IllegalStateException if this is a view
     */
    public Bases shareAsBases() {
        Engine engine = withScope(own -> own.scope().engine());
        share();
        return new Bases(
                this, TableOnDemand.repays(engine, length()) ? new TableOnDemand(new Bases(this), engine) : null);
    }

    /**
     * Transforms each row as {@link #fft(Domain, Ordering)} does, in natural order.
     *
     * @param domain the points that the values are on
     */
    public PointVector fft(Domain domain) {
        return fft(domain, Ordering.NATURAL);
    }

    /**
     * Transforms each row of the domain's size: output i is Σ domain.element(i)ʲ·row[j].
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     * @throws InvalidInputException if the domain is not in the scalar field, or the length is not a whole number of
     *     rows
     */
    public PointVector fft(Domain domain, Ordering ordering) {
        return fft(ordering.on(domain, Transform.Way.FORWARD));
    }

    /**
     * Undoes {@link #fft(Domain)}.
     *
     * @param domain the points that the values are on
     */
    public PointVector inverseFft(Domain domain) {
        return inverseFft(domain, Ordering.NATURAL);
    }

    /**
     * Undoes {@link #fft(Domain, Ordering)}.
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     */
    public PointVector inverseFft(Domain domain, Ordering ordering) {
        return fft(ordering.on(domain, Transform.Way.INVERSE));
    }

    /**
     * Returns the cyclic convolution of each row with fixed scalars: output i is Σ taps[(i − j) mod n]·row[j]. The
     * number of taps, n, must be the size of a domain of the scalar field.
     *
     * @param taps the fixed scalars
     */
    public PointVector convolve(FieldVector taps) {
        Operands.requireOver(curve.scalarField(), taps);
        Domain domain = Domain.of(curve.scalarField(), taps.length());
        Operands.rows(length(), domain.size());
        return map((call, out, in) ->
                new PointConvolution(call.stream(), curve, domain).run(out, in, call.read(taps.region())));
    }

    @Override
    public String toString() {
        return "vector of " + length() + " points of " + curve;
    }

    @Override
    PointVector wrap(Region other) {
        return new PointVector(curve, other);
    }

    @Override
    PointVector self() {
        return this;
    }

    @Override
    void requireLike(PointVector other) {
        Operands.requireSame(curve, other.curve);
    }

    private Pairing pairing(PointVector second) {
        Operands.requireSameLength(length(), second.length());
        return Stream.of(Bls12381.PAIRING, Bn254.PAIRING)
                .filter(pairing -> pairing.g1().equals(curve) && pairing.g2().equals(second.curve))
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("there is no pairing of " + curve + " with " + second.curve));
    }

    private PointVector fft(Transform transform) {
        return map((call, out, in) -> {
            call.transforms(transform);
            transforms(call, transform.domain()).fft(out, in, transform);
        });
    }

    private PointVector combine(FieldOps.Operation operation, PointVector other) {
        requireLike(other);
        Operands.requireSameLength(length(), other.length());
        return map((call, out, in) -> ops(call).combine(operation, out, in, call.read(other.region())));
    }

    private PointVector scale(FieldVector scalars) {
        Operands.requireOver(curve.scalarField(), scalars);
        return map((call, out, in) -> ops(call).scale(out, in, call.read(scalars.region())));
    }

    private PointTransforms transforms(Call call, Domain domain) {
        Operands.requireSame(curve.scalarField(), domain.field());
        Operands.rows(length(), domain.size());
        return new PointTransforms(call.stream(), curve, domain);
    }

    private PointOps ops(Call call) {
        return call.stream().curve(curve);
    }
}
