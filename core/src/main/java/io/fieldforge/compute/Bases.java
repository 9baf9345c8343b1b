package io.fieldforge.compute;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmTables;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Task;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Points that stay on the device for many MSMs. They are read-only and belong to the engine, so any thread may use
 * them; an MSM runs in the scope of its scalars.
 *
 * {@snippet :
 * FieldVector scalars = scope.random(Bn254.FR, 1024, 1);
 * try (Bases bases = scope.multiples(Bn254.G1.generator(), scalars).toBases()) {
 *     Point sum = bases.msm(scalars);
 * }
 * }
 */
public final class Bases extends EngineServices.Tabulated<Bases> implements AutoCloseable {
    /** With fewer, summing up the buckets of two parts costs what the overlap saves. */
    private static final int MIN_OVERLAPPED_TERMS_PER_THREAD = 64;

    /** A term takes four to seven times as long to add as to upload, by the host. Too long a first part costs less than too short a one. */
    private static final int SHARE_BEFORE_OVERLAP = 5;

    private static final long MAX_CACHED_BYTES = 128 << 20;

    private final Whole whole;

    /** From the first of these bases to the end of the table's last copy. */
    private final Region items;

    /** Where these bases start among those of {@link #whole}. */
    private final long first;

    private final long length;
    private final boolean isView;

    /** What bases have in common with their views. The points are {@code restored} where the table has them in Edwards form alone. */
    private record Whole(
            Curve curve,
            MsmJob.Table table,
            @Nullable TableOnDemand onDemand,
            @Nullable Lazy<PointVector> restored) {
        void close() {
            if (onDemand != null) {
                onDemand.close();
            }
            if (restored != null) {
                restored.close(PointVector::close);
            }
        }
    }

    Bases(PointVector points) {
        this(points, null);
    }

    /** The points must be shared if they have a table on demand. */
    Bases(PointVector points, @Nullable TableOnDemand onDemand) {
        this(new Whole(points.curve(), MsmJob.Table.NONE, onDemand, null), points.region(), 0, points.length(), false);
    }

    private Bases(Whole whole, Region items, long first, long length, boolean isView) {
        this.whole = whole;
        this.items = items;
        this.first = first;
        this.length = length;
        this.isView = isView;
    }

    /** Returns the curve of the points. */
    public Curve curve() {
        return whole.curve;
    }

    /** Returns the number of points. */
    public long length() {
        return length;
    }

    /**
     * Returns the points, as a shared vector. If a table keeps them in another form, as a GPU's of BLS12-377's G1 does, the first call
     * takes memory for them until these bases are closed.
     */
    public PointVector points() {
        // This throws if these bases are closed, even where the points come from elsewhere.
        Span own = items.span().slice(0, length);
        return whole.restored == null
                ? new PointVector(curve(), items.view(own))
                : whole.restored.get().slice(first, first + length);
    }

    /**
     * Returns a view of the bases from {@code from} up to {@code to}, with their precomputed multiples.
     *
     * @param from the first index, inclusive
     * @param to the last index, exclusive
     */
    public Bases slice(long from, long to) {
        Operands.requireRange(from, to, length);
        return new Bases(whole, items.view(items.span().from(from)), first + from, to - from, true);
    }

    /**
     * Returns bases with a table, as {@link #precomputed(long, long)} does, for MSMs over all of them.
     *
     * @param budgetBytes the most device memory that the table may take
     */
    public Bases precomputed(long budgetBytes) {
        return precomputed(budgetBytes, Math.max(1, length));
    }

    /**
     * Returns new bases with the same points, and with as many of their multiples as help and fit in the budget. The
     * points themselves always fit. These bases stay open.
     *
     * @param budgetBytes the most device memory that the table may take
     * @param termsPerMsm the usual length of one MSM, which decides which multiples help
     * @throws InvalidInputException if the budget is negative, or an MSM would have no terms
     */
    public Bases precomputed(long budgetBytes, long termsPerMsm) {
        return tabulated(budgetBytes, termsPerMsm, null);
    }

    /**
     * Keeps a table of up to 128 MiB in the cache, if one is given.
     *
     * @hidden
     */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected Bases tabulated(long budgetBytes, long termsPerMsm, @Nullable DiskCache cache) {
        if (budgetBytes < 0 || termsPerMsm <= 0) {
            throw new InvalidInputException("the budget must not be negative, and an MSM must have terms; got %s and %s"
                    .formatted(budgetBytes, termsPerMsm));
        }
        Region points = points().region();
        return items.query(call -> {
            Span source = call.read(points);
            MsmTables tables = new MsmTables(call.stream().curve(curve()));
            MsmJob.Table chosen = tables.choose(
                    length,
                    termsPerMsm,
                    Math.min(budgetBytes, call.stream().backend().budget().largestBuffer()));
            Region multiples =
                    call.result(chosen.allCopies() * length, chosen.form().bytes(curve()), out -> {
                        if (cache == null || chosen.copies() == 1 || out.bytes() > MAX_CACHED_BYTES) {
                            tables.tabulate(out, source, chosen);
                            return;
                        }
                        String digest = HexFormat.of()
                                .formatHex(DiskCache.sha256()
                                        .digest(call.stream().download(source).toArray(JAVA_BYTE)));
                        byte[] table = cache.get(
                                List.of("Montgomery table", curve().toString(), chosen.toString(), digest), () -> {
                                    tables.tabulate(out, source, chosen);
                                    return call.stream().download(out).toArray(JAVA_BYTE);
                                });
                        call.stream().upload(out, MemorySegment.ofArray(table));
                    });
            multiples.share();
            Lazy<PointVector> restored = chosen.form() == MsmJob.Form.AFFINE
                    ? null
                    : restoring(curve(), multiples.view(multiples.span().slice(0, length)));
            return new Bases(new Whole(curve(), chosen, null, restored), multiples, 0, length, false);
        });
    }

    /**
     * Returns Σ scalars[i]·bases[i], which is infinity if there are no terms. Small scalars, negative ones too, cost
     * less.
     *
     * @param scalars elements of the curve's scalar field
     * @throws InvalidInputException if there is not one scalar of the right field for each base
     */
    public Point msm(FieldVector scalars) {
        Operands.requireSameLength(length, scalars.length());
        Region host = scalars.region().scope() == null ? items : scalars.region();
        return host.query(call -> call.stream().curve(curve()).msm(job(call, scalars, 1, length)));
    }

    /**
     * Returns what {@link #msm(FieldVector)} does, for scalars on the host. A GPU starts on the first of many while the others are on their way.
     *
     * @param scalars the encoded scalars
     * @throws InvalidInputException if there is not one scalar for each base, or one is past the modulus
     */
    public Point msm(MemorySegment scalars, Encoding encoding) {
        PrimeField field = curve().scalarField();
        int each = field.byteLength(encoding);
        Operands.requireSameLength(length, Operands.count(scalars, each, "elements of " + field));
        Engine engine = items.query(call -> call.scope().engine());
        try (Scope early = engine.scope();
                Scope late = engine.scope()) {
            long threads = items.query(call -> call.stream().backend().parallelism());
            if (!EngineServices.of(engine).traits().hasStreams()
                    || length < MIN_OVERLAPPED_TERMS_PER_THREAD * threads) {
                return msm(early.vector(field, scalars, encoding));
            }
            long head = length / SHARE_BEFORE_OVERLAP;
            FieldVector first = early.vector(field, scalars.asSlice(0, head * each), encoding);
            Task<Point> firstSum = Task.start(() -> slice(0, head).msm(first));
            FieldVector rest;
            try (firstSum) {
                rest = late.vector(field, scalars.asSlice(head * each), encoding);
            } catch (InvalidInputException e) {
                throw new InvalidInputException(head + e.index().orElse(0), e.reason());
            }
            // If the first part failed, as it may where memory is short, it runs again by itself, and then its failure
            // counts.
            Point sum = firstSum.fails() ? slice(0, head).msm(first) : firstSum.get();
            return sum.add(slice(head, length).msm(rest));
        }
    }

    /**
     * Returns one MSM over all the bases for each row of scalars.
     *
     * @param scalars elements of the curve's scalar field
     * @throws InvalidInputException if the scalars are not a whole number of rows
     */
    public PointVector msmBatch(FieldVector scalars) {
        return msmBatch(scalars, length);
    }

    /**
     * Returns one MSM for each row of {@code terms} scalars. The bases are rows of that length too, taken in turn and
     * over again: so a batch may have separate bases, shared bases, or several sets of scalars for each group of
     * bases. The result is in the scope of the scalars; if they are shared and in none, it is shared too.
     *
     * @param scalars elements of the curve's scalar field
     * @param terms the number of terms in each MSM
     * @throws InvalidInputException if the bases or the scalars are not a whole number of rows
     */
    public PointVector msmBatch(FieldVector scalars, long terms) {
        long groups = Operands.rows(length, terms);
        long rows = Operands.rows(scalars.length(), length) * groups;
        if (groups > 1 && length > MsmTables.MAX_ADDRESSED_POINTS) {
            throw new InvalidInputException(
                    "a batch takes at most 2^31 - 1 separate bases, not " + length + "; use slices");
        }
        return scalars.withScope(own -> {
            PointVector sums = own.scope()
                    .newPoints(
                            curve(),
                            rows,
                            (call, out) -> call.stream().curve(curve()).msm(out, job(call, own, rows, terms)));
            return scalars.region().scope() == null ? sums.share() : sums;
        });
    }

    /** Frees the points, once the MSMs queued on them are done. Closing a view frees nothing. */
    @Override
    public void close() {
        if (!isView) {
            whole.close();
        }
        items.close();
    }

    @Override
    public String toString() {
        return length + " bases of " + curve();
    }

    private static Lazy<PointVector> restoring(Curve curve, Region firstCopy) {
        return new Lazy<>(() -> firstCopy.query(call -> {
            PointOps.EdwardsMap map = call.stream().curve(curve).edwards().orElseThrow();
            return call.scope()
                    .newPoints(curve, firstCopy.length(), (_, out) -> map.restore(out, call.read(firstCopy)))
                    .share();
        }));
    }

    private MsmJob job(Call call, FieldVector scalars, long rows, long terms) {
        Operands.requireOver(curve().scalarField(), scalars);
        if (whole.onDemand != null && terms == length) {
            return whole.onDemand.serving(first, length).job(call, scalars, rows, terms);
        }
        return new MsmJob(
                call.read(items),
                whole.table,
                terms == 0 ? 1 : length / terms,
                0,
                call.read(scalars.region()),
                rows,
                terms);
    }
}
