package io.fieldforge.tensor;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.IntegerRange;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a lookup may find: the integers of a range, each perhaps with a function's value. Tables with the same rows are equal. Immutable. */
public final class Table {
    /** The most rows of a table. */
    public static final int MAX_ROWS = 1 << 24;

    /** Of the tanh form of GELU, from Hendrycks and Gimpel's paper. */
    private static final double GELU_CUBIC = 0.044715;

    private final IntegerRange inputs;
    private final List<HostTensor> columns;
    private final int hash;

    private Table(IntegerRange inputs, List<HostTensor> columns) {
        this.inputs = inputs;
        this.columns = columns;
        hash = columns.hashCode();
    }

    /**
     * Returns the table of one column that holds a range.
     *
     * @throws InvalidInputException if that is past {@link #MAX_ROWS}
     */
    public static Table of(IntegerRange inputs) {
        return new Table(inputs, List.of(column(inputs, LongUnaryOperator.identity())));
    }

    /**
     * Returns the table of two columns that holds a function on a range. Prover and verifier must get the same values, so use {@link StrictMath}.
     *
     * @throws InvalidInputException if the range is past {@link #MAX_ROWS}
     */
    public static Table of(IntegerRange inputs, LongUnaryOperator function) {
        return new Table(inputs, List.of(column(inputs, LongUnaryOperator.identity()), column(inputs, function)));
    }

    /** Returns max(x, 0), on signed integers of so many bits. */
    public static Table relu(int bits) {
        return of(IntegerRange.signed(bits), x -> Math.max(x, 0));
    }

    /** Returns x / (1 + e^−x), with inputs and results under one quantisation. */
    public static Table silu(Quantisation numbers) {
        return of(numbers, x -> x / (1 + StrictMath.exp(-x)));
    }

    /** Returns GELU in its tanh form, with inputs and results under one quantisation. */
    public static Table gelu(Quantisation numbers) {
        return of(
                numbers,
                x -> x / 2 * (1 + StrictMath.tanh(StrictMath.sqrt(2 / StrictMath.PI) * (x + GELU_CUBIC * x * x * x))));
    }

    /** Returns the range of the first column. */
    public IntegerRange inputs() {
        return inputs;
    }

    /** Returns the inputs in order, and then the function's values if there is one. */
    public List<HostTensor> columns() {
        return columns;
    }

    /** Returns the last column, which is what {@link Tensor#apply} gives. */
    public HostTensor outputs() {
        return columns.getLast();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Table table && hash == table.hash && columns.equals(table.columns));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return "table from " + inputs;
    }

    private static Table of(Quantisation numbers, DoubleUnaryOperator function) {
        return of(IntegerRange.signed(numbers.bits()), x -> numbers.quantise(function.applyAsDouble(numbers.value(x))));
    }

    private static HostTensor column(IntegerRange inputs, LongUnaryOperator function) {
        if (Long.compareUnsigned(inputs.max() - inputs.min(), MAX_ROWS) >= 0) {
            throw new InvalidInputException("a table has at most 2^24 rows, and the range from " + inputs
                    + " has more; split the values into digits");
        }
        return HostTensor.generate(
                Shape.of((int) (inputs.max() - inputs.min()) + 1), row -> function.applyAsLong(inputs.min() + row));
    }
}
