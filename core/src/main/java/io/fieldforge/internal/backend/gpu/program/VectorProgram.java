package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/** vector.cl. */
public record VectorProgram(Field field) implements EngineProgram {

    /** The largest element that a scan takes through local memory. */
    public static final int MAX_STAGED_BYTES = 64;

    /** A thread stages a line of the cache at a time. */
    private static final int STAGED_BYTES = 128;

    public record Combine(Span out, Span a, Span b, long count, long bLength, FieldOps.Operation operation)
            implements Launch<VectorProgram> {}

    public record Outer(Span out, Span a, Span b, long count, long bLength) implements Launch<VectorProgram> {}

    public record Affine(Span out, Span a, long count, FieldElement scale, FieldElement shift)
            implements Launch<VectorProgram> {}

    public record AddScaled(Span out, Span a, Span b, long count, FieldElement scale)
            implements Launch<VectorProgram> {}

    public record Invert(Buffer firstZero, Span out, Span a, long count, long threads)
            implements Launch<VectorProgram> {}

    public record Powers(Span out, long count, long threads, FieldElement start, FieldElement ratio, FieldElement leap)
            implements Launch<VectorProgram> {}

    public record SparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x, long rows)
            implements Launch<VectorProgram> {}

    public record ReduceParts(
            Span out, Span a, Span b, long count, long rowLength, long parts, FieldOps.Operation operation)
            implements Launch<VectorProgram> {}

    public record ScanBlocks(
            Span out,
            Span a,
            Span carries,
            boolean hasCarries,
            long runs,
            long count,
            long blockRows,
            FieldOps.Scan scan)
            implements Launch<VectorProgram> {}

    public record ScanRuns(
            Span out,
            Span a,
            Span carries,
            boolean hasCarries,
            long runs,
            long count,
            long blockRows,
            FieldOps.Scan scan)
            implements Launch<VectorProgram> {}

    /** The elements that a thread of a scan takes through local memory at a time. */
    public int staged() {
        return Integer.highestOneBit(Math.max(1, STAGED_BYTES / field.byteLength(Encoding.MONTGOMERY)));
    }

    @Override
    public SourceBuilder source() {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        return ProgramSource.over(field)
                .define("MAX_GROUP_SIZE", bytes <= MAX_STAGED_BYTES ? groupSize() : 1)
                .define("STAGED", staged())
                .define(FieldOps.Operation.class)
                .define(FieldOps.Direction.class)
                .files("vector");
    }

    @Override
    public void exercise(Trial trial) {
        FieldOps ops = trial.stream().field(field);
        Span a = trial.elements(field, 70);
        Span b = trial.elements(field, 73).from(3);
        FieldElement c = trial.element(field);
        for (FieldOps.Operation operation :
                List.of(FieldOps.Operation.ADD, FieldOps.Operation.SUBTRACT, FieldOps.Operation.MULTIPLY)) {
            trial.record("element-wise " + operation, a, out -> ops.combine(operation, out, a, b.slice(0, 35)));
        }
        trial.record("an outer product", a, out -> ops.outer(out, a.slice(0, 7), b.slice(0, 10)));
        trial.record("scaling", a, out -> ops.affine(out, a, c, c.square()));
        trial.record("a scaled sum", a, out -> ops.addScaled(out, a, b, c));
        trial.stream().zero(b.slice(9, 1));
        trial.record("inversion", a, out -> trial.record("the first zero", ops.invert(out, b)));
        trial.record("powers", a, out -> ops.powers(out, c.square(), c));
        trial.record(
                "a sparse product",
                a.slice(0, 2),
                out -> ops.sparseProduct(out, trial.longs(0, 2, 3), trial.longs(5, 69, 2), a, b));
        for (FieldOps.Operation operation : List.of(FieldOps.Operation.MULTIPLY, FieldOps.Operation.MULTIPLY_ADD)) {
            trial.record("a reduction", a.slice(0, 1), out -> ops.reduce(operation, out, a, b));
            for (int columns = 1; columns <= 2; columns++) {
                FieldOps.Scan scan = new FieldOps.Scan(operation, c, columns, FieldOps.Direction.BACKWARD);
                trial.record("a scan", a, out -> ops.scan(scan, out, a));
            }
        }
    }
}
