package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.GroupLaw;
import io.fieldforge.arithmetic.Jacobian;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.PointChecks;
import io.fieldforge.backend.PointOps;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

final class GpuPointOps extends PointOps {
    /** Two full additions over a mixed one is 2.8, and they run less smoothly. */
    private static final double BUCKET_COST = 3.6;

    /** With affine additions, which are cheaper, and the padding that they need. */
    private static final double PADDED_BUCKET_COST = 5;

    private final GpuLane gpu;
    private final int coordinateBytes;
    private final Kernels light;
    private final Kernels products;

    GpuPointOps(GpuLane lane, Curve curve) {
        super(lane, curve);
        gpu = lane;
        coordinateBytes = curve.baseField().byteLength(Encoding.MONTGOMERY);
        light = new Kernels(lane, KernelFile.of("points", curve), Kernels.HEAVY);
        products = new Kernels(lane, KernelFile.of("point_fft", curve), Kernels.HEAVY);
    }

    @Override
    public long complete(Span points, Span markers, boolean signIsParity, PointChecks checks) {
        Kernels check = new Kernels(gpu, KernelFile.of("point_check", curve), Kernels.HEAVY);
        return check.first(
                points.length(),
                (bad, from, count) -> check.run(
                        "complete_points",
                        count,
                        bad,
                        points.from(from),
                        markers.from(from),
                        count,
                        signIsParity,
                        checks));
    }

    @Override
    public void add(Span out, Span a, Span b, boolean subtract) {
        produce(out, sums -> light.run("add_points", out.length(), sums, a, b, out.length(), b.length(), subtract));
    }

    @Override
    public void scale(Span out, Span points, Span scalars) {
        produce(out, work -> {
            products.run("lift_points", out.length(), work, points, out.length(), points.length());
            products.run("scale_points", out.length(), work, scalars, out.length(), scalars.length());
        });
    }

    @Override
    public void shift(Span out, Span points, int count) {
        produce(out, work -> light.run("shift_points", out.length(), work, points, out.length(), count));
    }

    @Override
    protected void sumByteMultiples(Span out, Span table, Span scalars) {
        produce(out, sums -> light.run("sum_byte_multiples", out.length(), sums, table, scalars, out.length()));
    }

    @Override
    public void fft(Span out, Span in, int logSize, Span twiddles) {
        long butterflies = in.length() / 2;
        produce(out, work -> {
            products.run("lift_points", in.length(), work, in, in.length(), in.length());
            for (int bit = logSize - 1; bit >= 0; bit--) {
                products.run(
                        "fft_stage", butterflies, work, twiddles, butterflies, in.length() >> logSize, logSize, bit);
            }
        });
    }

    @Override
    public double bucketCost() {
        return GpuMsm.addsAffinely(curve) ? PADDED_BUCKET_COST : BUCKET_COST;
    }

    @Override
    protected long workspaceBytes(MsmJob job, MsmPlan plan) {
        long bytes = new GpuMsm(gpu, curve, job, lane.workspace()).workspaceBytes(plan);
        // Split scalars have a plan of their own, which may be wider.
        return canSplit(job) ? 2 * (splitBytes(job) + bytes) : bytes;
    }

    @Override
    protected void splitTerms(Span halves, Span scalars, Span pairs, Span bases) {
        Kernels kernels = new Kernels(gpu, KernelFile.buckets(curve), Kernels.HEAVY);
        kernels.run("msm_split_bases", 4 * bases.length(), pairs, bases, (int) bases.length());
        kernels.run("msm_split_scalars", scalars.length(), halves, scalars, (int) scalars.length());
    }

    @Override
    protected void msmPiece(Span out, MsmJob job) {
        try (Workspace temporary = lane.workspace()) {
            BucketSets sums = sumBucketSets(job, temporary);
            produce(out, rows -> sums.msm.joinSets(rows, sums.sets, sums.plan.windowBits()));
        }
    }

    /** The last doublings are one long chain, which a core of the host runs faster than a thread of a GPU. */
    @Override
    protected Point msmPiece(MsmJob job) {
        try (Workspace temporary = lane.workspace()) {
            BucketSets sums = sumBucketSets(job, temporary);
            MsmPlan plan = sums.plan;
            Span sets = temporary.allocate(plan.bucketSets(), 3 * coordinateBytes);
            sums.msm.joinSets(sets, sums.sets, 0);
            MemorySegment words = lane.download(sets);
            ElementCodec codec = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY);
            GroupLaw law = new GroupLaw(Representation.host().model(curve));
            Jacobian sum = law.horner(
                    plan.bucketSets(),
                    plan.windowBits(),
                    set -> new Jacobian(
                            codec.readResult(words, 3L * set),
                            codec.readResult(words, 3L * set + 1),
                            codec.readResult(words, 3L * set + 2)));
            return Representation.host().point(curve, law.normalize(sum));
        }
    }

    private record BucketSets(GpuMsm msm, MsmPlan plan, Span sets) {}

    private BucketSets sumBucketSets(MsmJob whole, Workspace temporary) {
        MsmJob job = whole;
        DigitSort digits = new DigitSort(gpu, curve.scalarField(), job, temporary);
        if (canSplit(job) && isWorthSplitting(digits.bits())) {
            job = split(job, temporary);
            digits = new DigitSort(gpu, curve.scalarField(), job, temporary);
        }
        MsmPlan plan = plan(job, digits.bits());
        GpuMsm msm = new GpuMsm(gpu, curve, job, temporary);
        return new BucketSets(msm, plan, msm.sumBucketSets(plan, digits));
    }

    /** Has the producer fill Jacobian points, and normalises them into out. */
    private void produce(Span out, Consumer<Span> producer) {
        try (Workspace temporary = lane.workspace()) {
            Span work = temporary.allocate(out.length(), 3 * coordinateBytes);
            producer.accept(work);
            long threads = Math.min(out.length(), lane.backend().parallelism());
            light.run("normalize_points", threads, out, work, out.length(), threads);
        }
    }
}
