package io.fieldforge.internal.backend.cpu.moves;

import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;

/** A {@link Moves.Layout} that is no large transposition. Long runs are copied whole, and other items go through an {@link ItemCollector}. */
final class Rearrangement {
    /** A shorter run is not worth a copy of its own. */
    private static final int MIN_RUN_BYTES = 256;

    /** What repeats is copied from the output itself, while that much of it is in the cache. */
    private static final int REPEATED_BYTES = 16 << 10;

    /** Items that are worth waking a thread for. */
    private static final long GRAIN = 16L * Loops.GRAIN;

    private final MemorySegment target;
    private final MemorySegment source;
    private final int size;
    private final long length;
    private final Moves.Layout layout;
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
        columns = Math.max(1, layout.columns());
        first = Math.clamp(layout.window().firstColumn(), 0, columns);
        end = Math.clamp(layout.window().endColumn(), first, columns);
    }

    void run() {
        boolean hasRuns = layout.steps().columnStep() == 1 && (end - first) * size >= MIN_RUN_BYTES;
        boolean repeats = layout.equals(Moves.Layout.repeating(columns));
        Workers.forRange(length, GRAIN, (from, to) -> {
            ItemCollector items = ItemCollector.of(size, to - from);
            for (long at = from; at < to; ) {
                long rows = at % columns == 0
                        ? Math.min(Math.min(to - at, items.capacity) / columns, evenlySpaced(at / columns))
                        : 0;
                long written = Math.min(at - from, REPEATED_BYTES / size) / columns * columns;
                if (repeats && written > 0) {
                    long count = Math.min(written, to - at);
                    Memory.copy(target, (at - written) * size, target, at * size, count * size);
                    at += count;
                } else if (hasRuns) {
                    at += copyRun(at, to);
                } else if (rows > end - first) {
                    at += collectRows(items, at, (int) rows);
                } else {
                    at += collectWithinRow(items, at, to);
                }
            }
        });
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

    private long collectRows(ItemCollector items, long at, int rows) {
        long rowStep =
                layout.rows() == 1 ? layout.steps().planeStep() : layout.steps().rowStep();
        if (end - first < columns) {
            items.clear();
        }
        for (long column = first; column < end; column++) {
            items.take(
                    rows,
                    (int) column,
                    (int) columns,
                    source,
                    startOfRow(at / columns) + column * layout.steps().columnStep(),
                    rowStep);
        }
        items.flush(target, at, (int) (rows * columns));
        return rows * columns;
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

    /** How many rows from this one on start the same distance apart. */
    private long evenlySpaced(long row) {
        return layout.rows() == 1 ? Long.MAX_VALUE : layout.rows() - row % layout.rows();
    }

    private long startOfRow(long row) {
        return layout.start()
                + row / layout.rows() * layout.steps().planeStep()
                + row % layout.rows() * layout.steps().rowStep();
    }
}
