package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Packing;
import io.fieldforge.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies the tiles of an NTT's pass from memory, or to it, in runs of neighbouring addresses. Thread-safe. */
final class TileTransfer {
    /** Shorter runs are not worth a copy each. A tile that has them is reordered between two arrays instead. */
    private static final int MIN_RUN_BITS = 5;

    private final Packing packing;
    private final RowLengths lengths;
    private final LongUnaryOperator addressOf;
    private final int runLength;
    private final long[] runOffsets;

    /** From the order of the addresses to that of the tile; null if the runs lie in the tile as they are. */
    private final @Nullable BitShuffle toPositions;

    /** Rows of 2^logSize elements, of which the memory has the first 2^logStored. The others are zero. */
    record RowLengths(int logSize, int logStored) {}

    /**
     * Plans the runs.
     *
     * @param addressOf gives the address of a tile's first element from its index
     * @param terms what each bit of a position in the tile adds to that address
     */
    TileTransfer(Packing packing, RowLengths lengths, LongUnaryOperator addressOf, long[] terms) {
        this.packing = packing;
        this.lengths = lengths;
        this.addressOf = addressOf;
        int[] asTheyAre = IntStream.range(0, terms.length).toArray();
        int[] byAddress = IntStream.of(asTheyAre)
                .boxed()
                .sorted(Comparator.comparingLong(bit -> terms[bit]))
                .mapToInt(bit -> bit)
                .toArray();
        boolean reorders = runBits(asTheyAre, terms) < Math.min(MIN_RUN_BITS, runBits(byAddress, terms));
        int[] bits = reorders ? byAddress : asTheyAre;
        toPositions = reorders ? new BitShuffle(bits, packing) : null;
        int runBits = Math.min(runBits(bits, terms), isPadded() ? lengths.logStored : terms.length);
        runLength = 1 << runBits;
        runOffsets = new long[1 << (terms.length - runBits)];
        for (int run = 1; run < runOffsets.length; run++) {
            runOffsets[run] = runOffsets[run & (run - 1)] + terms[bits[runBits + Integer.numberOfTrailingZeros(run)]];
        }
    }

    /** Takes the tile's first {@code count} elements, by address. */
    void load(MemorySegment memory, long origin, int count, Rows values, Rows spare) {
        Rows runs = toPositions == null ? values : spare;
        if (isPadded()) {
            runs.clear(0, packing.rowsFor(count) * runs.step());
        }
        long base = addressOf.applyAsLong(origin);
        for (int k = 0; k < count; k += runLength) {
            long address = base + runOffsets[k / runLength];
            long row = address >> lengths.logSize;
            long column = address - (row << lengths.logSize);
            if (column >> lengths.logStored == 0) {
                packing.load(memory, (row << lengths.logStored) + column, Math.min(runLength, count - k), runs, k);
            }
        }
        if (toPositions != null) {
            toPositions.shuffle(values, spare);
        }
    }

    /** Undoes {@link #load}, for a batch without padding. */
    void store(MemorySegment memory, long origin, int count, Rows values, Rows spare) {
        if (toPositions != null) {
            toPositions.unshuffle(spare, values);
        }
        Rows runs = toPositions == null ? values : spare;
        long base = addressOf.applyAsLong(origin);
        for (int k = 0; k < count; k += runLength) {
            packing.store(
                    memory,
                    base + runOffsets[k / runLength],
                    Math.min(runLength, count - k),
                    runs.from(packing.rowsFor(k)));
        }
    }

    private boolean isPadded() {
        return lengths.logStored < lengths.logSize;
    }

    /** How many of these bits of a position, from the first on, count through neighbouring addresses. */
    private static int runBits(int[] bits, long[] terms) {
        return (int) IntStream.range(0, bits.length)
                .takeWhile(k -> terms[bits[k]] == 1L << k)
                .count();
    }
}
