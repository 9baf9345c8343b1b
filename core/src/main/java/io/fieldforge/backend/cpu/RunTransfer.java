package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Packing;
import io.fieldforge.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves a tile of one element to a row, in runs of neighbouring addresses. */
final class RunTransfer implements TileTransfer {
    /** Shorter runs are not worth a copy each. A tile that has them is reordered between two arrays instead. */
    private static final int MIN_RUN_BITS = 5;

    private final Packing packing;
    private final RowLengths lengths;
    private final int runLength;
    private final long[] runOffsets;

    /** From the order of the addresses to that of the tile; null if the runs lie in the tile as they are. */
    private final @Nullable BitShuffle toPositions;

    RunTransfer(Packing packing, RowLengths lengths, long[] terms) {
        this.packing = packing;
        this.lengths = lengths;
        int[] asTheyAre = IntStream.range(0, terms.length).toArray();
        int[] byAddress = IntStream.of(asTheyAre)
                .boxed()
                .sorted(Comparator.comparingLong(bit -> terms[bit]))
                .mapToInt(bit -> bit)
                .toArray();
        boolean reorders = runBits(asTheyAre, terms) < Math.min(MIN_RUN_BITS, runBits(byAddress, terms));
        int[] bits = reorders ? byAddress : asTheyAre;
        toPositions = reorders ? new BitShuffle(bits, packing.arithmetic().words()) : null;
        int runBits = Math.min(runBits(bits, terms), lengths.isPadded() ? lengths.logStored() : terms.length);
        runLength = 1 << runBits;
        runOffsets = new long[1 << (terms.length - runBits)];
        for (int run = 1; run < runOffsets.length; run++) {
            runOffsets[run] = runOffsets[run & (run - 1)] + terms[bits[runBits + Integer.numberOfTrailingZeros(run)]];
        }
    }

    @Override
    public void load(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        Rows runs = toPositions == null ? values : spare;
        if (lengths.isPadded()) {
            runs.clear(0, count * runs.step());
        }
        for (int k = 0; k < count; k += runLength) {
            long address = base + runOffsets[k / runLength];
            if (lengths.isStored(address)) {
                packing.load(memory, lengths.inMemory(address), Math.min(runLength, count - k), runs, k);
            }
        }
        if (toPositions != null) {
            toPositions.shuffle(values, spare);
        }
    }

    @Override
    public void store(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        if (toPositions != null) {
            toPositions.unshuffle(spare, values);
        }
        Rows runs = toPositions == null ? values : spare;
        for (int k = 0; k < count; k += runLength) {
            packing.store(memory, base + runOffsets[k / runLength], Math.min(runLength, count - k), runs.from(k));
        }
    }

    /** How many of these bits of a position, from the first on, count through neighbouring addresses. */
    private static int runBits(int[] bits, long[] terms) {
        return (int) IntStream.range(0, bits.length)
                .takeWhile(k -> terms[bits[k]] == 1L << k)
                .count();
    }
}
