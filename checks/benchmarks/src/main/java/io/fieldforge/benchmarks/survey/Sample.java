package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/** The inputs of one size over one field, and the rows that are timed on them. */
final class Sample {
    /** Of skewed values, one in so many is random. */
    private static final int SKEW = 64;

    final Scope scope;
    final Field field;
    final Size size;
    final long rowLength;
    final long rows;

    /** The length of a vector that has no rows. */
    final long length;

    private final List<Row> table = new ArrayList<>();

    Sample(Scope scope, Field field, Size size, int logLarge) {
        this.scope = scope;
        this.field = field;
        this.size = size;
        rowLength = size.rowLength(logLarge);
        rows = size.rows(logLarge);
        length = rows * rowLength - (size == Size.AWKWARD ? 1 : 0);
    }

    /** Whole rows of elements, none of them zero. */
    FieldVector batch(Field of, long seed) {
        long total = rows * rowLength;
        return scope.tidy(() -> {
            FieldVector values = size == Size.SKEWED
                    ? scope.random(of, total / SKEW, seed)
                            .sub(of.one())
                            .pad(total)
                            .add(of.one())
                    : scope.random(of, total, seed);
            return values.add(values.mul(values.inverseOrZero()).neg().add(of.one()));
        });
    }

    /** Elements, none of them zero. */
    FieldVector vector(Field of, long seed) {
        return withoutRows(batch(of, seed));
    }

    <V extends DeviceVector<V>> V withoutRows(V batch) {
        return batch.slice(batch.length() - length, batch.length());
    }

    FieldElement element(long seed) {
        return field.random(new Random(seed));
    }

    /** So many products for each item of the sample, and so many elements read or written. */
    Cost each(double products, double elements) {
        return new Cost(products, elements * field.byteLength(Encoding.MONTGOMERY), 0, 0).times((double) length);
    }

    /** So many bytes to or from the host for each item. */
    Cost transfer(double bytes) {
        return new Cost(0, 0, bytes * (double) length, 0);
    }

    /** A new host value for each item, which takes about as long as a product. */
    Cost hostValues() {
        return Cost.onHost((double) length);
    }

    /** An NTT of every row. Its twiddles are in the prime field, and a pass through memory serves ten stages. */
    Cost ntt() {
        double stages = log2(rowLength);
        return each(stages / 2 / field.degree(), 2 * Math.ceil(stages / 10));
    }

    static double log2(long value) {
        return Math.log((double) value) / Math.log(2);
    }

    void add(String name, Cost cost, Supplier<?> call) {
        table.add(new Row(name, cost, () -> {}, call));
    }

    /** The call gets a vector of its own, with the same items each time. */
    void addInPlace(String name, Cost cost, FieldVector start, FieldVector scratch, Function<FieldVector, ?> call) {
        table.add(new Row(name, cost, () -> scratch.setInPlace(start), () -> call.apply(scratch)));
    }

    List<Row> table() {
        return table;
    }

    /** Sumcheck needs 120 bits, so the tables of a small field are summed in its extension. */
    Field soundField() {
        return Map.<Field, Field>of(
                        SmallFields.GOLDILOCKS,
                        SmallFields.GOLDILOCKS_2,
                        SmallFields.KOALA_BEAR,
                        SmallFields.KOALA_BEAR_4)
                .getOrDefault(field, field);
    }
}
