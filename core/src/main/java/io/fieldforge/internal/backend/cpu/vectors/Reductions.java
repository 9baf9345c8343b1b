package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/** {@link FieldOps#reduceParts}. A part is a run of its row. */
public final class Reductions {
    private static final int BLOCK_SCALE = 4;
    /** The rows that fill a square of a transposition in registers. */
    private static final int MIN_ROWS = 8;

    private final Blocks blocks;
    private final Operation operation;
    private final Recipe joining;
    private final Rows neutral;
    private final Span a;
    private final Span b;

    public Reductions(Field field, Operation operation, Span a, Span b) {
        blocks = new Blocks(field, a.length(), BLOCK_SCALE);
        this.operation = operation;
        joining = ElementWise.recipeOf(operation);
        neutral = blocks.uniform(operation.identity(field));
        this.a = a;
        this.b = b;
    }

    public void run(Span out, long rowLength, long parts) {
        long share = Math.ceilDiv(rowLength, parts);
        long leastRows = blocks.granule == 1 ? 1 : Math.max(MIN_ROWS, blocks.granule);
        if (parts == 1 && out.length() > 1 && rowLength > 0 && rowLength <= blocks.capacity / leastRows) {
            blocks.inParallel(out.length(), share, (from, to) -> shortRows(out, from, to, (int) rowLength));
            return;
        }
        blocks.inParallel(out.length(), share, (from, to) -> {
            Rows totals = blocks.allocate();
            Rows x = blocks.allocate();
            Rows y = blocks.allocate();
            for (long part = from; part < to; part++) {
                long start = part % parts * share;
                Rows total =
                        run(part / parts * rowLength + start, Math.clamp(rowLength - start, 0, share), totals, x, y);
                Elements.of(blocks.field, out).store(part, 1, total);
            }
        });
    }

    private void shortRows(Span out, long from, long to, int rowLength) {
        Tile tile = new Tile(blocks, rowLength);
        Rows y = blocks.allocate();
        for (long first = from; first < to; first += tile.height) {
            int count = (int) Math.min(tile.height, to - first);
            terms(first * rowLength, count * rowLength, tile.rows(), y);
            blocks.store(
                    out,
                    first,
                    count,
                    blocks.granule == 1
                            ? foldInPlace(tile.rows(), count, rowLength, y)
                            : foldLines(tile, count, rowLength));
        }
    }

    /** By halving, so that no line waits for the one before. */
    private Rows foldLines(Tile tile, int count, int rowLength) {
        tile.transposeIn(0, count, rowLength);
        for (int left = rowLength; left > 1; left -= left / 2) {
            blocks.run(joining, left / 2 * tile.height, tile.line(0), tile.line(0), tile.line(left - left / 2));
        }
        return tile.line(0);
    }

    /** With no lanes to fill, or lanes that gather anyway, the rows can stay as they lie. They go singly or together, whichever takes fewer calls. */
    private Rows foldInPlace(Rows rows, int count, int rowLength, Rows totals) {
        Rows firsts = rows.every(rowLength);
        int halvings = Integer.numberOfTrailingZeros(Integer.highestOneBit(rowLength));
        if (count * halvings < rowLength) {
            for (int row = 0; row < count; row++) {
                blocks.field.fold(joining, rowLength, rows.from(row * rowLength));
            }
        } else {
            for (int k = 1; k < rowLength; k++) {
                blocks.run(joining, count, firsts, firsts, rows.from(k).every(rowLength));
            }
        }
        totals.setAll(count, firsts, totals.step());
        return totals;
    }

    /** Each place of a block keeps a total of its own. Those are then joined by halving, and the last few singly. */
    private Rows run(long start, long length, Rows totals, Rows x, Rows y) {
        int width = Math.clamp(Long.highestOneBit(2 * length - 1), blocks.granule, blocks.capacity);
        for (long done = 0; done == 0 || done < length; done += width) {
            int count = (int) Math.min(width, length - done);
            if (done > 0 && count == width && accumulatesInPlace(start + done, width, totals)) {
                continue;
            }
            Rows terms = terms(start + done, count, done == 0 ? totals : x, y);
            blocks.fill(terms, count, width, neutral);
            blocks.run(joining, done == 0 ? 0 : width, totals, totals, terms);
        }
        for (; width > blocks.granule; width /= 2) {
            blocks.run(joining, width / 2, totals, totals, blocks.at(totals, width / 2));
        }
        Rows last = blocks.unpack(totals, 0, width);
        blocks.field.fold(joining, width, last);
        return last;
    }

    /** The count is a power of two, so machine code takes all of it or none. */
    private boolean accumulatesInPlace(long first, int count, Rows totals) {
        Source running = new Source.Block(totals);
        Source x = new Source.Vector(a);
        return operation == Operation.MULTIPLY_ADD
                ? blocks.runInPlace(
                                Recipe.MULTIPLY_ADD,
                                first,
                                first + count,
                                List.of(running, x, new Source.Vector(b), running))
                        > 0
                : blocks.runInPlace(joining, first, first + count, List.of(running, running, x)) > 0;
    }

    private Rows terms(long first, int count, Rows x, Rows y) {
        blocks.load(a, count == 0 ? 0 : first, count, x);
        if (operation == Operation.MULTIPLY_ADD) {
            blocks.run(Recipe.MULTIPLY, count, x, x, blocks.load(b, count == 0 ? 0 : first, count, y));
        }
        return x;
    }
}
