package io.fieldforge.arithmetic;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A mutable point. Infinity is (0, 0), which is never in a subgroup of odd order. */
public record Affine(long[] x, long[] y) {
    public Affine(FieldArithmetic field) {
        this(field.element(), field.element());
    }

    public static Affine[] array(FieldArithmetic field, int count) {
        Affine[] points = new Affine[count];
        Arrays.setAll(points, _ -> new Affine(field));
        return points;
    }

    public boolean isInfinity(FieldArithmetic field) {
        return field.isZero(y) && field.isZero(x);
    }

    public void load(FieldArithmetic field, MemorySegment points, long index) {
        field.load(x, points, 2 * index);
        field.load(y, points, 2 * index + 1);
    }

    public void store(FieldArithmetic field, MemorySegment points, long index) {
        field.store(points, 2 * index, x);
        field.store(points, 2 * index + 1, y);
    }
}
