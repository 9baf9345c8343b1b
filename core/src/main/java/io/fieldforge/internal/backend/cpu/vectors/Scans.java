package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import org.jspecify.annotations.Nullable;

/**
 * {@link FieldOps#scanBlocks}. With many columns, a step takes a whole row in lanes. With few, each value waits for its neighbour. A narrow
 * field then cuts a piece into runs, which go side by side in a {@link Tile}: once for their totals, and again from the values that those
 * carry into each. A wide field is as quick with one product after another.
 */
public final class Scans {
    private static final int BLOCK_SCALE = 4;

    /** The runs side by side. More would hide more latency, but their carries are found one at a time. */
    private static final int RUNS = 32;

    /** A run has at least this many rows. */
    private static final int MIN_RUN_ROWS = 3;

    private final Blocks blocks;
    private final FieldOps.Scan scan;
    private final Field field;
    private final Recipe step;
    private final Span out;
    private final Span a;
    private final @Nullable Span carries;
    private final FieldElement identity;

    /**
     * Some columns of one block, between two positions of the scan.
     *
     * @param total the place of its first column among the totals of all blocks
     */
    private record Strip(long start, long end, int width, long total) {}

    public Scans(Field field, FieldOps.Scan scan, Span out, Span a, @Nullable Span carries) {
        blocks = new Blocks(field, a.length(), BLOCK_SCALE);
        this.field = field;
        this.scan = scan;
        step = scan.operation() == Operation.MULTIPLY_ADD
                ? Recipe.MULTIPLY_ADD
                : ElementWise.recipeOf(scan.operation());
        this.out = out;
        this.a = a;
        this.carries = carries;
        identity = scan.operation().identity(field);
    }

    /** A task takes some columns of one block. */
    public void run(long blockRows) {
        long columns = scan.columns();
        boolean isNarrow = columns * (MIN_RUN_ROWS + 1) * RUNS <= blocks.capacity || columns < RUNS;
        int width = (int) Math.min(columns, blocks.capacity);
        long strips = Math.ceilDiv(columns, width);
        long tasks = Math.ceilDiv(a.length(), blockRows * columns) * strips;
        blocks.inParallel(tasks, blockRows * width, (from, to) -> {
            for (long task = from; task < to; task++) {
                long block = task / strips;
                long column = task % strips * width;
                int own = (int) Math.min(width, columns - column);
                long start = block * blockRows * columns + column;
                long end = Math.min(a.length(), (block + 1) * blockRows * columns);
                Strip strip = new Strip(start, end, own, block * columns + column);
                if (isNarrow) {
                    allColumns(strip);
                } else {
                    byRows(strip);
                }
            }
        });
    }

    /** Columns do not meet, so a row is taken in the order of its memory, whichever way the scan goes. */
    private void byRows(Strip strip) {
        Rows running = blocks.allocate();
        Rows x = blocks.allocate();

        Rows factor = blocks.uniform(scan.factor());
        if (carries != null && strip.total >= scan.columns()) {
            blocks.load(carries, strip.total - scan.columns(), strip.width, running);
        } else {
            blocks.fill(running, 0, strip.width, blocks.uniform(identity));
        }
        for (long j = strip.start; j < strip.end; j += scan.columns()) {
            int count = (int) Math.min(strip.width, strip.end - j);
            if (isBackward() && count < strip.width) {
                // The last row lacks its first columns.
                blocks.packing.copy(count, Line.of(x), new Line(running, strip.width - count, 1));
                blocks.packing.copy(count, Line.of(running), Line.of(x));
            }
            advance(count, running, running, factor, blocks.load(a, place(j, count), count, x));
            if (carries != null) {
                blocks.store(out, place(j, count), count, running);
            }
        }
        if (carries == null) {
            blocks.store(out, strip.total, strip.width, running);
        }
    }

    private void allColumns(Strip strip) {
        Rows running = blocks.field.rows(strip.width);
        if (carries != null && strip.total >= scan.columns()) {
            Elements.of(blocks.field, carries).load(strip.total - scan.columns(), strip.width, running);
        } else {
            running.setAll(strip.width, HostField.of(field).row(identity), running.step());
        }
        singly(inRuns(strip.start, strip.end, running), strip.end, running);
        if (carries == null) {
            Elements.of(blocks.field, out).store(strip.total, strip.width, running);
        }
    }

    /** Takes as many whole tiles as there are, and returns where they end. */
    private long inRuns(long start, long end, Rows values) {
        int columns = (int) scan.columns();
        int runRows = (blocks.capacity / RUNS - columns) / columns;
        // Powers of two are transposed in registers.
        int runLength = Integer.highestOneBit(Math.max(1, runRows)) * columns;
        if (blocks.granule == 1 || runRows < MIN_RUN_ROWS || end - start < (long) RUNS * runLength) {
            return start;
        }
        Tile tile = new Tile(blocks, blocks.capacity / RUNS);
        Rows totals = blocks.allocate();
        Rows factor = blocks.uniform(scan.factor());
        Rows neutral = blocks.uniform(identity);
        Rows leap = HostField.of(field).row(scan.factor().pow(runLength / columns));
        int lead = columns * RUNS;
        int count = RUNS * runLength;
        long j = start;
        for (; j + count <= end; j += count) {
            load(j, count, tile.rows(), totals);
            tile.transposeIn(columns, RUNS, runLength);
            blocks.fill(totals, 0, lead, neutral);
            advance(count, blocks.at(totals, lead), totals, factor, tile.line(columns));
            blocks.pack(tile.line(0), 0, lead, carriesInto(blocks.unpack(totals, count, lead), values, leap));
            if (carries != null) {
                advance(count, tile.line(columns), tile.line(0), factor, tile.line(columns));
                tile.transposeOut(columns, RUNS, runLength);
                store(j, count, tile.rows(), totals);
            }
        }
        return j;
    }

    /** From the total of each run, a column after another, to the value before each. The running values move past the runs. */
    private Rows carriesInto(Rows totals, Rows values, Rows leap) {
        int columns = (int) scan.columns();
        Rows before = blocks.field.rows(columns * RUNS + 1);
        for (int column = 0; column < columns; column++) {
            Rows own = before.from(column * RUNS);
            own.set(0, values, column, values.step());
            advanceSingly(RUNS, own.from(1), own, leap, totals.from(column * RUNS));
            values.set(column, own, RUNS, values.step());
        }
        return before;
    }

    private void singly(long start, long end, Rows values) {
        int columns = (int) scan.columns();
        int chunk = Math.toIntExact(
                Math.min(end - start, (long) Math.ceilDiv(Loops.blockRows(blocks.field), columns) * columns));
        int words = values.step();
        Rows running = blocks.field.rows(columns + chunk);
        Rows x = blocks.field.rows(chunk);
        running.setAll(columns, values, words);
        for (long j = start; j < end; j += chunk) {
            int count = (int) Math.min(chunk, end - j);
            Elements.of(blocks.field, a).load(place(j, count), count, x);
            Rows inOrder = isBackward() ? x.reversed(count) : x;
            advanceSingly(
                    count, running.from(columns), running, HostField.of(field).row(scan.factor()), inOrder);
            if (carries != null) {
                inOrder.setAll(count, running.from(columns), words);
                Elements.of(blocks.field, out).store(place(j, count), count, x);
            }
            running.set(0, running, count, columns * words);
        }
        values.setAll(columns, running, words);
    }

    private void advance(int count, Rows after, Rows before, Rows factor, Rows x) {
        blocks.run(step, count, after, before, step.equals(Recipe.MULTIPLY_ADD) ? factor : x, x);
    }

    private void advanceSingly(int count, Rows after, Rows before, Rows factor, Rows x) {
        blocks.field.routine(step).run(count, after, before, step.equals(Recipe.MULTIPLY_ADD) ? factor : x, x);
    }

    /** Brings elements in the order of the scan. */
    private void load(long j, int count, Rows block, Rows spare) {
        blocks.load(a, place(j, count), count, isBackward() ? spare : block);
        if (isBackward()) {
            blocks.packing.copy(count, Line.of(block), new Line(spare, count - 1, -1));
        }
    }

    private void store(long j, int count, Rows block, Rows spare) {
        if (isBackward()) {
            blocks.packing.copy(count, Line.of(spare), new Line(block, count - 1, -1));
        }
        blocks.store(out, place(j, count), count, isBackward() ? spare : block);
    }

    private long place(long j, int count) {
        return isBackward() ? a.length() - j - count : j;
    }

    private boolean isBackward() {
        return scan.direction() == FieldOps.Direction.BACKWARD;
    }
}
