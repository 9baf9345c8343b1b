package io.fieldforge.arithmetic;

import java.util.Arrays;

/** The mutable point (x/z², y/z³). Infinity has z = 0. */
public record Jacobian(long[] x, long[] y, long[] z) {
    public Jacobian(FieldArithmetic field) {
        this(field.element(), field.element(), field.element());
    }

    public static Jacobian[] array(FieldArithmetic field, int count) {
        Jacobian[] points = new Jacobian[count];
        Arrays.setAll(points, _ -> new Jacobian(field));
        return points;
    }

    public void setInfinity() {
        Arrays.fill(z, 0);
    }

    public void set(FieldArithmetic field, Jacobian other) {
        field.copy(x, other.x);
        field.copy(y, other.y);
        field.copy(z, other.z);
    }

    public void set(FieldArithmetic field, Affine other) {
        field.copy(x, other.x());
        field.copy(y, other.y());
        field.copy(z, field.one());
        if (other.isInfinity(field)) {
            setInfinity();
        }
    }
}
