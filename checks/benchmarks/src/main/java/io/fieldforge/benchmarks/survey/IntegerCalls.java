package io.fieldforge.benchmarks.survey;

import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IntegerVector;
import java.util.Random;
import java.util.stream.IntStream;

/** Vectors of integers. Their costs are in bytes, as they take next to no arithmetic. Each operation reads its operands twice: once for their range. */
final class IntegerCalls {
    /** A product of 32-bit integers takes about this share of one in a 254-bit field. */
    private static final double NARROW_PRODUCT = 1.0 / 128;

    private static final int SIDE = 64;
    private static final int DIGITS = 16;

    private IntegerCalls() {}

    static void all(Sample s) {
        int[] ints =
                new Random(1).ints(s.rows * s.rowLength, 1, Short.MAX_VALUE).toArray();
        long[] longs = IntStream.of(ints).asLongStream().toArray();
        IntegerVector batch = s.scope.integers(ints);
        IntegerVector a = s.withoutRows(batch);
        IntegerVector b = a.reverse();
        IntegerVector same = a.copy();
        IntegerVector table = s.scope.integers(
                IntStream.range(0, Short.MAX_VALUE).map(i -> -i).toArray());
        s.add("integers/ints", s.transfer(Integer.BYTES), () -> s.scope.integers(ints));
        s.add("integers/longs", s.transfer(Long.BYTES), () -> s.scope.integers(longs));
        s.add("toLongs", s.transfer(2 * Long.BYTES), a::toLongs);
        s.add("toField", s.each(1, 1), () -> a.toField(s.field));
        s.add("range", passes(s, 1), a::range);
        s.add("add", passes(s, 5), () -> a.add(b));
        s.add("sub", passes(s, 5), () -> a.sub(b));
        s.add("mul", passes(s, 5), () -> a.mul(b));
        s.add("floorDiv", passes(s, 5), () -> a.floorDiv(b));
        s.add("floorMod", passes(s, 4), () -> a.floorMod(b));
        s.add("lookUp", passes(s, 3), () -> a.lookUp(table));
        s.add("rowSums", passes(s, 2), () -> batch.rowSums(s.rowLength));
        s.add("rowMaxima", passes(s, 1), () -> batch.rowMaxima(s.rowLength));
        s.add("concat", passes(s, 4), () -> a.concat(b));
        s.add("setInPlace", passes(s, 2), () -> same.setInPlace(a).range());
        s.add("firstDifference", passes(s, 2), () -> a.firstDifference(same));

        long side = Math.min(SIDE, batch.length() / 4);
        IntegerVector matrix = batch.slice(0, batch.length() / side * side);
        IntegerVector square = batch.slice(0, side).repeat(side);
        FieldVector weights = s.scope.random(s.field, side, 1);
        s.add(
                "matmul",
                s.each(NARROW_PRODUCT * (double) side, 0).plus(passes(s, 4)),
                () -> matrix.matmul(square, matrix.length() / side, side, side));
        // An entry meets each digit of its weight, and a column then takes a product in the field for each digit.
        s.add(
                "combineRows",
                s.each(Math.min(1, DIGITS * (NARROW_PRODUCT + 1.0 / (double) side)), 0)
                        .plus(passes(s, 1)),
                () -> matrix.combineRows(weights, matrix.length() / side));
    }

    private static Cost passes(Sample s, int count) {
        return new Cost(0, (double) s.length * count * Integer.BYTES, 0, 0);
    }
}
