package io.fieldforge.internal.backend.gpu.msm;

import static io.fieldforge.internal.backend.gpu.msm.SortProgram.ITEMS;
import static io.fieldforge.internal.backend.gpu.msm.SortProgram.SLOTS_PER_THREAD;

import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.driver.DeviceInfo;

/**
 * The rounds of msm_sort.cl, and the size of their groups. A round splits each bin by some more bits, and a tile leaves in a run for each part. Short runs
 * waste the memory's bandwidth, so more parts take larger tiles. For 2^24 terms and 2^21 buckets on an H100, two rounds in groups of 1,024 take 3.6 ms, and
 * three in groups of 256 take 4.7.
 *
 * @param bucketBits the bits of a bucket's number within its set
 */
record SortPlan(int bucketBits, int rounds, int groupSize) {
    /** Up to here, the launches of a second round cost more than global counters do. */
    private static final int MAX_ENTRIES_OF_ONE_ROUND = 1 << 21;

    /** With more parts than this for each thread, runs are so short that one more round is quicker. */
    private static final int MAX_PARTS_PER_THREAD = 2;

    /** The local memory that the kernels declare themselves, at most. */
    private static final int FIXED_LOCAL_BYTES = 256;

    private static final int COUNTER_BYTES_PER_THREAD = SLOTS_PER_THREAD * Integer.BYTES;
    private static final int PLACING_BYTES_PER_THREAD = ITEMS * Long.BYTES + COUNTER_BYTES_PER_THREAD;

    static SortPlan of(int entries, int buckets, DeviceInfo device) {
        int allowed = Math.min(device.maxGroupSize(), SortProgram.MAX_GROUP_SIZE);
        int largest = Integer.highestOneBit(
                Math.min(allowed, (device.localBytes() - FIXED_LOCAL_BYTES) / PLACING_BYTES_PER_THREAD));
        int usual = Math.min(EngineProgram.LIGHT_GROUP, largest);
        int bits = Integer.numberOfTrailingZeros(buckets);
        boolean needsRounds = buckets > usual * SLOTS_PER_THREAD && entries > MAX_ENTRIES_OF_ONE_ROUND;
        if (!needsRounds && !ForcedPlan.current().sortsTwice()) {
            return new SortPlan(bits, 1, usual);
        }
        int rounds = Math.max(2, Math.ceilDiv(bits, Integer.numberOfTrailingZeros(largest * MAX_PARTS_PER_THREAD)));
        return new SortPlan(bits, rounds, Math.clamp(1 << Math.ceilDiv(bits, rounds), usual, largest));
    }

    /** The same rounds, for kernels that allow no more threads than these. Keys beyond a smaller group's counters only take longer. */
    SortPlan within(int threads) {
        return new SortPlan(bucketBits, rounds, Math.min(groupSize, Integer.highestOneBit(threads)));
    }

    /** A key's bin is the key shifted right by this, in a round that so many others follow. */
    int shift(int later) {
        return later == 0 ? 0 : Math.max(1, bucketBits * later / rounds);
    }

    /** A tile for each, and a whole number of them for each window. */
    int groups(SortProgram.DigitShape shape) {
        int windows = shape.windows().value();
        return Math.ceilDiv(shape.entries(), ITEMS * groupSize * windows) * windows;
    }

    int countingBytes() {
        return groupSize * COUNTER_BYTES_PER_THREAD;
    }

    int placingBytes() {
        return groupSize * PLACING_BYTES_PER_THREAD;
    }

    /** Beside the sorted list, each earlier round leaves its keys and values. */
    int bytesPerEntry() {
        return Integer.BYTES + Long.BYTES * (rounds - 1);
    }
}
