package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Packing;
import io.fieldforge.arithmetic.Pairs;
import io.fieldforge.routine.Rows;
import java.lang.foreign.MemorySegment;

/** Copies the tiles of an NTT's pass from memory, or to it. Thread-safe. */
sealed interface TileTransfer permits RunTransfer, PairTransfer {
    /** Rows of 2^logSize elements, of which the memory has the first 2^logStored. The others are zero. */
    record RowLengths(int logSize, int logStored) {
        boolean isPadded() {
            return logStored < logSize;
        }

        boolean isStored(long address) {
            return (address & ((1L << logSize) - 1)) >> logStored == 0;
        }

        /** How many elements of the memory come before an address that is stored, or that starts a row. */
        long inMemory(long address) {
            return (address >> logSize << logStored) + (address & ((1L << logSize) - 1));
        }
    }

    /** For tiles where each bit of a position adds one of the terms to the address. */
    static TileTransfer of(Packing packing, RowLengths lengths, long[] terms) {
        return packing instanceof Pairs pairs
                ? new PairTransfer(pairs, lengths, terms)
                : new RunTransfer(packing, lengths, terms);
    }

    /** Takes the first {@code count} elements, by address, of the tile that starts at {@code base}. */
    void load(MemorySegment memory, long base, int count, Rows values, Rows spare);

    /** Undoes {@link #load}, for a batch without padding. */
    void store(MemorySegment memory, long base, int count, Rows values, Rows spare);
}
