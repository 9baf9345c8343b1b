package io.fieldforge.internal.backend;

/**
 * The generator behind seeded random vectors, which convert.cl repeats. Element i starts from the state mix(mix(seed) +
 * i), draws SplitMix64 words (Steele, Lea and Flood), lowest first, drops the bits above the modulus's length, and
 * draws again until the value is under the modulus. It is not for secrets.
 */
public final class SeededWords {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    public SeededWords(long seed, long index) {
        state = mix(mix(seed) + index);
    }

    /** The first word of each element from that index on, in a loop that HotSpot vectorises. */
    public static void firstWords(long seed, long index, int count, long[] words) {
        long start = mix(seed) + index;
        for (int i = 0; i < count; i++) {
            words[i] = start + i;
        }
        for (int i = 0; i < count; i++) {
            words[i] = mix(mix(words[i]) + GOLDEN_GAMMA);
        }
    }

    public long next() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    private static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
