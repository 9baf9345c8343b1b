package io.fieldforge.poly;

import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;

/** The values of a multilinear polynomial, as every {@code stride}-th element of a vector. It is a view, and copies nothing. */
record Table(FieldVector vector, int stride) {
    /** A polynomial with one variable set to 0, and with that variable set to 1. */
    record Halves(Table low, Table high) {}

    static Table of(FieldVector values) {
        return new Table(values, 1);
    }

    /** The value at {@code point} on the line that takes the value {@code low} at 0 and {@code high} at 1. */
    static Expression fold(Expression low, Expression high, Expression point) {
        return high.sub(low).mul(point).add(low);
    }

    /** Splits by the variable that comes next in the order. */
    Halves split(VariableOrder order) {
        long length = vector.length();
        return order == VariableOrder.FIRST_TO_LAST
                ? new Halves(of(vector.slice(0, length / 2)), of(vector.slice(length / 2, length)))
                : new Halves(new Table(vector, 2 * stride), new Table(vector.slice(stride, length), 2 * stride));
    }

    Evaluation bind(Evaluation evaluation, String name) {
        return evaluation.withStride(name, vector, stride);
    }
}
