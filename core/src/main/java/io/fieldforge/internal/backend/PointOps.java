package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.PointChecks;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Work on vectors of affine points of one curve. */
public abstract class PointOps {
    /** Keeps indices into a sorted list of digits within 32 bits, and the list within 2 GiB. */
    private static final long MAX_DIGITS = 1L << 28;

    private static final long MAX_BUCKETS = 1L << 24;

    /** A table of one point's multiples costs about as much as half so many products with it. */
    private static final int MIN_TABULATED = 1 << 10;

    protected final DeviceStream stream;
    protected final Curve curve;
    protected final HostCurve host;

    /** The ways between affine points and {@link MsmJob.Form#EDWARDS}. */
    public interface EdwardsMap {
        void convert(Span out, Span points);

        void restore(Span out, Span bases);
    }

    protected PointOps(DeviceStream stream, Curve curve) {
        this.stream = stream;
        this.curve = curve;
        this.host = HostCurve.of(curve);
    }

    /**
     * Completes points whose coordinates are decoded, given one {@code PointMarker} byte for each. Returns the first
     * that is malformed or has no y, or fails the checks.
     */
    public abstract long complete(Span points, Span markers, SignRule signRule, PointChecks checks);

    /** Adds or subtracts. b repeats if it is shorter than a. */
    public abstract void combine(FieldOps.Operation operation, Span out, Span a, Span b);

    /** Each point's opposite. */
    public abstract void negate(Span out, Span points);

    /** Each scalar serves {@code run} points in a row. Points and scalars each repeat if they are too few for out. */
    public abstract void scale(Span out, Span points, Span scalars, long run);

    /** The matrix times a matrix of points, which is stored a row at a time, as the result is. out is apart from it. */
    public abstract void mix(Span out, IntegerMatrix matrix, Span points);

    /** Multiplies by 2^bits. */
    public abstract void shift(Span out, Span points, int bits);

    /** Σ over the bytes w of a scalar of table[256·w + byte w]. */
    public abstract void sumByteMultiples(Span out, Span table, Span scalars);

    /** The stages of {@link NttPass} on each row of 2^logSize points: natural order in, bit-reversed order out. */
    public abstract void fft(Span out, Span in, int logSize, Span twiddles);

    /** What it takes to sum one bucket up, in additions to a bucket. */
    public abstract double bucketCost(MsmJob.Form form);

    /** The device memory that one piece takes at most. */
    protected abstract long workspaceBytes(MsmJob job, MsmPlan plan);

    /** The most digits that one piece should have, for a limit of the device's own. */
    protected abstract long mostDigits();

    /** Above this many terms, splitting them costs what the endomorphism saves. */
    protected abstract int mostSplitTerms();

    /** Turns each term k·P into k₁·P and k₂·φ(P), whose scalars are half as long. */
    protected abstract void splitTerms(Span halves, Span scalars, Span pairs, Span bases);

    /** The most memory that one piece should take, however large the budget is. */
    protected abstract long mostWorkspace();

    protected abstract void msmPiece(Span out, MsmJob job);

    protected abstract Point msmPiece(MsmJob job);

    /** Says that an FFT is coming, so that a back end can get its code ready meanwhile. */
    protected void expectFft() {}

    /** Empty unless the curve has an Edwards form, and this back end adds in it. */
    public Optional<EdwardsMap> edwards() {
        return Optional.empty();
    }

    /** As {@link #fft} in place, of at least two points, with every result times the one scalar of {@code factor}. */
    public void scaledFft(Span work, int logSize, Span twiddles, Span factor) {
        fft(work, work, logSize, twiddles);
        scale(work, work, factor);
    }

    /** Points and scalars each repeat if they are shorter than out. */
    public final void scale(Span out, Span points, Span scalars) {
        scale(out, points, scalars, 1);
    }

    /** One point a row. A job that is too large for one piece is halved. */
    public final void msm(Span out, MsmJob job) {
        if (job.scalars().length() == 0) {
            stream.zero(out);
        } else if (fits(job)) {
            msmPiece(out, job);
        } else if (job.rows() > 1) {
            List<MsmJob> halves = job.halves();
            msm(out.slice(0, halves.getFirst().rows()), halves.getFirst());
            msm(out.from(halves.getFirst().rows()), halves.getLast());
        } else {
            try (Workspace temporary = stream.workspace()) {
                Span second = temporary.like(out);
                msm(out, job.halves().getFirst());
                msm(second, job.halves().getLast());
                combine(FieldOps.Operation.ADD, out, out, second);
            }
        }
    }

    /** The result of a job of one row, on the host. */
    public final Point msm(MsmJob job) {
        if (job.terms() == 0) {
            return curve.infinity();
        }
        return fits(job)
                ? msmPiece(job)
                : msm(job.halves().getFirst()).add(msm(job.halves().getLast()));
    }

    /** Multiplies one point by each scalar, through a table of its multiples where there are enough of them. */
    public final void multiples(Span out, Span base, Span scalars) {
        PrimeField field = curve.scalarField();
        int windows = Math.ceilDiv(field.bits(), Byte.SIZE);
        long entries = (long) windows << Byte.SIZE;
        if (scalars.length() < MIN_TABULATED) {
            scale(out, base, scalars);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span table = temporary.allocate(entries, base.itemBytes());
            stream.moves()
                    .rearrange(
                            table,
                            byteMultiples(base, windows, temporary),
                            Moves.Layout.transposing(1 << Byte.SIZE, windows));
            sumByteMultiples(out, table, scalars);
        }
    }

    /** Row d has d·256^w times the base for each window w. The rows from 2^k on are those before them plus row 2^k. */
    private Span byteMultiples(Span base, int windows, Workspace temporary) {
        PrimeField field = curve.scalarField();
        Span weights = temporary.allocate((long) Byte.SIZE * windows, field.byteLength(Encoding.MONTGOMERY));
        List<FieldElement> powers = IntStream.range(0, Byte.SIZE * windows)
                .mapToObj(i -> field.reduce(BigInteger.ONE.shiftLeft(i / windows + i % windows * Byte.SIZE)))
                .toList();
        stream.upload(weights, MemorySegment.ofArray(new ElementCodec(field, Encoding.MONTGOMERY).packAll(powers)));
        Span bits = temporary.allocate(weights.length(), base.itemBytes());
        scale(bits, base, weights);
        Span rows = temporary.allocate((long) windows << Byte.SIZE, base.itemBytes());
        stream.zero(rows.slice(0, windows));
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            long known = (long) windows << bit;
            Span next = rows.slice(known, known);
            stream.moves().rearrange(next, bits.slice((long) bit * windows, windows), Moves.Layout.repeating(windows));
            combine(FieldOps.Operation.ADD, next, next, rows.slice(0, known));
        }
        return rows;
    }

    /** The plans to choose from. */
    protected static Stream<MsmPlan> plans(MsmJob job, int bits) {
        OptionalInt forced = ForcedPlan.current().windowBits();
        return forced.isPresent()
                ? Stream.of(MsmPlan.withWindow(forced.getAsInt(), bits, job.table()))
                : MsmPlan.all(bits, job.table());
    }

    protected final MsmPlan plan(MsmJob job, int bits) {
        return MsmPlan.cheapest(
                plans(job, bits), job.terms(), bucketCost(job.table().form()));
    }

    protected final boolean canSplit(MsmJob job) {
        return job.table().copies() == 1
                && job.table().form() == MsmJob.Form.AFFINE
                && Math.max(job.rows(), job.groups()) * job.terms() <= mostSplitTerms()
                && host.model().endomorphism() != null;
    }

    /** The halves of shorter scalars would be no shorter. */
    protected final boolean isWorthSplitting(int bits) {
        return bits > curve.scalarField().bits() / 8 * 7;
    }

    protected static long splitBytes(MsmJob job) {
        return 2
                * (job.scalars().bytes()
                        + job.groups() * job.terms() * job.bases().itemBytes());
    }

    protected final MsmJob split(MsmJob job, Workspace temporary) {
        Span bases = job.bases().slice(0, job.groups() * job.terms());
        Span pairs = temporary.allocate(2 * bases.length(), bases.itemBytes());
        Span halves =
                temporary.allocate(2 * job.scalars().length(), job.scalars().itemBytes());
        splitTerms(halves, job.scalars(), pairs, bases);
        return new MsmJob(pairs, job.table(), job.groups(), job.firstGroup(), halves, job.rows(), 2 * job.terms());
    }

    private boolean fits(MsmJob job) {
        if (ForcedPlan.current().windowBits().isPresent()) {
            return true;
        }
        MsmPlan plan = plan(job, curve.scalarField().bits() - 1);
        MemoryBudget budget = stream.backend().budget();
        return job.scalars().length() == 1
                || (job.scalars().length() * plan.windows() <= Math.min(MAX_DIGITS, mostDigits())
                        && job.rows() * plan.bucketSets() * plan.buckets() <= MAX_BUCKETS
                        && workspaceBytes(job, plan) <= Math.min(budget.available(), mostWorkspace()));
    }
}
