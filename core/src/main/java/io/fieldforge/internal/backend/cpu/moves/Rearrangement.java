package io.fieldforge.internal.backend.cpu.moves;

import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.target.Selection;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;

/**
 * A {@link Moves.Layout} that is no large transposition. Long runs are copied whole. Other items go through a {@link Selection} where there is one,
 * and else through an {@link ItemCollector}.
 */
final class Rearrangement {
    /** A shorter run is not worth a copy of its own. */
    private static final int MIN_RUN_BYTES = 256;

    /** What repeats is copied from the output itself, while that much of it is in the cache. */
    private static final int REPEATED_BYTES = 16 << 10;

    /** A selection's block has at most this many bytes, so that its table stays in the first-level cache. */
    private static final int MAX_BLOCK_BYTES = 1 << 10;

    /** Fewer blocks do not repay the planning of a selection. */
    private static final int MIN_SELECTED_BLOCKS = 1 << 9;

    /** Items that are worth waking a thread for. */
    private static final long GRAIN = 16L * Loops.GRAIN;

    private final MemorySegment target;
    private final MemorySegment source;
    private final int size;
    private final long length;
    private final Moves.Layout layout;
    private final long height;
    private final long columns;

    /** The columns that are read. */
    private final long first;

    private final long end;

    Rearrangement(Span out, Span in, Moves.Layout layout) {
        target = HostMemory.of(out);
        source = HostMemory.of(in);
        size = out.itemBytes();
        length = out.length();
        this.layout = layout;
        height = Math.max(1, layout.rows());
        columns = Math.max(1, layout.columns());
        first = Math.clamp(layout.window().firstColumn(), 0, columns);
        end = Math.clamp(layout.window().endColumn(), first, columns);
    }

    void run() {
        boolean hasRuns = layout.steps().columnStep() == 1 && (end - first) * size >= MIN_RUN_BYTES;
        boolean repeats = layout.equals(Moves.Layout.repeating(columns));
        Optional<Selection> selection = hasRuns || repeats ? Optional.empty() : planSelection();
        Workers.forRange(length, GRAIN, (from, to) -> {
            ItemCollector items = ItemCollector.of(size, to - from);
            for (long at = from; at < to; ) {
                long selected = selection.isPresent() ? select(selection.get(), at, to) : 0;
                long fitting = at % columns == 0 ? Math.min(to - at, items.capacity) / columns : 0;
                long rowOfPlane = at / columns % height;
                long rows = Math.min(fitting, height - rowOfPlane);
                long planes = rowOfPlane == 0 ? fitting / height : 0;
                long written = Math.min(at - from, REPEATED_BYTES / size) / columns * columns;
                if (selected > 0) {
                    at += selected;
                } else if (repeats && written > 0) {
                    long count = Math.min(written, to - at);
                    Memory.copy(target, (at - written) * size, target, at * size, count * size);
                    at += count;
                } else if (hasRuns) {
                    at += copyRun(at, to);
                } else if (planes > height * (end - first)) {
                    at += collectBlocks(
                            items,
                            at,
                            (int) planes,
                            (int) height,
                            layout.steps().planeStep());
                } else if (rows > end - first) {
                    at += collectBlocks(items, at, (int) rows, 1, layout.steps().rowStep());
                } else {
                    at += collectWithinRow(items, at, to);
                }
            }
        });
    }

    /** A selection's block is a whole plane, or else a row, or else one item: the most that is short enough. */
    private long blockLength() {
        long most = MAX_BLOCK_BYTES / size;
        return columns > most ? 1 : height > most / columns ? columns : height * columns;
    }

    private Optional<Selection> planSelection() {
        long block = blockLength();
        if (first == end || length / block < MIN_SELECTED_BLOCKS) {
            return Optional.empty();
        }
        Moves.Layout.Steps steps = layout.steps();
        if (block < columns) {
            return Selection.of(size, new long[1], steps.columnStep());
        }
        long[] places = new long[(int) block];
        Arrays.setAll(
                places,
                i -> i % columns < first || i % columns >= end
                        ? Selection.NOWHERE
                        : i / columns * steps.rowStep() + i % columns * steps.columnStep());
        return Selection.of(size, places, block == height * columns ? steps.planeStep() : steps.rowStep());
    }

    /** Takes blocks for as long as they lie equally far apart, and returns the items that it wrote. */
    private long select(Selection selection, long at, long to) {
        long block = blockLength();
        long column = at % columns;
        long available = to - at;
        if (block < columns) {
            available = column < first ? 0 : Math.min(available, end - column);
        } else if (block < height * columns) {
            available = Math.min(available, height * columns - at % (height * columns));
        }
        if (at % block != 0 || available < block) {
            return 0;
        }
        long from = startOfRow(at / columns) + column * layout.steps().columnStep();
        return block * selection.copy(target, at, source, from, available / block);
    }

    /** The rest of a row is zeros, a run of the input, and zeros again. */
    private long copyRun(long at, long to) {
        long column = at % columns;
        long count = Math.min(columns - column, to - at);
        long low = Math.clamp(first - column, 0, count);
        long high = Math.clamp(end - column, low, count);
        Memory.zero(target, at * size, low * size);
        if (low < high) {
            Memory.copy(
                    source,
                    (startOfRow(at / columns) + column + low) * size,
                    target,
                    (at + low) * size,
                    (high - low) * size);
        }
        Memory.zero(target, (at + high) * size, (count - high) * size);
        return count;
    }

    /** Takes one place of all blocks at a time. A block is so many rows, and the blocks start a step apart in the input. */
    private long collectBlocks(ItemCollector items, long at, int blocks, int rows, long step) {
        int blockLength = (int) (rows * columns);
        if (end - first < columns) {
            items.clear();
        }
        for (int row = 0; row < rows; row++) {
            long start = startOfRow(at / columns + row);
            for (long column = first; column < end; column++) {
                int place = (int) (row * columns + column);
                items.take(
                        blocks,
                        place,
                        blockLength,
                        source,
                        start + column * layout.steps().columnStep(),
                        step);
            }
        }
        items.flush(target, at, blocks * blockLength);
        return (long) blocks * blockLength;
    }

    private long collectWithinRow(ItemCollector items, long at, long to) {
        long column = at % columns;
        int count = (int) Math.min(items.capacity, Math.min(columns - column, to - at));
        int low = Math.clamp(first - column, 0, count);
        int high = Math.clamp(end - column, low, count);
        long step = layout.steps().columnStep();
        items.take(high - low, 0, 1, source, startOfRow(at / columns) + (column + low) * step, step);
        Memory.zero(target, at * size, (long) low * size);
        items.flush(target, at + low, high - low);
        Memory.zero(target, (at + high) * size, (long) (count - high) * size);
        return count;
    }

    private long startOfRow(long row) {
        return layout.start()
                + row / layout.rows() * layout.steps().planeStep()
                + row % layout.rows() * layout.steps().rowStep();
    }
}
