package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Copies the tiles of an NTT's pass from memory, or to it, each by one {@link Shuffle}. Thread-safe. */
final class TileTransfer {
    private final Packing packing;
    private final RowLengths lengths;
    private final int size;
    private final int itemBytes;

    /** Whether a block gives each coefficient of a narrow field a whole word, where the memory gives it half of one. */
    private final boolean widens;

    private final Shuffle shuffle;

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

    /** Bit k of a position in the tile adds {@code steps[k]} to the address. */
    private TileTransfer(
            Packing packing, int itemBytes, RowLengths lengths, long[] steps, UnaryOperator<Shuffle.Axis> direction) {
        this.packing = packing;
        this.lengths = lengths;
        this.itemBytes = itemBytes;
        size = 1 << steps.length;
        widens = itemBytes * packing.perRow() < packing.arithmetic().words() * Long.BYTES;
        shuffle = Shuffle.of(
                itemBytes,
                IntStream.range(0, steps.length)
                        .filter(k -> lengths.isStored(steps[k]))
                        .mapToObj(k -> direction.apply(new Shuffle.Axis(2, 1 << k, lengths.inMemory(steps[k]))))
                        .toList());
    }

    static TileTransfer loading(Packing packing, int itemBytes, RowLengths lengths, long[] steps) {
        return new TileTransfer(packing, itemBytes, lengths, steps, UnaryOperator.identity());
    }

    static TileTransfer storing(Packing packing, int itemBytes, int logSize, long[] steps) {
        return new TileTransfer(packing, itemBytes, new RowLengths(logSize, logSize), steps, Shuffle.Axis::reversed);
    }

    /** Takes the first {@code count} elements, by address, of the tile that starts at {@code base}. */
    void load(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        Rows shuffled = widens ? spare : values;
        if (lengths.isPadded()) {
            shuffled.clear(0, packing.rowsFor(size) * shuffled.step());
        }
        if (count < size) {
            // A tile that reaches past the batch has no gaps, and the shuffle takes it from a copy that is long enough.
            MemorySegment copy = Packing.memoryOf(widens ? values : spare);
            Memory.copy(memory, lengths.inMemory(base) * itemBytes, copy, 0, lengths.inMemory(count) * itemBytes);
            shuffle.copy(Packing.memoryOf(shuffled), 0, copy, 0);
        } else if (lengths.isStored(base)) {
            shuffle.copy(Packing.memoryOf(shuffled), 0, memory, lengths.inMemory(base));
        }
        if (widens) {
            packing.load(Packing.memoryOf(spare), 0, size, values, 0);
        }
    }

    /** Undoes {@link #load}. It may spoil the values. */
    void store(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        MemorySegment tile = Packing.memoryOf(widens ? spare : values);
        if (widens) {
            packing.store(tile, 0, size, values);
        }
        if (count < size) {
            MemorySegment copy = Packing.memoryOf(widens ? values : spare);
            shuffle.copy(copy, 0, tile, 0);
            Memory.copy(copy, 0, memory, base * itemBytes, (long) count * itemBytes);
        } else {
            shuffle.copy(memory, base, tile, 0);
        }
    }
}
