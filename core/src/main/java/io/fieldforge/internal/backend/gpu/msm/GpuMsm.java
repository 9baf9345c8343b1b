package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.driver.Span;

/** One piece of an MSM under one plan: msm_sort.cl, msm_chains.cl, msm_buckets.cl and msm_sums.cl describe the steps. */
public final class GpuMsm {

    private final GpuStream stream;
    private final Curve curve;
    private final MsmJob job;
    private final MsmPlan plan;
    private final BucketsProgram program;
    private final SumsProgram summing;
    private final MsmShape shape;
    private final SortPlan sorting;
    private final int bucketCount;

    /**
     * The points of all buckets, a bucket after another.
     *
     * @param sorted says which point is at each place, unless the list is shortened and so the points are in order
     */
    private record Terms(Span points, Span sorted, Span starts, boolean isShortened) {}

    public GpuMsm(GpuStream stream, Curve curve, MsmJob job, MsmPlan plan) {
        this.stream = stream;
        this.curve = curve;
        this.job = job;
        this.plan = plan;
        program = new BucketsProgram(curve, job.table().form());
        summing = new SumsProgram(curve, job.table().form());
        shape = new MsmShape(curve, job, plan, stream.backend().saturation(), program.groupsPerUnit());
        sorting = SortPlan.of(shape.entries(), plan.buckets(), stream.info());
        bucketCount = shape.bucketCount();
    }

    public long workspaceBytes() {
        return shape.workspaceBytes(sorting);
    }

    /** The weighted sum of each bucket set of each row. It closes the digits once they are sorted. */
    public Span sumBucketSets(DigitSort digits, Workspace results) {
        Span buckets;
        try (Workspace lists = stream.workspace();
                Workspace whole = stream.workspace()) {
            Terms terms = new Terms(
                    job.bases(),
                    whole.allocate(shape.entries(), Integer.BYTES),
                    lists.allocate(bucketCount + 1L, Integer.BYTES),
                    false);
            try (digits) {
                digits.sort(terms.sorted, terms.starts, plan, sorting);
            }
            buckets = accumulate(
                    shape.chains().map(cut -> shorten(terms, cut, whole, lists)).orElse(terms), results);
        }
        return sumUp(buckets, results);
    }

    /** Joins the sets of each point of out, as Jacobian points. */
    public void joinSets(Span out, Span sets, int windowBits) {
        int rows = (int) out.length();
        int team = shape.teamFor(rows);
        stream.launch(
                summing,
                (long) rows * team,
                new SumsProgram.MsmJoinSets(out, sets, rows, (int) sets.length() / rows, windowBits, team));
    }

    /** The workspace {@code old} has the sorted list, and is closed as soon as that has been read. */
    private Terms shorten(Terms terms, Chains cut, Workspace old, Workspace results) {
        ChainsProgram affine = stream.fitted(
                new ChainsProgram(curve, EngineProgram.HEAVY_GROUP), threads -> new ChainsProgram(curve, threads));
        int count = cut.count();
        try (Workspace brief = stream.workspace()) {
            Span links = brief.allocate((long) count * cut.length(shape.entries()), Integer.BYTES);
            Span states = brief.allocate(count, Integer.BYTES);
            stream.launch(
                    affine,
                    count,
                    new ChainsProgram.MsmCutChains(links, states, terms.sorted, terms.starts, bucketCount, count));
            old.close();
            Span sums = results.allocate(shape.listLength(), job.bases().itemBytes());
            Span starts = results.like(terms.starts);
            stream.launch(
                    affine,
                    starts.length(),
                    new ChainsProgram.MsmShortenStarts(starts, sums, terms.starts, bucketCount, count));
            stream.launch(
                    affine,
                    shape.threadsInWholeGroups(cut, affine.groupSize()),
                    new ChainsProgram.MsmAddChains(
                            sums,
                            brief.allocate(shape.scratchLength(cut), shape.coordinateBytes())
                                    .buffer(),
                            brief.zeroed(affine.groupsPerUnit(), Integer.BYTES).buffer(),
                            states,
                            terms.points,
                            links,
                            terms.starts,
                            bucketCount,
                            count,
                            cut.threads() / affine.groupsPerUnit()));
            // A kernel cannot be given null for the list that it does not read.
            return new Terms(sums, starts, starts, true);
        }
    }

    private Span accumulate(Terms terms, Workspace results) {
        int slices = shape.slices();
        Span buckets = results.zeroed(bucketCount, shape.bucketBytes());
        try (Workspace brief = stream.workspace()) {
            Span spills = brief.allocate(slices, shape.bucketBytes());
            Span spillKeys = brief.allocate(slices, Integer.BYTES);
            stream.launch(
                    program,
                    slices,
                    new BucketsProgram.MsmAccumulate(
                            buckets,
                            spills,
                            spillKeys,
                            terms.points,
                            terms.sorted,
                            terms.starts,
                            bucketCount,
                            slices,
                            terms.isShortened));
            long fullestBucket = job.terms() * plan.copies() + 1;
            long mostSpills = Math.min(slices - 1, Math.ceilDiv(fullestBucket, BucketsProgram.MIN_SLICE));
            for (int stride = 1; stride <= mostSpills; stride *= BucketsProgram.FAN_IN) {
                int probes = Math.ceilDiv(slices, stride);
                int team = shape.teamFor(probes);
                stream.launch(
                        program,
                        (long) probes * team,
                        new BucketsProgram.MsmMerge(
                                buckets, spills, spillKeys, terms.starts, bucketCount, slices, stride, team));
            }
        }
        return buckets;
    }

    private Span sumUp(Span buckets, Workspace results) {
        int runs = bucketCount >> shape.logRun();
        int sets = (int) job.rows() * plan.bucketSets();
        Span weighted = results.allocate(runs, shape.bucketBytes());
        Span totals = results.like(weighted);
        stream.launch(
                summing,
                runs,
                new SumsProgram.MsmSumRuns(weighted, totals, buckets, runs, shape.logRun(), runs > sets));
        // Each level goes to the unused part of one buffer.
        Span spare = results.allocate(2L * (runs - sets), shape.bucketBytes());
        for (int pairs = runs / 2; pairs >= sets; pairs /= 2) {
            Span newWeighted = spare.slice(0, pairs);
            Span newTotals = spare.slice(pairs, pairs);
            int team = shape.teamFor(2L * pairs);
            // The two kinds of work get different groups, since one warp would do them one after the other.
            int teamsOfGroup = Math.max(1, stream.groupSize(summing) / team);
            int firstOfTotals = Math.ceilDiv(pairs, teamsOfGroup) * teamsOfGroup;
            stream.launch(
                    summing,
                    (long) (firstOfTotals + pairs) * team,
                    new SumsProgram.MsmJoinRuns(newWeighted, newTotals, weighted, totals, pairs, firstOfTotals, team));
            weighted = newWeighted;
            totals = newTotals;
            spare = spare.from(2L * pairs);
        }
        return weighted;
    }
}
