package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.runtime.Watch;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work whose data is on the host, cut into pieces that fit the memory budgets of one or more engines. Each engine takes a
 * piece when it has finished one. If an engine fails, that is logged and the others do its share; if the last does, the
 * job throws. Thread-safe. With several engines, segments must not be confined to a thread.
 */
public final class DeviceGroup {
    /** Enough to even out devices of different speeds, and to report progress. */
    private static final int PIECES_PER_ENGINE = 8;

    /** A piece, its copies and its workspace take about this many times its bytes. */
    private static final int ROOM = 6;

    /** A lone device gains nothing from pieces but reports of progress, so it gets none smaller than these. */
    private static final long GPU_PIECE_ITEMS = 1 << 24;

    private static final long CPU_PIECE_ITEMS = 1 << 18;

    private final List<Engine> engines;

    private DeviceGroup(List<Engine> engines) {
        this.engines = engines;
    }

    /** A group of open engines, which stay the caller's to close. */
    public static DeviceGroup of(List<Engine> engines) {
        if (engines.isEmpty()) {
            throw new InvalidInputException("a group needs at least one engine");
        }
        return new DeviceGroup(List.copyOf(engines));
    }

    /** The engines, in the order given. */
    public List<Engine> engines() {
        return engines;
    }

    /**
     * The result of {@code work}, which may be null, for each index below {@code pieces}. A piece may be run again: on another engine
     * if its own fails, or alone if the pieces of other jobs left it too little memory.
     */
    public <T extends @Nullable Object> List<T> map(int pieces, BiFunction<Engine, Integer, T> work) {
        return map(pieces, work, Watch.current()::progressed);
    }

    /**
     * Σ scalars[i]·points[i]. The points are checked.
     *
     * @throws InvalidInputException with the index of a bad term, and a reason that starts with "points" or "scalars"
     */
    public Point msm(
            Curve curve, MemorySegment points, Encoding pointEncoding, MemorySegment scalars, Encoding scalarEncoding) {
        int pointBytes = curve.byteLength(pointEncoding);
        int scalarBytes = curve.scalarField().byteLength(scalarEncoding);
        long terms = Operands.count(points, pointBytes, "points of " + curve);
        Operands.requireSameLength(terms, Operands.count(scalars, scalarBytes, "elements of " + curve.scalarField()));
        long step = rowsPerPiece(terms, 1, curve.byteLength(Encoding.MONTGOMERY) + scalarBytes);
        return map(Math.toIntExact(Math.ceilDiv(terms, step)), (engine, piece) -> {
                    long first = piece * step;
                    long count = Math.min(step, terms - first);
                    try (Scope scope = engine.scope()) {
                        FieldVector factors = located(
                                "scalars: ",
                                i -> first + i,
                                () -> scope.vector(
                                        curve.scalarField(),
                                        scalars.asSlice(first * scalarBytes, count * scalarBytes),
                                        scalarEncoding));
                        return located(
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
     * As {@link FieldVector#ntt(Domain)}, from one segment to another of its size, which it must not overlap. A transform
     * that is too long for the devices is done in two passes over the target.
     */
    public void ntt(MemorySegment target, MemorySegment source, Encoding encoding, Domain domain) {
        new HostNtt(this, target, source, encoding, domain, false).run();
    }

    /** Undoes {@link #ntt}. */
    public void inverseNtt(MemorySegment target, MemorySegment source, Encoding encoding, Domain domain) {
        new HostNtt(this, target, source, encoding, domain, true).run();
    }

    <T extends @Nullable Object> List<T> map(int pieces, BiFunction<Engine, Integer, T> work, DoubleConsumer progress) {
        return new PieceQueue<>(pieces, work, progress).run(engines);
    }

    /** How many items fit every engine at once. */
    long room(int itemBytes) {
        return engines.stream()
                .mapToLong(engine -> engine.pieces().room() / ROOM / itemBytes)
                .min()
                .orElseThrow();
    }

    long rowsPerPiece(long rows, long rowLength, int itemBytes) {
        long share = Math.ceilDiv(rows, (long) PIECES_PER_ENGINE * engines.size());
        long least = engines.getFirst().device().isGpu() ? GPU_PIECE_ITEMS : CPU_PIECE_ITEMS;
        long wanted = engines.size() > 1 ? share : Math.max(share, least / rowLength);
        return Math.max(1, Math.min(wanted, room(itemBytes) / rowLength));
    }

    /** Turns the index in a refusal of a piece into that in the whole. */
    static <T> T located(String prefix, LongUnaryOperator index, Supplier<T> upload) {
        try {
            return upload.get();
        } catch (InvalidInputException e) {
            throw e.index().isPresent()
                    ? new InvalidInputException(index.applyAsLong(e.index().getAsLong()), prefix + e.reason())
                    : e;
        }
    }
}
