package io.fieldforge.backend.gpu;

import io.fieldforge.backend.gpu.program.ChainsProgram;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How batched affine addition cuts an MSM's list of entries: see msm_chains.cl.
 *
 * @param each the chains of one thread, which share their inversions
 */
record Chains(int threads, int each) {
    // Costs are in field products.
    private static final double AFFINE_ADDITION = Knob.of("affine", 70) / 10.0;
    private static final double XYZZ_ADDITION = 10.3;
    private static final double INVERSION = Knob.of("inversion", 28);

    /** More would save under 3% of the time, and their memory would outgrow the input of 2^22 terms threefold. */
    private static final int MAX_EACH = Knob.of("each", 74);

    /** The cheapest cut, unless XYZZ additions alone are cheaper. */
    static Optional<Chains> choose(int entries, int buckets, int threads) {
        return IntStream.rangeClosed(1, MAX_EACH)
                .mapToObj(each -> new Chains(threads, each))
                .min(Comparator.comparingDouble(chains -> chains.cost(entries, buckets)))
                .filter(chains -> chains.cost(entries, buckets) < XYZZ_ADDITION * entries);
    }

    static Chains withLength(int length, int entries, int threads) {
        return new Chains(threads, Math.ceilDiv(entries, length * threads));
    }

    int count() {
        return threads * each;
    }

    int length(int entries) {
        return Math.max(Math.ceilDiv(entries, count()), ChainsProgram.MIN_LENGTH);
    }

    private double cost(int entries, int buckets) {
        double rounds = (double) threads * (length(entries) - 1);
        return rounds * (AFFINE_ADDITION * each + INVERSION) + XYZZ_ADDITION * (count() + buckets);
    }
}
