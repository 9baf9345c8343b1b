package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.cpu.moves.ItemCollector;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;

/**
 * {@link FieldOps#sparseProduct}. Most rows are too short to repay a loop of their own. So one running sum goes through the entries of
 * a whole block of rows, and a row's result is what it added to that.
 */
record SparseProduct(FieldArithmetic f, Span rowStarts, Span columns, Elements values, Span vector) {
    void run(Elements out) {
        Loops.inBlocks(f, out.length(), (first, count, results, _) -> {
            Rows before = sumsBefore(HostMemory.longs(rowStarts.slice(first, count + 1L)));
            f.subtract(count, results, before.from(1), before);
            out.store(first, count, results);
        });
    }

    /** For each of some rising positions, the sum of the products from the first position up to it. */
    private Rows sumsBefore(long[] positions) {
        long end = positions[positions.length - 1];
        ItemCollector chosen = ItemCollector.of(vector.itemBytes(), Math.min(end - positions[0], Loops.blockRows(f)));
        int capacity = chosen.capacity;
        Rows sums = f.rows(positions.length);
        Rows running = f.rows(capacity + 1);
        Rows terms = f.rows(capacity);
        Rows factors = f.rows(capacity);
        int known = 0;
        for (long first = positions[0]; first < end; first += capacity) {
            int count = (int) Math.min(capacity, end - first);
            chosen.take(HostMemory.longs(columns.slice(first, count)), HostMemory.of(vector));
            f.prime().load(chosen.held(), 0, count * f.type().degree(), factors);
            f.multiply(count, terms, values.load(first, count, terms), factors);
            f.add(count, running.from(1), running, terms);
            for (; known < positions.length && positions[known] <= first + count; known++) {
                sums.set(known, running, (int) (positions[known] - first), f.words());
            }
            running.set(0, running, count, f.words());
        }
        return sums;
    }
}
