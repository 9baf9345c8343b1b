package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.backend.ForcedPlan;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.Workspace;
import io.fieldforge.backend.gpu.program.BucketsProgram;
import io.fieldforge.backend.gpu.program.ChainsProgram;
import io.fieldforge.backend.gpu.program.EngineProgram;
import io.fieldforge.backend.gpu.program.SumsProgram;
import io.fieldforge.codegen.internal.TeamPrinter;
import io.fieldforge.driver.Span;
import java.util.Optional;
import java.util.OptionalInt;

/** One piece of an MSM under one plan: msm_sort.cl, msm_chains.cl, msm_buckets.cl and msm_sums.cl describe the steps. */
final class GpuMsm {
    /**
     * More waves of threads leave the device less idle at the end, but each slice spills. The two costs balance where the waves are
     * the square root of a thread's work, counted in so many entries.
     */
    private static final int ENTRIES_OF_A_WAVE = 16;

    private static final int MIN_WAVES = 3;

    /** A single wave has this many warps for each scheduler. A third would be served last, and finish alone. */
    private static final int EVEN_WARPS = 2;

    private static final int MAX_LOG_RUN = 6;

    /** In a narrower field, affine addition waits for memory, and is no faster than XYZZ. */
    private static final int MIN_AFFINE_POINT_BYTES = 96;

    /** A team takes a third of one thread's time, so it still wins where its threads must take turns. */
    private static final int MAX_TURNS_OF_TEAMS = 2;

    private final GpuLane lane;
    private final Curve curve;
    private final MsmJob job;
    private final MsmPlan plan;
    private final BucketsProgram program;
    private final SumsProgram summing;
    private final int coordinateBytes;
    private final int bucketBytes;
    private final int entries;
    private final int bucketCount;
    private final int resident;
    private final int evenWave;
    private final Optional<Chains> chains;

    /**
     * The points of all buckets, a bucket after another.
     *
     * @param sorted says which point is at each place, unless the list is shortened and so the points are in order
     */
    private record Terms(Span points, Span sorted, Span starts, boolean isShortened) {}

    GpuMsm(GpuLane lane, Curve curve, MsmJob job, MsmPlan plan) {
        this.lane = lane;
        this.curve = curve;
        this.job = job;
        this.plan = plan;
        program = new BucketsProgram(curve);
        summing = new SumsProgram(curve);
        coordinateBytes = curve.baseField().byteLength(Encoding.MONTGOMERY);
        bucketBytes = 4 * coordinateBytes;
        entries = Math.toIntExact(job.scalars().length() * plan.windows());
        bucketCount = Math.toIntExact(job.rows() * plan.bucketSets() * plan.buckets());
        resident = lane.backend().saturation() * program.groupsPerUnit();
        evenWave = lane.backend().saturation() * EVEN_WARPS;
        chains = chooseChains();
    }

    static boolean addsAffinely(Curve curve) {
        return curve.byteLength(Encoding.MONTGOMERY) >= MIN_AFFINE_POINT_BYTES;
    }

    /** A bound: the steps free much of their memory before the next takes its own. */
    long workspaceBytes() {
        long sorting = job.scalars().bytes() + 3L * Integer.BYTES * entries;
        long affine = chains.map(cut -> (scratchLength(cut) + 2L * listLength()) * coordinateBytes
                        + (long) Integer.BYTES * cut.count() * (cut.length(entries) + 1))
                .orElse(0L);
        long adding =
                ((long) bucketCount + slices() + 4L * (bucketCount >> logRun()) + 2 * job.rows() * plan.bucketSets())
                        * (bucketBytes + 2 * Integer.BYTES);
        return sorting + affine + adding;
    }

    /** The weighted sum of each bucket set of each row. It closes the digits once they are sorted. */
    Span sumBucketSets(DigitSort digits, Workspace results) {
        Span buckets;
        try (Workspace lists = lane.workspace();
                Workspace whole = lane.workspace()) {
            Terms terms = new Terms(
                    job.bases(),
                    whole.allocate(entries, Integer.BYTES),
                    lists.allocate(bucketCount + 1L, Integer.BYTES),
                    false);
            try (digits) {
                digits.sort(terms.sorted, terms.starts, plan);
            }
            buckets = accumulate(
                    chains.map(cut -> shorten(terms, cut, whole, lists)).orElse(terms), results);
        }
        return sumUp(buckets, results);
    }

    /** Joins the sets of each point of out, as Jacobian points. */
    void joinSets(Span out, Span sets, int windowBits) {
        int rows = (int) out.length();
        int team = teamFor(rows);
        lane.launch(
                summing,
                (long) rows * team,
                new SumsProgram.MsmJoinSets(out, sets, rows, (int) sets.length() / rows, windowBits, team));
    }

    /** The workspace {@code old} has the sorted list, and is closed as soon as that has been read. */
    private Terms shorten(Terms terms, Chains cut, Workspace old, Workspace results) {
        ChainsProgram affine = lane.fitted(
                new ChainsProgram(curve, EngineProgram.HEAVY_GROUP), threads -> new ChainsProgram(curve, threads));
        int count = cut.count();
        try (Workspace brief = lane.workspace()) {
            Span links = brief.allocate((long) count * cut.length(entries), Integer.BYTES);
            Span states = brief.allocate(count, Integer.BYTES);
            lane.launch(
                    affine,
                    count,
                    new ChainsProgram.MsmCutChains(links, states, terms.sorted, terms.starts, bucketCount, count));
            old.close();
            Span sums = results.allocate(listLength(), job.bases().itemBytes());
            Span starts = results.like(terms.starts);
            lane.launch(
                    affine,
                    starts.length(),
                    new ChainsProgram.MsmShortenStarts(starts, sums, terms.starts, bucketCount, count));
            lane.launch(
                    affine,
                    threadsInWholeGroups(cut, affine.groupSize()),
                    new ChainsProgram.MsmAddChains(
                            sums,
                            brief.allocate(scratchLength(cut), coordinateBytes).buffer(),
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
        int slices = slices();
        Span buckets = results.zeroed(bucketCount, bucketBytes);
        try (Workspace brief = lane.workspace()) {
            Span spills = brief.allocate(slices, bucketBytes);
            Span spillKeys = brief.allocate(slices, Integer.BYTES);
            lane.launch(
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
                int team = teamFor(probes);
                lane.launch(
                        program,
                        (long) probes * team,
                        new BucketsProgram.MsmMerge(
                                buckets, spills, spillKeys, terms.starts, bucketCount, slices, stride, team));
            }
        }
        return buckets;
    }

    private Span sumUp(Span buckets, Workspace results) {
        int runs = bucketCount >> logRun();
        int sets = (int) job.rows() * plan.bucketSets();
        Span weighted = results.allocate(runs, bucketBytes);
        Span totals = results.like(weighted);
        lane.launch(summing, runs, new SumsProgram.MsmSumRuns(weighted, totals, buckets, runs, logRun(), runs > sets));
        // Each level goes to the unused part of one buffer.
        Span spare = results.allocate(2L * (runs - sets), bucketBytes);
        for (int pairs = runs / 2; pairs >= sets; pairs /= 2) {
            Span newWeighted = spare.slice(0, pairs);
            Span newTotals = spare.slice(pairs, pairs);
            int team = teamFor(2L * pairs);
            // The two kinds of work get different groups, since one warp would do them one after the other.
            int teamsOfGroup = Math.max(1, lane.groupSize(summing) / team);
            int firstOfTotals = Math.ceilDiv(pairs, teamsOfGroup) * teamsOfGroup;
            lane.launch(
                    summing,
                    (long) (firstOfTotals + pairs) * team,
                    new SumsProgram.MsmJoinRuns(newWeighted, newTotals, weighted, totals, pairs, firstOfTotals, team));
            weighted = newWeighted;
            totals = newTotals;
            spare = spare.from(2L * pairs);
        }
        return weighted;
    }

    private Optional<Chains> chooseChains() {
        OptionalInt forced = ForcedPlan.current().chainLength();
        if (forced.isPresent()) {
            return Optional.of(Chains.withLength(forced.getAsInt(), entries, resident))
                    .filter(_ -> forced.getAsInt() >= ChainsProgram.MIN_LENGTH);
        }
        return addsAffinely(curve) ? Chains.choose(entries, bucketCount, resident) : Optional.empty();
    }

    /** The threads that share each of that many point operations. */
    private int teamFor(long operations) {
        return operations * TeamPrinter.TEAM
                        <= (long) MAX_TURNS_OF_TEAMS * lane.backend().saturation()
                ? TeamPrinter.TEAM
                : 1;
    }

    /** Scratch memory is laid out by whole groups. */
    private long scratchLength(Chains cut) {
        return threadsInWholeGroups(cut, EngineProgram.HEAVY_GROUP) * cut.each() * ChainsProgram.PLANES;
    }

    /** Each rank of msm_chains.cl has groups of its own. */
    private long threadsInWholeGroups(Chains cut, int groupSize) {
        int ofUnit = groupSize * program.groupsPerUnit();
        return (long) Math.ceilDiv(cut.threads(), ofUnit) * ofUnit;
    }

    /** The most points that are left for XYZZ additions. */
    private int listLength() {
        return chains.map(cut -> cut.count() + bucketCount).orElse(entries);
    }

    /** Whole waves of threads, unless there is too little work for one. */
    private int slices() {
        int waves = (int) Math.sqrt((double) listLength() / resident / ENTRIES_OF_A_WAVE);
        return Math.min(
                waves < MIN_WAVES ? evenWave : waves * resident, Math.ceilDiv(listLength(), BucketsProgram.MIN_SLICE));
    }

    /** The shortest runs that the device takes in one wave. */
    private int logRun() {
        int perThread = Math.ceilDiv(bucketCount, evenWave);
        return Math.min(
                Integer.SIZE - Integer.numberOfLeadingZeros(perThread - 1),
                Math.min(MAX_LOG_RUN, Integer.numberOfTrailingZeros(plan.buckets())));
    }
}
