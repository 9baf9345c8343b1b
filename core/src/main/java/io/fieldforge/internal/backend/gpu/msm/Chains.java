package io.fieldforge.internal.backend.gpu.msm;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How batched affine addition cuts an MSM's list of entries: see msm_chains.cl.
 *
 * @param each the chains of an average thread, which share their inversions
 */
record Chains(int threads, int each) {
    // Costs are in products of the field, as measured on an H100 with 381 bits.
    private static final double AFFINE_ADDITION = 7.5;
    private static final double XYZZ_ADDITION = 11;
    private static final double START_OF_CHAIN = 3;
    private static final double INVERSION = 55;
    private static final double LAUNCHES = 30;

    /** A thread has more chains than this only if they stay long. Then their memory is under three times the input, from 2^22 terms up. */
    private static final int MAX_SHORT_CHAINS = 74;

    private static final int LONG_CHAIN = 17;

    /** The cheapest cut, unless XYZZ additions alone are cheaper. */
    static Optional<Chains> choose(int entries, int buckets, int threads) {
        return IntStream.rangeClosed(1, Math.max(MAX_SHORT_CHAINS, entries / threads / LONG_CHAIN))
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
        double ofThread = (length(entries) - 1) * (AFFINE_ADDITION * each + INVERSION)
                + (START_OF_CHAIN + XYZZ_ADDITION) * each
                + LAUNCHES;
        return threads * ofThread + XYZZ_ADDITION * buckets;
    }
}
