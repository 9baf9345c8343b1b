package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.backend.cpu.Reads;
import io.fieldforge.internal.backend.cpu.moves.ItemCollector;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;

/**
 * {@link FieldOps#sparseProduct}. Most rows are too short to repay a loop of their own. So one running sum goes through the entries of
 * a whole block of rows, and a row's result is what it added to that.
 */
public final class SparseProduct {
    private final Blocks blocks;
    private final FieldArithmetic f;
    private final Span rowStarts;
    private final Span columns;
    private final Span values;
    private final Span vector;

    public SparseProduct(Field field, Span rowStarts, Span columns, Span values, Span vector) {
        blocks = new Blocks(field, values.length(), 1);
        f = blocks.field;
        this.rowStarts = rowStarts;
        this.columns = columns;
        this.values = values;
        this.vector = vector;
    }

    /** Threads get equal shares of entries and rows together, since a few rows may have most of the entries. */
    public void run(Span out) {
        blocks.inParallel(
                values.length() + out.length(), 1, (from, to) -> run(Elements.of(f, out), rowAt(from), rowAt(to)));
    }

    private void run(Elements out, long from, long to) {
        int rows = (int) Math.min(Loops.blockRows(f), to - from);
        RunningSum sum = new RunningSum();
        Rows sums = f.rows(rows + 1);
        Rows results = f.rows(rows);
        for (long first = from; first < to; first += rows) {
            int count = (int) Math.min(rows, to - first);
            sum.upToEach(HostMemory.longs(rowStarts.slice(first, count + 1L)), sums);
            f.subtract(count, results, sums.from(1), sums);
            out.store(first, count, results);
        }
    }

    /** The first row that has at least so many entries and rows before it. */
    private long rowAt(long work) {
        MemorySegment starts = HostMemory.of(rowStarts);
        long low = 0;
        for (long high = rowStarts.length() - 1; low < high; ) {
            long middle = (low + high) / 2;
            if (Reads.longAt(starts, middle) + middle < work) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** One serves one thread. */
    private final class RunningSum {
        private final ItemCollector chosen = ItemCollector.of(vector.itemBytes(), blocks.capacity);
        private final Rows running = f.rows(chosen.capacity + 1);
        private final Rows terms = blocks.allocate();
        private final Rows factors = blocks.allocate();

        /** Adds the products from the first of some rising positions up to the last, and writes the sum that it has at each. */
        void upToEach(long[] positions, Rows sums) {
            long end = positions[positions.length - 1];
            int known = 0;
            for (long first = positions[0]; known < positions.length; first += chosen.capacity) {
                int count = (int) Math.min(chosen.capacity, end - first);
                multiply(first, count);
                f.add(count, running.from(1), running, running.from(1));
                for (; known < positions.length && positions[known] <= first + count; known++) {
                    sums.set(known, running, (int) (positions[known] - first), f.words());
                }
                running.set(0, running, count, f.words());
            }
        }

        /** Puts the products of some entries behind the sum so far. */
        private void multiply(long first, int count) {
            chosen.take(HostMemory.longs(columns.slice(first, count)), HostMemory.of(vector));
            blocks.packing.load(chosen.held(), 0, count, factors, 0);
            blocks.run(Recipe.MULTIPLY, count, terms, blocks.load(values, first, count, terms), factors);
            blocks.packing.store(chosen.held(), 0, count, terms);
            f.prime().load(chosen.held(), 0, count * f.type().degree(), running.from(1));
        }
    }
}
