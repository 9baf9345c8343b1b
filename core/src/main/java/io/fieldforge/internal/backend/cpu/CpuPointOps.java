package io.fieldforge.internal.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.JacobianBlock;
import io.fieldforge.internal.arithmetic.curve.PointMultiplier;
import io.fieldforge.internal.arithmetic.curve.ScalarSplit;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.IntegerMatrix;
import io.fieldforge.internal.backend.MemoryBudget;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.cpu.msm.CpuMsm;
import io.fieldforge.internal.backend.cpu.msm.MsmSchedule;
import io.fieldforge.internal.backend.cpu.ntt.CpuPointFft;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.PointChecks;
import io.fieldforge.internal.values.PointCompletion;
import io.fieldforge.spi.Workers;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;

final class CpuPointOps extends PointOps {

    private static final int MAX_SPLIT_TERMS = 1 << 14;

    private static final int HEAP_SHARE = 4;

    private final PointBlocks blocks;
    private final CurveModel model;
    private final FieldArithmetic f;

    CpuPointOps(DeviceStream stream, Curve curve) {
        super(stream, curve);
        blocks = new PointBlocks(stream);
        model = host.model();
        f = model.field();
    }

    @Override
    public long complete(Span points, Span markers, SignRule signRule, PointChecks checks) {
        Elements all = elements(points);
        Loops.FirstIndex bad = new Loops.FirstIndex();
        blocks.run("complete_points", points.length(), PointBlocks.HEAVY_GRAIN, (first, count) -> {
            if (bad.isBefore(first)) {
                return;
            }
            Rows block = all.get(first, count);
            byte[] codes = HostMemory.of(markers.slice(first, count)).toArray(JAVA_BYTE);
            BitSet failed = new PointCompletion(model, signRule, checks).run(block, codes);
            all.store(first, count, block);
            if (!failed.isEmpty()) {
                bad.report(first + failed.nextSetBit(0));
            }
        });
        return bad.get();
    }

    @Override
    public void combine(FieldOps.Operation operation, Span out, Span a, Span b) {
        blocks.run("add_points", out.length(), PointBlocks.BLOCK, AffineSums.MAX_BATCH / 2, (first, count) -> {
            Rows right = elements(b).get(first, count);
            if (operation == FieldOps.Operation.SUBTRACT) {
                model.negate(count, right, right);
            }
            elements(out)
                    .store(
                            first,
                            count,
                            AffineSums.ofPairs(model, count, elements(a).get(first, count), right));
        });
    }

    @Override
    public void negate(Span out, Span points) {
        stream.step(
                "negate_points",
                () -> Workers.forRange(out.length(), Loops.GRAIN, (from, to) -> {
                    int rows = (int) Math.min(Loops.blockRows(f), to - from);
                    Rows block = model.points(rows);
                    Rows ys = block.skip(f.words());
                    for (long first = from; first < to; first += rows) {
                        int count = (int) Math.min(rows, to - first);
                        elements(points).load(first, count, block);
                        f.negate(count, ys, ys);
                        elements(out).store(first, count, block);
                    }
                }));
    }

    @Override
    public void scale(Span out, Span points, Span scalars, long run) {
        Elements all = Elements.of(model.scalars(), scalars);
        blocks.run("scale_points", out.length(), PointBlocks.HEAVY_GRAIN, (first, count) -> {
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
        blocks.run("mix_points", out.length(), PointBlocks.BLOCK, AffineSums.MAX_BATCH / 2, (first, count) -> {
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
        blocks.run("shift_points", out.length(), PointBlocks.BLOCK, (first, count) -> {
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
        blocks.run("sum_byte_multiples", out.length(), PointBlocks.BLOCK, AffineSums.MAX_BATCH / 2, (first, count) -> {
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
        stream.copy(out, in);
        new CpuPointFft(blocks, model, out, logSize)
                .run(twiddles, Rows.of(model.scalars().one()));
    }

    @Override
    public void scaledFft(Span work, int logSize, Span twiddles, Span factor) {
        new CpuPointFft(blocks, model, work, logSize)
                .run(twiddles, Elements.of(model.scalars(), factor).get(0, 1).repeat(0));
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
    public double bucketCost(MsmJob.Form form) {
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
        blocks.run("msm_split_scalars", scalars.length(), Loops.GRAIN, (first, count) -> {
            Rows both = field.rows(2 * count);
            field.toIntegers(count, both.every(2), Elements.of(field, scalars).get(first, count));
            both.from(1).every(2).setAll(count, split.split(count, both.every(2)), field.words());
            field.fromIntegers(2 * count, both, both);
            Elements.of(field, halves).store(2 * first, 2 * count, both);
        });
        blocks.run("msm_split_bases", bases.length(), Loops.GRAIN, (first, count) -> {
            Rows both = model.points(2 * count);
            both.every(2).setAll(count, elements(bases).get(first, count), model.pointWords());
            model.applyEndomorphism(count, both.from(1).every(2), both.every(2));
            elements(pairs).store(2 * first, 2 * count, both);
        });
    }

    /** The heap that the work takes counts against the budget while it runs. */
    private Rows msmRows(MsmJob job) {
        MemoryBudget budget = stream.backend().budget();
        long bytes = CpuMsm.heapBytes(model, job, plan(job, curve.scalarField().bits() - 1));
        budget.reserve(bytes);
        try (Workspace temporary = stream.workspace()) {
            CpuMsm whole = new CpuMsm(model, job);
            if (!canSplit(job) || !isWorthSplitting(whole.bits()) || splitBytes(job) > budget.available()) {
                return stream.result("msm", () -> whole.run(plans(job, whole.bits())));
            }
            MsmJob halved = split(job, temporary);
            CpuMsm msm = new CpuMsm(model, halved);
            return stream.result("msm", () -> msm.run(plans(halved, msm.bits())));
        } catch (OutOfMemoryError e) {
            throw new DeviceException(
                    "out of host memory: an MSM needs about " + bytes
                            + " bytes of heap; raise -Xmx, or lower the memory budget",
                    e);
        } finally {
            budget.release(bytes);
        }
    }

    private Elements elements(Span points) {
        return Elements.of(f, points);
    }
}
