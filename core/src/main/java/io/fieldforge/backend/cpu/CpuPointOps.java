package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.internal.PointMarker;
import io.fieldforge.arithmetic.AffineSums;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.JacobianBlock;
import io.fieldforge.arithmetic.PointMultiplier;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.arithmetic.ScalarSplit;
import io.fieldforge.arithmetic.SignRule;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.IntegerMatrix;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.MemoryBudget;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.PointChecks;
import io.fieldforge.backend.PointOps;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import io.fieldforge.routine.Rows;
import io.fieldforge.runtime.Workers;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

final class CpuPointOps extends PointOps {
    /** Points that go through a formula together, and share an inversion. */
    private static final int BLOCK = 64;

    /** Scalar multiplications that are worth waking a thread for. */
    private static final int HEAVY_GRAIN = 8;

    private static final int MAX_SPLIT_TERMS = 1 << 14;

    private static final int HEAP_SHARE = 4;

    private final CurveModel model;
    private final FieldArithmetic f;

    /** Works on {@code count} points from {@code first} on. */
    private interface Body {
        void run(long first, int count);
    }

    CpuPointOps(Lane lane, Curve curve) {
        super(lane, curve);
        model = host.model();
        f = model.field();
    }

    @Override
    public long complete(Span points, Span markers, SignRule signRule, PointChecks checks) {
        Elements all = elements(points);
        Loops.FirstIndex bad = new Loops.FirstIndex();
        inBlocks("complete_points", points.length(), HEAVY_GRAIN, (first, count) -> {
            if (bad.isBefore(first)) {
                return;
            }
            Rows block = all.get(first, count);
            byte[] codes = HostMemory.of(markers.slice(first, count)).toArray(JAVA_BYTE);
            BitSet failed = rowsMarked(codes, PointMarker.MALFORMED);
            BitSet signed = rowsMarked(codes, PointMarker.SIGN_SET);
            signed.or(rowsMarked(codes, PointMarker.SIGN_CLEAR));
            if (!signed.isEmpty()) {
                failed.or(check(
                        block,
                        signed,
                        (rows, some) -> model.recoverY(
                                rows.length, some, signRule, i -> codes[rows[i]] == PointMarker.SIGN_SET.code())));
                all.store(first, count, block);
            }
            BitSet explicit = rowsMarked(codes, PointMarker.EXPLICIT);
            if (checks != PointChecks.NONE && !explicit.isEmpty()) {
                BitSet off = model.offCurve(count, block);
                off.and(explicit);
                failed.or(off);
            }
            if (checks == PointChecks.SUBGROUP) {
                BitSet finite = (BitSet) signed.clone();
                finite.or(explicit);
                failed.or(check(block, finite, (rows, some) -> model.outsideSubgroup(rows.length, some)));
            }
            if (!failed.isEmpty()) {
                bad.report(first + failed.nextSetBit(0));
            }
        });
        return bad.get();
    }

    @Override
    public void combine(FieldOps.Operation operation, Span out, Span a, Span b) {
        inBlocks("add_points", out.length(), BLOCK, (first, count) -> {
            Rows right = elements(b).get(first, count);
            if (operation == FieldOps.Operation.SUBTRACT) {
                model.negate(count, right, right);
            }
            elements(out).store(first, count, sums(count, elements(a).get(first, count), right));
        });
    }

    @Override
    public void scale(Span out, Span points, Span scalars, long run) {
        Elements all = Elements.of(model.scalars(), scalars);
        inBlocks("scale_points", out.length(), HEAVY_GRAIN, (first, count) -> {
            Rows block = elements(points).get(first, count);
            Rows factors = model.scalars().rows(count);
            IntStream.range(0, count).forEach(i -> all.load((first + i) / run % all.length(), 1, factors.from(i)));
            new PointMultiplier(model).multiply(count, block, factors);
            elements(out).store(first, count, block);
        });
    }

    /** Horner's rule over the bits of the weights. */
    @Override
    public void mix(Span out, IntegerMatrix matrix, Span points) {
        long width = out.length() / matrix.height();
        Elements source = elements(points);
        inBlocks("mix_points", out.length(), BLOCK, AffineSums.MAX_BATCH / 2, (first, count) -> {
            Rows term = model.points(1);
            Rows sums = model.points(count);
            for (int bit = matrix.weightBits() - 1; bit >= 0; bit--) {
                AffineSums next = new AffineSums(model, count, 4L * count);
                for (int i = 0; i < count; i++) {
                    next.add(i, sums, i);
                    next.add(i, sums, i);
                    for (IntegerMatrix.Entry entry : matrix.row((int) ((first + i) / width))) {
                        if ((Math.abs(entry.weight()) >> bit & 1) != 0) {
                            source.load(entry.column() * width + (first + i) % width, 1, term);
                            next.addRun(AffineSums.slot(i, Long.signum(entry.weight())), term, 0, 1);
                        }
                    }
                }
                sums = next.finish();
            }
            elements(out).store(first, count, sums);
        });
    }

    @Override
    public void shift(Span out, Span points, int bits) {
        inBlocks("shift_points", out.length(), BLOCK, (first, count) -> {
            JacobianBlock block =
                    new JacobianBlock(model, count).add(elements(points).get(first, count));
            IntStream.range(0, bits).forEach(_ -> block.twice());
            elements(out).store(first, count, block.normalized());
        });
    }

    @Override
    public void sumByteMultiples(Span out, Span table, Span scalars) {
        PrimeArithmetic field = model.scalars();
        Elements multiples = elements(table);
        int windows = (int) (table.length() >> Byte.SIZE);
        inBlocks("sum_byte_multiples", out.length(), BLOCK, (first, count) -> {
            Rows integers = Elements.of(field, scalars).get(first, count);
            field.toIntegers(count, integers, integers);
            AffineSums sums = new AffineSums(model, count, (long) count * windows);
            Rows term = model.points(1);
            for (int window = 0; window < windows; window++) {
                for (int row = 0; row < count; row++) {
                    long digit = integers.words()[integers.start(row) + window / Long.BYTES]
                                    >>> (window % Long.BYTES * Byte.SIZE)
                            & 0xff;
                    sums.add(row, multiples.load((window << Byte.SIZE) + digit, 1, term), 0);
                }
            }
            elements(out).store(first, count, sums.finish());
        });
    }

    @Override
    public void fft(Span out, Span in, int logSize, Span twiddles) {
        lane.copy(out, in);
        stages(out, logSize, twiddles, Rows.of(model.scalars().one()));
    }

    /**
     * Only the first point of a row is multiplied for the factor alone. Then each stage has the factor in the twiddle of each block's first
     * butterfly, whose lower point has it already. So it reaches twice as many points each time.
     */
    @Override
    public void scaledFft(Span work, int logSize, Span twiddles, Span factor) {
        Rows scalar = Elements.of(model.scalars(), factor).get(0, 1).repeat(0);
        Elements points = elements(work);
        inBlocks("scale_points", work.length() >> logSize, HEAVY_GRAIN, (first, count) -> {
            Rows block = model.points(count);
            IntStream.range(0, count).forEach(i -> points.load((first + i) << logSize, 1, block.from(i)));
            new PointMultiplier(model).multiply(count, block, scalar);
            IntStream.range(0, count).forEach(i -> points.store((first + i) << logSize, 1, block.from(i)));
        });
        stages(work, logSize, twiddles, scalar);
    }

    private void stages(Span out, int logSize, Span twiddles, Rows factor) {
        Elements points = elements(out);
        Elements table = Elements.of(model.scalars(), twiddles);
        for (int stage = logSize - 1; stage >= 0; stage--) {
            int bit = stage;
            long half = 1L << bit;
            LongUnaryOperator lowOf = butterfly -> (butterfly >> bit << (bit + 1)) | (butterfly & (half - 1));
            inBlocks("fft_stage", out.length() / 2, HEAVY_GRAIN, (first, count) -> {
                Rows u = model.points(2 * count);
                Rows v = model.points(2 * count);
                Rows factors = model.scalars().rows(count);
                for (int i = 0; i < count; i++) {
                    long low = lowOf.applyAsLong(first + i);
                    points.load(low, 1, u.from(i));
                    points.load(low + half, 1, v.from(i));
                    table.load((low & ((1L << logSize) - 1)) >> (bit + 1), 1, factors.from(i));
                    model.scalars().multiply(low % half == 0 ? 1 : 0, factors.from(i), factors.from(i), factor);
                }
                new PointMultiplier(model).multiply(count, v, factors);
                model.negate(count, v.from(count), v);
                u.from(count).setAll(count, u, model.pointWords());
                Rows sums = sums(2 * count, u, v);
                IntStream.range(0, 2 * count)
                        .forEach(i ->
                                points.store(lowOf.applyAsLong(first + i % count) + i / count * half, 1, sums.from(i)));
            });
        }
    }

    @Override
    protected long mostDigits() {
        return Long.MAX_VALUE;
    }

    @Override
    protected int mostSplitTerms() {
        return MAX_SPLIT_TERMS;
    }

    /** The work is on the heap, which other calls and the caller's own data share. */
    @Override
    protected long mostWorkspace() {
        return Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    }

    @Override
    public double bucketCost() {
        return MsmSchedule.BUCKET_COST;
    }

    /** Split scalars have a plan of their own, which may be wider. */
    @Override
    protected long workspaceBytes(MsmJob job, MsmPlan plan) {
        long bytes = CpuMsm.heapBytes(model, job, plan);
        return canSplit(job) ? splitBytes(job) + 2 * bytes : bytes;
    }

    @Override
    protected void msmPiece(Span out, MsmJob job) {
        elements(out).store(0, (int) job.rows(), msmRows(job));
    }

    @Override
    protected Point msmPiece(MsmJob job) {
        return host.point(msmRows(job).words());
    }

    @Override
    protected void splitTerms(Span halves, Span scalars, Span pairs, Span bases) {
        PrimeArithmetic field = model.scalars();
        ScalarSplit split = Objects.requireNonNull(model.endomorphism()).split();
        inBlocks("msm_split_scalars", scalars.length(), Loops.GRAIN, (first, count) -> {
            Rows both = field.rows(2 * count);
            field.toIntegers(count, both.every(2), Elements.of(field, scalars).get(first, count));
            both.from(1).every(2).setAll(count, split.split(count, both.every(2)), field.words());
            field.fromIntegers(2 * count, both, both);
            Elements.of(field, halves).store(2 * first, 2 * count, both);
        });
        inBlocks("msm_split_bases", bases.length(), Loops.GRAIN, (first, count) -> {
            Rows both = model.points(2 * count);
            both.every(2).setAll(count, elements(bases).get(first, count), model.pointWords());
            model.applyEndomorphism(count, both.from(1).every(2), both.every(2));
            elements(pairs).store(2 * first, 2 * count, both);
        });
    }

    /** The heap that the work takes counts against the budget while it runs. */
    private Rows msmRows(MsmJob job) {
        MemoryBudget budget = lane.backend().budget();
        long bytes = CpuMsm.heapBytes(model, job, plan(job, curve.scalarField().bits() - 1));
        budget.reserve(bytes);
        try (Workspace temporary = lane.workspace()) {
            CpuMsm whole = new CpuMsm(model, job);
            if (!canSplit(job) || !isWorthSplitting(whole.bits()) || splitBytes(job) > budget.available()) {
                return lane.result("msm", () -> whole.run(plans(job, whole.bits())));
            }
            MsmJob halved = split(job, temporary);
            CpuMsm msm = new CpuMsm(model, halved);
            return lane.result("msm", () -> msm.run(plans(halved, msm.bits())));
        } catch (OutOfMemoryError e) {
            throw new DeviceException(
                    "out of host memory: an MSM needs about " + bytes
                            + " bytes of heap; raise -Xmx, or lower the memory budget",
                    e);
        } finally {
            budget.release(bytes);
        }
    }

    /** Gives {@code test} the chosen rows side by side, and copies them back. Returns those of them that it names. */
    private BitSet check(Rows block, BitSet chosen, BiFunction<int[], Rows, BitSet> test) {
        int[] rows = chosen.stream().toArray();
        BitSet failed = new BitSet();
        if (rows.length > 0) {
            Rows some = model.points(rows.length);
            IntStream.range(0, rows.length).forEach(i -> some.set(i, block, rows[i], model.pointWords()));
            test.apply(rows, some).stream().forEach(i -> failed.set(rows[i]));
            block.scatter(rows.length, rows, some, model.pointWords());
        }
        return failed;
    }

    private static BitSet rowsMarked(byte[] codes, PointMarker marker) {
        BitSet rows = new BitSet(codes.length);
        byte code = marker.code();
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] == code) {
                rows.set(row);
            }
        }
        return rows;
    }

    private Rows sums(int count, Rows left, Rows right) {
        AffineSums sums = new AffineSums(model, count, 2L * count + 2);
        for (int row = 0; row < count; row++) {
            sums.add(row, left, row);
            sums.add(row, right, row);
        }
        return sums.finish();
    }

    /** One thread takes whole blocks, which are cheaper; several take smaller ones where that gives each some. */
    private void inBlocks(String name, long count, int grain, Body body) {
        inBlocks(name, count, grain, BLOCK, body);
    }

    private void inBlocks(String name, long count, int grain, int block, Body body) {
        long share = Math.clamp(Math.ceilDiv(count, 2L * Workers.threads() - 1), Math.min(grain, block), block);
        lane.step(
                name,
                () -> Workers.forRange(Math.ceilDiv(count, share), Math.ceilDiv(grain, share), (from, to) -> {
                    for (long first = from * share; first < Math.min(count, to * share); first += share) {
                        body.run(first, (int) Math.min(share, count - first));
                    }
                }));
    }

    private Elements elements(Span points) {
        return Elements.of(f, points);
    }
}
