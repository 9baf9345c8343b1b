package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.compute.HostNtt;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Pieces;
import io.fieldforge.spi.Watch;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Work whose data is on the host, cut into pieces that fit the memory budgets of one or more engines. Each engine
 * takes a piece when it has finished one. If an engine fails, that is logged and the others do its share; if the last
 * does, the job throws. Thread-safe. With several engines, segments must not be confined to a thread.
 *
 * {@snippet :
 * DeviceGroup group = DeviceGroup.of(List.of(engine));
 * List<FieldElement> sums = group.map(8, (member, piece) -> {
 *     try (Scope own = member.scope()) {
 *         return own.random(Bn254.FR, 1024, piece).sum();
 *     }
 * });
 * }
 */
public final class DeviceGroup {

    private final List<Engine> engines;
    private final Pieces cutter;

    private DeviceGroup(List<Engine> engines) {
        this.engines = engines;
        this.cutter = new Pieces(engines.stream()
                .map(engine -> new Pieces.Member(engine, engine.state().pieces()))
                .toList());
    }

    /**
     * Returns a group of open engines, which stay the caller's to close.
     *
     * @param engines one or more open engines
     * @throws InvalidInputException if the list is empty
     */
    public static DeviceGroup of(List<Engine> engines) {
        if (engines.isEmpty()) {
            throw new InvalidInputException("a group needs at least one engine");
        }
        return new DeviceGroup(List.copyOf(engines));
    }

    /** Returns the engines, in the order given. */
    public List<Engine> engines() {
        return engines;
    }

    /**
     * Returns the result of {@code work}, which may be null, for each index below {@code pieces}. A piece may be run
     * again: on another engine if its own fails, or alone if the pieces of other jobs left it too little memory.
     *
     * @param work computes the piece with the given index on the given engine
     */
    public <T extends @Nullable Object> List<T> map(int pieces, BiFunction<Engine, Integer, T> work) {
        return cutter.map(pieces, work, Watch.current()::progressed);
    }

    /**
     * Returns Σ scalars[i]·points[i]. The points are checked.
     *
     * @param points the encoded points, one after another
     * @param pointEncoding the layout of the points
     * @param scalars as many encoded scalars
     * @param scalarEncoding the layout of the scalars
     * @throws InvalidInputException with the index of a bad term, and a reason that starts with "points" or "scalars"
     */
    public Point msm(
            Curve curve, MemorySegment points, Encoding pointEncoding, MemorySegment scalars, Encoding scalarEncoding) {
        int pointBytes = curve.byteLength(pointEncoding);
        int scalarBytes = curve.scalarField().byteLength(scalarEncoding);
        long terms = Operands.count(points, pointBytes, "points of " + curve);
        Operands.requireSameLength(terms, Operands.count(scalars, scalarBytes, "elements of " + curve.scalarField()));
        long step = cutter.rowsPerPiece(terms, 1, curve.byteLength(Encoding.MONTGOMERY) + scalarBytes);
        return map(Math.toIntExact(Math.ceilDiv(terms, step)), (engine, piece) -> {
                    engine.prepareMsm(curve);
                    long first = piece * step;
                    long count = Math.min(step, terms - first);
                    try (Scope scope = engine.scope()) {
                        FieldVector factors = Pieces.located(
                                "scalars: ",
                                i -> first + i,
                                () -> scope.vector(
                                        curve.scalarField(),
                                        scalars.asSlice(first * scalarBytes, count * scalarBytes),
                                        scalarEncoding));
                        return Pieces.located(
                                        "points: ",
                                        i -> first + i,
                                        () -> scope.points(
                                                curve,
                                                points.asSlice(first * pointBytes, count * pointBytes),
                                                pointEncoding))
                                .msm(factors);
                    }
                })
                .stream()
                .reduce(curve.infinity(), Point::add);
    }

    /**
     * Transforms from one segment into another of its size, as {@link FieldVector#ntt(Domain)} does. A transform that
     * is too long for the devices takes two passes over the target.
     *
     * @param source the encoded elements, in rows of the domain's size
     * @param domain the points that the values are on
     * @throws InvalidInputException if the segments overlap or differ in size, or an element is past the modulus
     */
    public void ntt(MemorySegment target, MemorySegment source, Encoding encoding, Domain domain) {
        new HostNtt(cutter, target, source, encoding, domain, Transform.Way.FORWARD).run();
    }

    /**
     * Undoes {@link #ntt}.
     *
     * @param source the encoded elements, in rows of the domain's size
     * @param domain the points that the values are on
     */
    public void inverseNtt(MemorySegment target, MemorySegment source, Encoding encoding, Domain domain) {
        new HostNtt(cutter, target, source, encoding, domain, Transform.Way.INVERSE).run();
    }
}
