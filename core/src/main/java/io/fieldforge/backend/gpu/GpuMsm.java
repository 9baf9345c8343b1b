package io.fieldforge.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One piece of an MSM, with its buffers: msm_sort.cl and msm_buckets.cl describe the steps. */
final class GpuMsm implements AutoCloseable {
    /** Slices of about this length keep the last wave short, and spills few. */
    private static final int SLICE = 256;

    private static final int MAX_LOG_RUN = 6;

    private final GpuLane lane;
    private final MsmJob job;
    private final Workspace temporary;
    private final Kernels sort;
    private final Kernels points;
    private final int bucketBytes;
    private final int scalars;
    private final int resident;
    private @Nullable Span magnitudes;

    GpuMsm(GpuLane lane, Curve curve, MsmJob job) {
        this.lane = lane;
        this.job = job;
        temporary = lane.workspace();
        sort = new Kernels(lane, KernelFile.sort(curve.scalarField()), Kernels.LIGHT);
        points = new Kernels(lane, KernelFile.buckets(curve), Kernels.HEAVY);
        bucketBytes = 4 * curve.baseField().byteLength(Encoding.MONTGOMERY);
        scalars = Math.toIntExact(job.scalars().length());
        resident = lane.backend().parallelism() / 3 * KernelFile.groupsPerUnit(curve);
    }

    long workspaceBytes(MsmPlan plan) {
        long buckets = bucketCount(plan);
        long runs = buckets >> logRun(plan);
        return job.scalars().bytes()
                + 2L * Integer.BYTES * entries(plan)
                + (buckets + slices(plan) + 4 * runs + 2 * job.rows() * plan.bucketSets())
                        * (bucketBytes + 2 * Integer.BYTES);
    }

    /** Returns the bit length of the longest magnitude. */
    int readScalars() {
        magnitudes = temporary.like(job.scalars()).split(Integer.BYTES);
        Span longest = temporary.zeroed(1, Integer.BYTES);
        sort.run("msm_magnitudes", sort.strided(scalars, 1), longest.buffer(), magnitudes, job.scalars(), scalars);
        return lane.download(longest).get(JAVA_INT_UNALIGNED, 0);
    }

    /** The weighted sum of each bucket set of each row. */
    Span sumBucketSets(MsmPlan plan) {
        Span starts = temporary.zeroed(bucketCount(plan) + 1L, Integer.BYTES);
        return sumUp(plan, accumulate(plan, sortDigits(plan, starts), starts));
    }

    /** Joins the sets of each point of out, as Jacobian points. */
    void joinSets(Span out, Span sets, int windowBits) {
        points.run(
                "msm_join_sets",
                out.length(),
                out,
                sets,
                (int) out.length(),
                (int) (sets.length() / out.length()),
                windowBits);
    }

    @Override
    public void close() {
        temporary.close();
    }

    private Span sortDigits(MsmPlan plan, Span starts) {
        int entries = entries(plan);
        int terms = (int) job.terms();
        Span words = Objects.requireNonNull(magnitudes);
        Span sorted = temporary.allocate(entries, Integer.BYTES);
        try (Workspace brief = lane.workspace()) {
            Span ranks = brief.like(sorted);
            sort.run(
                    "msm_rank",
                    Math.ceilDiv(entries, KernelFile.SORT_ITEMS),
                    ranks,
                    starts,
                    words,
                    entries,
                    scalars,
                    terms,
                    plan.windows(),
                    plan.windowBits(),
                    plan.bucketSets());
            prefixSums(starts, brief);
            sort.run(
                    "msm_scatter",
                    entries,
                    sorted,
                    ranks,
                    starts,
                    words,
                    entries,
                    scalars,
                    terms,
                    plan.windows(),
                    plan.windowBits(),
                    plan.bucketSets(),
                    (int) job.groups(),
                    (int) job.firstGroup(),
                    (int) job.table().stride());
        }
        return sorted;
    }

    private void prefixSums(Span values, Workspace brief) {
        int count = (int) values.length();
        int tile = sort.groupSize() * KernelFile.SORT_ITEMS;
        Span totals = brief.allocate(Math.ceilDiv(count, tile), Integer.BYTES);
        sort.run("scan_tiles", Math.ceilDiv(count, KernelFile.SORT_ITEMS), values, totals, count);
        if (totals.length() > 1) {
            prefixSums(totals, brief);
            sort.run("add_tile_offsets", count, values, totals, count, tile);
        }
    }

    private Span accumulate(MsmPlan plan, Span sorted, Span starts) {
        int count = bucketCount(plan);
        int slices = slices(plan);
        Span buckets = temporary.zeroed(count, bucketBytes);
        Span spills = temporary.allocate(slices, bucketBytes);
        Span spillKeys = temporary.allocate(slices, Integer.BYTES);
        points.run("msm_accumulate", slices, buckets, spills, spillKeys, job.bases(), sorted, starts, count, slices);
        long fullestBucket = job.terms() * Math.ceilDiv(plan.windows(), plan.bucketSets());
        long mostSpills = Math.min(slices - 1, Math.ceilDiv(fullestBucket, KernelFile.MIN_SLICE));
        for (int stride = 1; stride <= mostSpills; stride *= KernelFile.MERGE_FAN_IN) {
            points.run("msm_merge", slices, buckets, spills, spillKeys, starts, count, slices, stride);
        }
        return buckets;
    }

    private Span sumUp(MsmPlan plan, Span buckets) {
        int logRun = logRun(plan);
        int runs = (int) (buckets.length() >> logRun);
        int sets = (int) job.rows() * plan.bucketSets();
        Span weighted = temporary.allocate(runs, bucketBytes);
        Span totals = temporary.like(weighted);
        points.run("msm_sum_runs", runs, weighted, totals, buckets, runs, logRun, runs > sets);
        // Each level goes to the unused part of one buffer.
        Span spare = temporary.allocate(2L * (runs - sets), bucketBytes);
        for (int pairs = runs / 2; pairs >= sets; pairs /= 2) {
            Span newWeighted = spare.slice(0, pairs);
            Span newTotals = spare.slice(pairs, pairs);
            long threads = 2L * Math.ceilDiv(pairs, points.groupSize()) * points.groupSize();
            points.run("msm_join_runs", threads, newWeighted, newTotals, weighted, totals, pairs);
            weighted = newWeighted;
            totals = newTotals;
            spare = spare.from(2L * pairs);
        }
        return weighted;
    }

    private int entries(MsmPlan plan) {
        return Math.multiplyExact(scalars, plan.windows());
    }

    private int bucketCount(MsmPlan plan) {
        return Math.toIntExact(job.rows() * plan.bucketSets() * plan.buckets());
    }

    /** Whole waves of threads, unless there is too little work for one. */
    private int slices(MsmPlan plan) {
        int waves = Math.max(1, entries(plan) / SLICE / resident);
        return Math.min(waves * resident, Math.ceilDiv(entries(plan), KernelFile.MIN_SLICE));
    }

    /** The shortest runs that the device takes in one wave. */
    private int logRun(MsmPlan plan) {
        int perThread = Math.ceilDiv(bucketCount(plan), resident);
        return Math.min(
                Integer.SIZE - Integer.numberOfLeadingZeros(perThread - 1),
                Math.min(MAX_LOG_RUN, plan.windowBits() - 1));
    }
}
