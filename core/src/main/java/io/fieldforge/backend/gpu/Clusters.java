package io.fieldforge.backend.gpu;

/**
 * How far batched affine addition shortens an MSM's list of entries: see msm_pairs.cl.
 *
 * @param levels a cluster has 2^levels entries; 0 leaves the list as it is
 * @param batch the most clusters of a thread that share their inversions
 */
record Clusters(int levels, int batch) {
    /** Padding then takes under a sixteenth of the list. */
    private static final int MIN_CLUSTERS_PER_BUCKET = 8;

    /** An inversion costs what fifteen affine additions save. */
    private static final int MIN_CLUSTERS_PER_THREAD = 24;

    private static final int MAX_LEVELS = 4;
    private static final int MAX_PAIRS = 512;

    static Clusters choose(int entries, int buckets, int threads) {
        int longest =
                Math.min(entries / buckets / MIN_CLUSTERS_PER_BUCKET, entries / threads / MIN_CLUSTERS_PER_THREAD);
        int levels = Math.clamp(Integer.SIZE - 1 - Integer.numberOfLeadingZeros(longest), 0, MAX_LEVELS);
        return withLevels(levels, entries, buckets, threads);
    }

    static Clusters withLevels(int levels, int entries, int buckets, int threads) {
        int perThread = Math.ceilDiv(new Clusters(levels, 0).padded(entries, buckets) >> levels, threads);
        return new Clusters(levels, Math.min(perThread, (2 * MAX_PAIRS) >> levels));
    }

    /** The longest that the list can be. */
    int padded(int entries, int buckets) {
        return entries + buckets * ((1 << levels) - 1);
    }

    /** The coordinates that a thread keeps: three for each pair of the first level. */
    long scratch() {
        return levels == 0 ? 0 : (3L * batch) << (levels - 1);
    }
}
