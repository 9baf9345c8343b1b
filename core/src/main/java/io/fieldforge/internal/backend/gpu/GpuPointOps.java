package io.fieldforge.internal.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.JacobianBlock;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.IntegerMatrix;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.msm.BucketsProgram;
import io.fieldforge.internal.backend.gpu.msm.DigitSort;
import io.fieldforge.internal.backend.gpu.msm.EdwardsProgram;
import io.fieldforge.internal.backend.gpu.msm.GpuMsm;
import io.fieldforge.internal.backend.gpu.msm.MsmShape;
import io.fieldforge.internal.backend.gpu.ntt.PointFftProgram;
import io.fieldforge.internal.backend.gpu.program.PointCheckProgram;
import io.fieldforge.internal.backend.gpu.program.PointsProgram;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.kernel.EdwardsForm;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.PointChecks;
import io.fieldforge.internal.values.PointCodec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

final class GpuPointOps extends PointOps {
    /** Two full additions over a mixed one is 2.8, and they run less smoothly. */
    private static final double BUCKET_COST = 3.6;

    /** Against affine additions, which are cheaper, and leave one more point for each bucket. */
    private static final double AFFINE_BUCKET_COST = 7;

    /** In a narrow field, whose additions are cheaper, it is half of this. */
    private static final int MAX_SPLIT_TERMS = 1 << 20;

    /** From about here on, an MSM that may add affinely can come to do so, once its scalars are split. */
    private static final int MIN_CHAINED_TERMS = 1 << 18;

    /** About what an addition or a doubling takes. */
    private static final int PRODUCTS_PER_STEP = 12;

    private final GpuStream gpu;
    private final int coordinateBytes;
    private final PointsProgram light;
    private final PointFftProgram products;

    GpuPointOps(GpuStream stream, Curve curve) {
        super(stream, curve);
        gpu = stream;
        coordinateBytes = curve.baseField().byteLength(Encoding.MONTGOMERY);
        light = new PointsProgram(curve);
        products = new PointFftProgram(curve);
    }

    @Override
    public long complete(Span points, Span markers, SignRule signRule, PointChecks checks) {
        long mostAtOnce = gpu.gpu().itemsPerLaunch(curve.baseField(), productsOfScaling());
        return gpu.first(
                points.length(),
                mostAtOnce,
                (bad, from, count) -> gpu.launch(
                        new PointCheckProgram(curve),
                        count,
                        new PointCheckProgram.CompletePoints(
                                bad, points.from(from), markers.from(from), count, signRule, checks)));
    }

    @Override
    public void combine(FieldOps.Operation operation, Span out, Span a, Span b) {
        produce(
                out,
                sums -> gpu.launch(
                        light,
                        out.length(),
                        new PointsProgram.AddPoints(sums, a, b, out.length(), b.length(), operation)));
    }

    /** The products by 1 and −1 hide behind the memory's time. */
    @Override
    public void negate(Span out, Span points) {
        Field field = curve.baseField();
        try (Workspace temporary = stream.workspace()) {
            Span signs = temporary.allocate(2, coordinateBytes);
            stream.field(field).powers(signs, field.one(), field.element(-1));
            stream.field(field)
                    .combine(
                            FieldOps.Operation.MULTIPLY,
                            out.split(coordinateBytes),
                            points.split(coordinateBytes),
                            signs);
        }
    }

    @Override
    public void scale(Span out, Span points, Span scalars, long run) {
        produce(out, work -> {
            gpu.launch(
                    products,
                    out.length(),
                    new PointFftProgram.LiftPoints(work, points, out.length(), points.length()));
            gpu.inParts(
                    out.length(),
                    curve.baseField(),
                    productsOfScaling(),
                    (first, count) -> gpu.launch(
                            products,
                            count,
                            new PointFftProgram.ScalePoints(work, scalars, first, count, scalars.length(), run)));
        });
    }

    @Override
    public void mix(Span out, IntegerMatrix matrix, Span points) {
        try (Workspace temporary = stream.workspace()) {
            IntegerMatrix.Uploaded entries = matrix.upload(stream, temporary);
            long width = out.length() / matrix.height();
            produce(
                    out,
                    sums -> gpu.launch(
                            light,
                            out.length(),
                            new PointsProgram.MixPoints(
                                    sums, entries, points, out.length(), width, matrix.weightBits())));
        }
    }

    @Override
    public void shift(Span out, Span points, int bits) {
        produce(
                out,
                work -> gpu.inParts(
                        out.length(),
                        curve.baseField(),
                        (long) PRODUCTS_PER_STEP * bits,
                        (first, count) -> gpu.launch(
                                light,
                                count,
                                new PointsProgram.ShiftPoints(work.from(first), points.from(first), count, bits))));
    }

    @Override
    public void sumByteMultiples(Span out, Span table, Span scalars) {
        produce(
                out,
                sums -> gpu.inParts(
                        out.length(),
                        curve.baseField(),
                        (long) PRODUCTS_PER_STEP * scalars.itemBytes(),
                        (first, count) -> gpu.launch(
                                light,
                                count,
                                new PointsProgram.SumByteMultiples(
                                        sums.from(first), table, scalars.from(first), count))));
    }

    @Override
    public void fft(Span out, Span in, int logSize, Span twiddles) {
        produce(out, work -> {
            gpu.launch(products, in.length(), new PointFftProgram.LiftPoints(work, in, in.length(), in.length()));
            for (int stage = logSize - 1; stage >= 0; stage--) {
                int bit = stage;
                gpu.inParts(
                        in.length() / 2,
                        curve.baseField(),
                        productsOfScaling(),
                        (first, count) -> gpu.launch(
                                products,
                                count,
                                new PointFftProgram.FftStage(
                                        work, twiddles, first, count, in.length() >> logSize, logSize, bit)));
            }
        });
    }

    @Override
    protected void expectFft() {
        gpu.expect(Preparation.ofEveryPointFft(curve));
    }

    @Override
    protected long mostDigits() {
        return gpu.gpu().itemsPerLaunch(curve.baseField(), PRODUCTS_PER_STEP);
    }

    @Override
    protected int mostSplitTerms() {
        return MsmShape.addsAffinely(curve, MsmJob.Form.AFFINE) ? MAX_SPLIT_TERMS : MAX_SPLIT_TERMS / 2;
    }

    @Override
    protected long mostWorkspace() {
        return stream.backend().budget().largestBuffer();
    }

    @Override
    public double bucketCost(MsmJob.Form form) {
        return MsmShape.addsAffinely(curve, form) ? AFFINE_BUCKET_COST : BUCKET_COST;
    }

    @Override
    public Optional<EdwardsMap> edwards() {
        EdwardsProgram program = new EdwardsProgram(curve);
        return EdwardsForm.of(curve).map(_ -> new EdwardsMap() {
            @Override
            public void convert(Span out, Span points) {
                gpu.expect(Preparation.ofEveryMsm(curve, MsmJob.Form.EDWARDS));
                gpu.inParts(
                        out.length(),
                        curve.baseField(),
                        productsOfScaling(),
                        (first, count) -> gpu.launch(
                                program,
                                count,
                                new EdwardsProgram.ToEdwards(out.from(first), points.from(first), count)));
            }

            @Override
            public void restore(Span out, Span bases) {
                produce(
                        out,
                        work -> gpu.launch(
                                program, out.length(), new EdwardsProgram.FromEdwards(work, bases, out.length())));
            }
        });
    }

    @Override
    protected long workspaceBytes(MsmJob job, MsmPlan plan) {
        long bytes = new GpuMsm(gpu, curve, job, plan).workspaceBytes();
        // Split scalars have a plan of their own, which may be wider.
        return canSplit(job) ? 2 * (splitBytes(job) + bytes) : bytes;
    }

    @Override
    protected void splitTerms(Span halves, Span scalars, Span pairs, Span bases) {
        BucketsProgram program = new BucketsProgram(curve, MsmJob.Form.AFFINE);
        gpu.launch(program, 2 * bases.length(), new BucketsProgram.MsmSplitBases(pairs, bases, (int) bases.length()));
        gpu.launch(
                program, scalars.length(), new BucketsProgram.MsmSplitScalars(halves, scalars, (int) scalars.length()));
    }

    @Override
    protected void msmPiece(Span out, MsmJob job) {
        try (Workspace temporary = stream.workspace()) {
            BucketSets sums = sumBucketSets(job, temporary);
            produce(out, rows -> sums.msm.joinSets(rows, sums.sets, sums.plan.windowBits()));
        }
    }

    /** The last doublings are one long chain, which a core of the host runs faster than a thread of a GPU. */
    @Override
    protected Point msmPiece(MsmJob job) {
        try (Workspace temporary = stream.workspace()) {
            BucketSets sums = sumBucketSets(job, temporary);
            int count = sums.plan.bucketSets();
            Span sets = temporary.allocate(count, 3 * coordinateBytes);
            sums.msm.joinSets(sets, sums.sets, 0);
            Rows jacobian = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY)
                    .readResult(stream.download(sets).toArray(JAVA_BYTE), 0, 3 * count)
                    .every(3);
            CurveModel model = host.model();
            Rows affine = model.points(count);
            JacobianBlock.normalize(model, count, affine, jacobian);
            PointCodec.checkResults(curve, count, affine);
            JacobianBlock sum = new JacobianBlock(model, 1);
            for (int set = count - 1; set >= 0; set--) {
                IntStream.range(0, sums.plan.windowBits()).forEach(_ -> sum.twice());
                sum.add(affine.from(set));
            }
            return host.point(sum.normalized().words());
        }
    }

    private record BucketSets(GpuMsm msm, MsmPlan plan, Span sets) {}

    private BucketSets sumBucketSets(MsmJob whole, Workspace temporary) {
        MsmJob.Form form = whole.table().form();
        gpu.expect(Preparation.ofEveryMsm(curve, form));
        if (whole.scalars().length() >= MIN_CHAINED_TERMS) {
            gpu.expect(Preparation.ofLongMsm(curve, form));
        }
        MsmJob job = whole;
        try (Workspace sorting = stream.workspace()) {
            DigitSort digits = new DigitSort(gpu, curve, job, sorting);
            if (canSplit(job) && isWorthSplitting(digits.bits())) {
                job = split(job, temporary);
                digits = new DigitSort(gpu, curve, job, sorting);
            }
            MsmPlan plan = plan(job, digits.bits());
            GpuMsm msm = new GpuMsm(gpu, curve, job, plan);
            return new BucketSets(msm, plan, msm.sumBucketSets(digits, temporary));
        }
    }

    /** Has the producer fill Jacobian points, and normalises them into out. */
    private void produce(Span out, Consumer<Span> producer) {
        gpu.expect(List.of(light));
        try (Workspace temporary = stream.workspace()) {
            Span work = temporary.allocate(out.length(), 3 * coordinateBytes);
            producer.accept(work);
            long threads = Math.min(out.length(), stream.backend().parallelism());
            gpu.launch(light, threads, new PointsProgram.NormalizePoints(out, work, out.length(), threads));
        }
    }

    private long productsOfScaling() {
        return (long) PRODUCTS_PER_STEP * curve.scalarField().bits();
    }
}
