package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.cpu.moves.ItemCollector;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;

/**
 * {@link FieldOps#sparseProduct}. Most rows are too short to repay a loop of their own. So one running sum goes through the entries of
 * a whole block of rows, and a row's result is what it added to that.
 */
record SparseProduct(FieldArithmetic f, Span rowStarts, Span columns, Elements values, Span vector) {
    /** Threads get equal shares of entries and rows together, since a few rows may have most of the entries. */
    void run(Elements out) {
        Workers.forRange(
                values.length() + out.length(), Loops.grain(f, 1), (from, to) -> run(out, rowAt(from), rowAt(to)));
    }

    private void run(Elements out, long from, long to) {
        int rows = (int) Math.min(Loops.blockRows(f), to - from);
        RunningSum sum = new RunningSum((int) Math.min(Loops.blockRows(f), values.length()));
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
        private final ItemCollector chosen;
        private final Rows running;
        private final Rows terms;
        private final Rows factors;

        RunningSum(int mostAtOnce) {
            chosen = ItemCollector.of(vector.itemBytes(), mostAtOnce);
            running = f.rows(chosen.capacity + 1);
            terms = f.rows(chosen.capacity);
            factors = f.rows(chosen.capacity);
        }

        /** Adds the products from the first of some rising positions up to the last, and writes the sum that it has at each. */
        void upToEach(long[] positions, Rows sums) {
            long end = positions[positions.length - 1];
            int known = 0;
            for (long first = positions[0]; known < positions.length; first += chosen.capacity) {
                int count = (int) Math.min(chosen.capacity, end - first);
                chosen.take(HostMemory.longs(columns.slice(first, count)), HostMemory.of(vector));
                f.prime().load(chosen.held(), 0, count * f.type().degree(), factors);
                f.multiply(count, terms, values.load(first, count, terms), factors);
                f.add(count, running.from(1), running, terms);
                for (; known < positions.length && positions[known] <= first + count; known++) {
                    sums.set(known, running, (int) (positions[known] - first), f.words());
                }
                running.set(0, running, count, f.words());
            }
        }
    }
}
