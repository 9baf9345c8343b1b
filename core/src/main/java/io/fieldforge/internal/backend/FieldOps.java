package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Element-wise work, reductions and scans in one field. */
public abstract class FieldOps {

    protected final DeviceStream stream;
    protected final Field field;

    /** What joins two elements. */
    public enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        /** a + b·c: c is a second vector in a reduction, and a constant in a scan, where b is the running value. */
        MULTIPLY_ADD;

        /** What a reduction or a scan starts from. */
        public FieldElement identity(Field field) {
            return this == MULTIPLY ? field.one() : field.zero();
        }
    }

    /**
     * The recurrence yⱼ = operation(xⱼ, y at j − columns), where j counts in the given direction.
     *
     * @param factor the constant of MULTIPLY_ADD
     */
    public record Scan(Operation operation, FieldElement factor, long columns, Direction direction) {}

    /** Whether a scan starts at the first element or at the last. */
    public enum Direction {
        FORWARD,
        BACKWARD
    }

    protected FieldOps(DeviceStream stream, Field field) {
        this.stream = stream;
        this.field = field;
    }

    /** b repeats if it is shorter than a. */
    public abstract void combine(Operation operation, Span out, Span a, Span b);

    /** Each element of a times all of b. */
    public abstract void outer(Span out, Span a, Span b);

    /** a·scale + shift. */
    public abstract void affine(Span out, Span a, FieldElement scale, FieldElement shift);

    /** a + b·scale. */
    public abstract void addScaled(Span out, Span a, Span b, FieldElement scale);

    /** Zeros stay zero. out is not a. */
    public abstract void invertOrZero(Span out, Span a);

    /** As {@link #invertOrZero}, and returns the first zero. */
    public abstract long invert(Span out, Span a);

    public abstract void powers(Span out, FieldElement first, FieldElement ratio);

    /** Prime fields only. Every back end gives the same values: see {@link SeededWords}. */
    public abstract void random(Span out, long seed);

    /** Prime fields only. The integers have 64 bits, or else are signed and have 32. */
    public abstract void fromIntegers(Span out, Span integers, Signedness signedness);

    /** Prime fields only. Returns the first element whose signed value does not fit in an integer of 32 or 64 bits. */
    public abstract long toIntegers(Span integers, Span a);

    /** Prime fields only: packed integers become elements. Returns the first that is past the modulus, and zeroes those. */
    public abstract long decode(Span values, IntegerForm form);

    /** Prime fields only. */
    public abstract void encode(Span out, Span a, IntegerForm form);

    /**
     * Prime fields only: adds to each zeroed 64-bit counter how many elements are its index. Returns the first element that is past the
     * counters. There are under 2^31 counters, and under 2^32 elements.
     */
    public abstract long countValues(Span counts, Span a);

    /** The job has at least one row. */
    public abstract void evaluate(FormulaJob job);

    /** Prime fields only. The job has at least one row. */
    public abstract void run(DataflowJob job);

    /** Row r of out is Σ values[k]·x[columns[k]] for k from rowStarts[r] to rowStarts[r + 1]. Indices are 64-bit. */
    public abstract void sparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x);

    /** As {@link #combineRows}, with {@code parts} summands for each result, over any partition of the rows. */
    protected abstract void combineRowsInParts(Span out, Span integers, Span weights, long rowLength, long parts);

    /** Folds each row of a into {@code parts} values, over any partition of the row. */
    protected abstract void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts);

    /**
     * Runs the scan within each block of {@code blockRows} rows. With no carries it writes only the last value of each
     * block and column, in forward order; with them, it starts each block from the carry of the one before, and writes
     * every value.
     */
    protected abstract void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries);

    /** The sum, product or inner product of each of {@code out.length()} rows. */
    public final void reduce(Operation operation, Span out, Span a, Span b) {
        long rowLength = out.length() == 0 ? 0 : a.length() / out.length();
        long parts = stream.parts(out.length(), rowLength);
        Operation joining = operation == Operation.MULTIPLY ? operation : Operation.ADD;
        inParts(joining, out, parts, partial -> reduceParts(operation, partial, a, b, rowLength, parts));
    }

    /** Prime fields only: the weighted sum of the rows of each matrix of integers, which has a row for each weight. */
    public final void combineRows(Span out, Span integers, Span weights, long rowLength) {
        long parts = stream.parts(out.length(), weights.length());
        inParts(out, parts, partial -> combineRowsInParts(partial, integers, weights, rowLength, parts));
    }

    /** Has {@code produce} write {@code parts} summands for each value of out, and adds them up. */
    public final void inParts(Span out, long parts, Consumer<Span> produce) {
        inParts(Operation.ADD, out, parts, produce);
    }

    private void inParts(Operation joining, Span out, long parts, Consumer<Span> produce) {
        if (parts == 1) {
            produce.accept(out);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span partial = temporary.allocate(out.length() * parts, out.itemBytes());
            produce.accept(partial);
            reduce(joining, out, partial, partial);
        }
    }

    /** The rows that one thread of a scan takes. Blocks of whole runs start on a line of the cache. */
    protected long blockRows(Scan scan, long rows, int itemBytes) {
        int run = DeviceStream.SERIAL_RUN;
        return Math.max(1, Math.ceilDiv(rows, stream.parts(scan.columns(), rows) * run) * run);
    }

    public final void scan(Scan scan, Span out, Span a) {
        long rows = Math.ceilDiv(a.length(), scan.columns());
        long blockRows = blockRows(scan, rows, a.itemBytes());
        long blocks = Math.ceilDiv(rows, blockRows);
        if (blocks <= 1) {
            // The first block reads no carry.
            scanBlocks(scan, out, a, blockRows, a);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span carries = temporary.allocate(blocks * scan.columns(), a.itemBytes());
            scanBlocks(scan, carries, a, blockRows, null);
            scan(
                    new Scan(scan.operation(), scan.factor().pow(blockRows), scan.columns(), Direction.FORWARD),
                    carries,
                    carries);
            scanBlocks(scan, out, a, blockRows, carries);
        }
    }
}
