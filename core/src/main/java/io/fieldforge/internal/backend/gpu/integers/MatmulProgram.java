package io.fieldforge.internal.backend.gpu.integers;

import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.IntegerWords;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Span;

/** matmul.cl, for operands of 32 or 64 bits. */
public record MatmulProgram(int operandBytes, int groupSize) implements EngineProgram {
    /** The rows and the columns that one thread computes. */
    private static final int EACH = 4;

    private static final int MAX_ACROSS = 16;

    public record Matmul(IntegerWords out, Span a, Span b, IntegerOps.MatrixSizes sizes, long firstTile)
            implements Launch<MatmulProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.withoutArithmetic()
                .define("OPERAND", operandBytes == Integer.BYTES ? "int" : "slong")
                .define("EACH", EACH)
                .define("ACROSS", across())
                .define("DOWN", groupSize / across())
                .files("integer_words", "matmul");
    }

    @Override
    public void exercise(Trial trial) {
        IntegerOps ops = trial.stream().integers();
        IntegerOps.MatrixSizes sizes = new IntegerOps.MatrixSizes(67, 19, 70);
        Span operands = trial.temporary().allocate(2 * 19 * 70, operandBytes);
        ops.combine(
                IntegerOps.Operation.SHIFT_RIGHT,
                operands,
                trial.randomBytes(2 * 19 * 70, Integer.BYTES),
                trial.longs(4));
        trial.record(
                "a product of matrices",
                trial.temporary().allocate(2 * 67 * 70, Long.BYTES),
                out -> ops.matmul(out, operands.slice(0, 2 * 67 * 19), operands, sizes));
    }

    /** The groups that one product takes. */
    long tiles(IntegerOps.MatrixSizes sizes) {
        return Math.ceilDiv(sizes.rows(), EACH * groupSize / across()) * Math.ceilDiv(sizes.columns(), EACH * across());
    }

    int entriesOfTile() {
        return EACH * EACH * groupSize;
    }

    private int across() {
        return Math.min(MAX_ACROSS, groupSize);
    }
}
