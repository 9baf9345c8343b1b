package io.fieldforge.internal.backend.cpu.integers;

import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.WeightedSums;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;

/** {@link FieldOps#combineRows}, in parts that are runs of rows. */
public record RowCombination(PrimeArithmetic field, Span integers, Span weights, long rowLength, long parts) {
    /** Shorter rows do not fill the lanes, so a block then runs down a column. */
    private static final int MIN_ROW_LENGTH = 16;

    private static final int PLACES = WeightedSums.PLACES;

    public void run(Span out) {
        Rows factors = Elements.of(field, weights).get(0, Math.toIntExact(weights.length()));
        int width = rowLength < MIN_ROW_LENGTH ? 1 : (int) Math.min(PLACES, rowLength);
        long across = Math.ceilDiv(rowLength, width);
        Elements results = Elements.of(field, out);
        long grain = Math.ceilDiv(WeightedSums.GRAIN, weights.length() / parts * width);
        Workers.forRange(out.length() / rowLength * across, grain, (from, to) -> {
            Integers source = new Integers(integers);
            WeightedSums sums = new WeightedSums(field);
            long[] x = new long[PLACES];
            for (long task = from; task < to; task++) {
                long matrix = task / across / parts;
                long part = task / across % parts;
                long column = task % across * width;
                int count = (int) Math.min(width, rowLength - column);
                int top = (int) (part * weights.length() / parts);
                int rows = (int) ((part + 1) * weights.length() / parts) - top;
                Strip strip = new Strip(
                        source, (matrix * weights.length() + top) * rowLength + column, rows, factors.from(top));
                Rows totals = width == 1 ? downColumn(strip, sums, x) : acrossRows(strip, count, sums, x);
                int run = parts == 1 ? count : 1;
                for (int i = 0; i < count; i += run) {
                    results.store((matrix * rowLength + column + i) * parts + part, run, totals.from(i));
                }
            }
        });
    }

    /** Some rows of a matrix, from the entry {@code first} on, and their weights. */
    private record Strip(Integers source, long first, int rows, Rows weights) {}

    private Rows acrossRows(Strip strip, int count, WeightedSums sums, long[] x) {
        for (int row = 0; row < strip.rows; row++) {
            strip.source.load(strip.first + row * rowLength, count, x);
            sums.add(count, x, 0, strip.weights.repeat(row));
        }
        return sums.takeEach();
    }

    private Rows downColumn(Strip strip, WeightedSums sums, long[] x) {
        for (int row = 0; row < strip.rows; row += PLACES) {
            int count = Math.min(PLACES, strip.rows - row);
            if (rowLength == 1) {
                strip.source.load(strip.first + row, count, x);
            } else {
                for (int i = 0; i < count; i++) {
                    x[i] = strip.source.get(strip.first + (row + i) * rowLength);
                }
            }
            sums.add(count, x, 0, strip.weights.from(row));
        }
        return sums.takeTotal();
    }
}
