package io.fieldforge.internal.backend.cpu.msm;

import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How threads share an MSM. A task fills some bucket sets, of one row or of several, from one cut of the terms, and sums them up.
 *
 * @param time that of the busiest thread, in additions
 */
public record MsmSchedule(MsmPlan plan, int cuts, int setsPerTask, double time) {
    /** Two batched affine additions and the moves between them, less the addition that a bucket's first point saves. */
    public static final double BUCKET_COST = 1.6;

    /** Sets that are summed up together share their inversions, and this many buckets still fit in the cache. */
    static final int BUCKETS_PER_TASK = 1 << 14;

    private static final int TASKS_PER_THREAD = 4;

    /** With fewer additions, a task's batches would be too small to hide their inversions. */
    private static final int MIN_ADDITIONS_PER_TASK = 4 * AffineSums.MAX_BATCH;

    /** The quickest way to run one of the plans. Of each row's terms, {@code longTerms} reach past the lowest windows. */
    static MsmSchedule choose(Stream<MsmPlan> plans, MsmJob job, long longTerms, int threads) {
        return plans.flatMap(plan -> IntStream.rangeClosed(1, mostCuts(plan, job, threads))
                        .mapToObj(cuts -> of(plan, cuts, job, longTerms, threads)))
                .min(Comparator.comparingDouble(MsmSchedule::time))
                .orElseThrow();
    }

    private static int mostCuts(MsmPlan plan, MsmJob job, int threads) {
        return Math.clamp(Math.min(job.terms(), job.terms() * plan.copies() / MIN_ADDITIONS_PER_TASK), 1, threads);
    }

    private static MsmSchedule of(MsmPlan plan, int cuts, MsmJob job, long longTerms, int threads) {
        int sets = Math.toIntExact(job.rows() * plan.bucketSets());
        long fewest = Math.max(
                Math.ceilDiv(sets, threads > 1 ? TASKS_PER_THREAD * threads : 1),
                Math.ceilDiv(MIN_ADDITIONS_PER_TASK, job.terms() * plan.copies()));
        int setsPerTask = Math.clamp(Math.min(fewest, BUCKETS_PER_TASK / plan.buckets()), 1, sets);
        double usualSet = (double) longTerms * plan.windows() / plan.bucketSets() / cuts + BUCKET_COST * plan.buckets();
        double lowestSet = usualSet + (double) (job.terms() - longTerms) / cuts;
        double doublings = (double) job.rows() * (plan.bucketSets() - 1) * plan.windowBits() * cuts;
        long turns = Math.ceilDiv((long) sets * cuts, threads);
        return new MsmSchedule(plan, cuts, setsPerTask, lowestSet + (double) (turns - 1) * usualSet + doublings);
    }
}
