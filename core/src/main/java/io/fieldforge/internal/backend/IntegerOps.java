package io.fieldforge.internal.backend;

import io.fieldforge.internal.driver.Span;

/** Arithmetic on signed integers. The items of each span have 32 or 64 bits, and the caller has made sure that every result fits. */
public abstract class IntegerOps {
    protected final DeviceStream stream;

    /** What joins two integers. A divisor is positive. */
    public enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        FLOOR_DIVIDE,
        FLOOR_MODULO,
        SHIFT_RIGHT,
        AND
    }

    /** What a row comes to. */
    public enum Reduction {
        SUM,
        MAXIMUM
    }

    /** Each product is of a matrix of {@code rows} by {@code inner} and one of {@code inner} by {@code columns}. */
    public record MatrixSizes(long rows, long inner, long columns) {}

    /** The least and the greatest of some integers. */
    public record Extremes(long min, long max) {}

    protected IntegerOps(DeviceStream stream) {
        this.stream = stream;
    }

    /** b is as long as a, or has one item. */
    public abstract void combine(Operation operation, Span out, Span a, Span b);

    /** The indices are within the table, whose items are as wide as those of out. */
    public abstract void lookUp(Span out, Span table, Span indices);

    /** There is at least one item. */
    public abstract Extremes extremes(Span a);

    /** The items of a and b are equally wide. */
    public abstract void matmul(Span out, Span a, Span b, MatrixSizes sizes);

    /** Folds each row of a into {@code parts} values, over any partition of the row. */
    protected abstract void reduceParts(Reduction reduction, Span out, Span a, long rowLength, long parts);

    /** Reduces each of {@code out.length()} rows, which are not empty. */
    public final void reduce(Reduction reduction, Span out, Span a, long rowLength) {
        long parts = stream.parts(out.length(), rowLength);
        if (parts == 1) {
            reduceParts(reduction, out, a, rowLength, 1);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span partial = temporary.allocate(out.length() * parts, out.itemBytes());
            reduceParts(reduction, partial, a, rowLength, parts);
            reduce(reduction, out, partial, parts);
        }
    }

    /** Writes the lower half of each 32-bit word and then its upper half, as unsigned integers in 32 bits each. */
    public abstract void splitWords(Span out, Span words);

    /** Copies integers to items of another width. */
    public final void convert(Span out, Span a) {
        try (Workspace temporary = stream.workspace()) {
            combine(Operation.ADD, out, a, temporary.zeroed(1, Integer.BYTES));
        }
    }
}
