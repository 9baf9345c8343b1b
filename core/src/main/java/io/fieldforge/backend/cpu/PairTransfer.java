package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Pairs;
import io.fieldforge.routine.Rows;
import io.fieldforge.x86.ItemShuffle;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Moves a tile of 32-bit elements in one shuffle. A tile that reaches past the batch has no gaps, and goes through the spare one. */
final class PairTransfer implements TileTransfer {
    private final Pairs pairs;
    private final RowLengths lengths;
    private final int size;
    private final ItemShuffle loading;
    private final ItemShuffle storing;

    PairTransfer(Pairs pairs, RowLengths lengths, long[] terms) {
        this.pairs = pairs;
        this.lengths = lengths;
        size = 1 << terms.length;
        List<ItemShuffle.Bit> bits = IntStream.range(0, terms.length)
                .filter(k -> lengths.isStored(terms[k]))
                .mapToObj(k -> new ItemShuffle.Bit(1 << k, lengths.inMemory(terms[k])))
                .toList();
        loading = new ItemShuffle(bits);
        storing = new ItemShuffle(bits.stream().map(ItemShuffle.Bit::reversed).toList());
    }

    @Override
    public void load(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        if (lengths.isPadded()) {
            values.clear(0, pairs.rowsFor(size));
        }
        if (count < size) {
            pairs.load(memory, lengths.inMemory(base), (int) lengths.inMemory(count), spare, 0);
            loading.copy(Pairs.memoryOf(values), 0, Pairs.memoryOf(spare), 0);
        } else if (lengths.isStored(base)) {
            loading.copy(Pairs.memoryOf(values), 0, memory, lengths.inMemory(base));
        }
    }

    @Override
    public void store(MemorySegment memory, long base, int count, Rows values, Rows spare) {
        if (count < size) {
            storing.copy(Pairs.memoryOf(spare), 0, Pairs.memoryOf(values), 0);
            pairs.store(memory, base, count, spare);
        } else {
            storing.copy(memory, base, Pairs.memoryOf(values), 0);
        }
    }
}
