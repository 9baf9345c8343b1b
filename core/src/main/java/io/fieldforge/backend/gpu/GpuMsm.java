package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.backend.ForcedPlan;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.Workspace;
import io.fieldforge.backend.gpu.program.BucketsProgram;
import io.fieldforge.backend.gpu.program.EngineProgram;
import io.fieldforge.backend.gpu.program.Occupancy;
import io.fieldforge.backend.gpu.program.PairsProgram;
import io.fieldforge.driver.Span;
import java.util.OptionalInt;

/** One piece of an MSM, with its buffers: msm_sort.cl, msm_pairs.cl and msm_buckets.cl describe the steps. */
final class GpuMsm {
    /** Slices of about this length keep the last wave short, and spills few. */
    private static final int SLICE = 256;

    private static final int MAX_LOG_RUN = 6;

    /** In a narrower field, affine addition waits for memory, and is no faster than XYZZ. */
    private static final int MIN_AFFINE_POINT_BYTES = 96;

    private final GpuLane lane;
    private final Curve curve;
    private final MsmJob job;
    private final Workspace temporary;

    private final BucketsProgram program;
    private final int bucketBytes;

    private final int resident;

    GpuMsm(GpuLane lane, Curve curve, MsmJob job, Workspace temporary) {
        this.lane = lane;
        this.curve = curve;
        this.job = job;
        this.temporary = temporary;
        program = new BucketsProgram(curve);
        bucketBytes = 4 * curve.baseField().byteLength(Encoding.MONTGOMERY);

        resident = lane.backend().parallelism() / 3 * Occupancy.ofPointFormulas(curve);
    }

    static boolean addsAffinely(Curve curve) {
        return curve.byteLength(Encoding.MONTGOMERY) >= MIN_AFFINE_POINT_BYTES;
    }

    long workspaceBytes(MsmPlan plan) {
        Clusters clusters = clusters(plan);
        long buckets = bucketCount(plan);
        long runs = buckets >> logRun(plan);
        long affine = clusters.levels() == 0
                ? 0
                : (2L * shortened(plan) + clusters.scratch() * pairThreads()) * bucketBytes / 4;
        long sorting = job.scalars().bytes() + 3L * Integer.BYTES * clusters.padded(entries(plan), bucketCount(plan));
        long summing = (buckets + slices(plan) + 4 * runs + 2 * job.rows() * plan.bucketSets())
                * (bucketBytes + 2 * Integer.BYTES);
        return affine + sorting + summing;
    }

    /** The weighted sum of each bucket set of each row. */
    Span sumBucketSets(MsmPlan plan, DigitSort digits) {
        Clusters clusters = clusters(plan);
        Span starts = temporary.allocate(bucketCount(plan) + 1L, Integer.BYTES);
        Span sorted = temporary.allocate(clusters.padded(entries(plan), bucketCount(plan)), Integer.BYTES);
        digits.sort(sorted, starts, plan, clusters.levels());
        Span terms = clusters.levels() == 0 ? job.bases() : addClusters(plan, sorted, starts);
        return sumUp(plan, accumulate(plan, terms, sorted, starts));
    }

    /** Joins the sets of each point of out, as Jacobian points. */
    void joinSets(Span out, Span sets, int windowBits) {
        int rows = (int) out.length();
        lane.launch(
                program, rows, new BucketsProgram.MsmJoinSets(out, sets, rows, (int) sets.length() / rows, windowBits));
    }

    private Span addClusters(MsmPlan plan, Span sorted, Span starts) {
        Clusters clusters = clusters(plan);
        Span sums = temporary.allocate(shortened(plan), job.bases().itemBytes());
        try (Workspace brief = lane.workspace()) {
            Span scratch = brief.allocate(clusters.scratch() * pairThreads(), bucketBytes / 4);
            PairsProgram pairs = lane.fitted(
                    new PairsProgram(curve, EngineProgram.HEAVY_GROUP), threads -> new PairsProgram(curve, threads));
            lane.launch(
                    pairs,
                    pairThreads(),
                    new PairsProgram.MsmAddClusters(
                            sums,
                            scratch.buffer(),
                            job.bases(),
                            sorted,
                            starts.from(bucketCount(plan)),
                            clusters.levels(),
                            pairThreads(),
                            clusters.batch()));
        }
        return sums;
    }

    private Span accumulate(MsmPlan plan, Span terms, Span sorted, Span starts) {
        int count = bucketCount(plan);
        int slices = slices(plan);
        int levels = clusters(plan).levels();
        Span buckets = temporary.zeroed(count, bucketBytes);
        Span spills = temporary.allocate(slices, bucketBytes);
        Span spillKeys = temporary.allocate(slices, Integer.BYTES);
        lane.launch(
                program,
                slices,
                new BucketsProgram.MsmAccumulate(
                        buckets, spills, spillKeys, terms, sorted, starts, count, slices, levels));
        long fullestBucket = job.terms() * Math.ceilDiv(plan.windows(), plan.bucketSets());
        long mostSpills = Math.min(slices - 1, Math.ceilDiv(fullestBucket, BucketsProgram.MIN_SLICE << levels));
        for (int stride = 1; stride <= mostSpills; stride *= BucketsProgram.FAN_IN) {
            lane.launch(
                    program,
                    slices,
                    new BucketsProgram.MsmMerge(buckets, spills, spillKeys, starts, count, slices, levels, stride));
        }
        return buckets;
    }

    private Span sumUp(MsmPlan plan, Span buckets) {
        int logRun = logRun(plan);
        int runs = (int) (buckets.length() >> logRun);
        int sets = (int) job.rows() * plan.bucketSets();
        Span weighted = temporary.allocate(runs, bucketBytes);
        Span totals = temporary.like(weighted);
        lane.launch(program, runs, new BucketsProgram.MsmSumRuns(weighted, totals, buckets, runs, logRun, runs > sets));
        int groupSize = lane.groupSize(program);
        // Each level goes to the unused part of one buffer.
        Span spare = temporary.allocate(2L * (runs - sets), bucketBytes);
        for (int pairs = runs / 2; pairs >= sets; pairs /= 2) {
            Span newWeighted = spare.slice(0, pairs);
            Span newTotals = spare.slice(pairs, pairs);
            long threads = 2L * Math.ceilDiv(pairs, groupSize) * groupSize;
            lane.launch(
                    program, threads, new BucketsProgram.MsmJoinRuns(newWeighted, newTotals, weighted, totals, pairs));
            weighted = newWeighted;
            totals = newTotals;
            spare = spare.from(2L * pairs);
        }
        return weighted;
    }

    private int scalars() {
        return Math.toIntExact(job.scalars().length());
    }

    private int entries(MsmPlan plan) {
        return Math.multiplyExact(scalars(), plan.windows());
    }

    private int pairThreads() {
        int threads = lane.backend().parallelism() / 3 * Occupancy.ofAffineAddition(curve);
        return Math.ceilDiv(threads, EngineProgram.HEAVY_GROUP) * EngineProgram.HEAVY_GROUP;
    }

    private Clusters clusters(MsmPlan plan) {
        OptionalInt forced = ForcedPlan.current().clusterLevels();
        if (forced.isPresent()) {
            return Clusters.withLevels(forced.getAsInt(), entries(plan), bucketCount(plan), pairThreads());
        }
        return addsAffinely(curve)
                ? Clusters.choose(entries(plan), bucketCount(plan), pairThreads())
                : new Clusters(0, 0);
    }

    /** The most points that are left for XYZZ additions. */
    private int shortened(MsmPlan plan) {
        Clusters clusters = clusters(plan);
        return clusters.padded(entries(plan), bucketCount(plan)) >> clusters.levels();
    }

    private int bucketCount(MsmPlan plan) {
        return Math.toIntExact(job.rows() * plan.bucketSets() * plan.buckets());
    }

    /** Whole waves of threads, unless there is too little work for one. */
    private int slices(MsmPlan plan) {
        int waves = Math.max(1, shortened(plan) / SLICE / resident);
        return Math.min(waves * resident, Math.ceilDiv(shortened(plan), BucketsProgram.MIN_SLICE));
    }

    /** The shortest runs that the device takes in one wave. */
    private int logRun(MsmPlan plan) {
        int perThread = Math.ceilDiv(bucketCount(plan), resident);
        return Math.min(
                Integer.SIZE - Integer.numberOfLeadingZeros(perThread - 1),
                Math.min(MAX_LOG_RUN, Integer.numberOfTrailingZeros(plan.buckets())));
    }
}
