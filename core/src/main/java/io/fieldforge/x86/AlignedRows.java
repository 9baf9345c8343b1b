package io.fieldforge.x86;

import static io.fieldforge.x86.Operand.Register.RDI;

import io.fieldforge.formula.Layout;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import java.util.Optional;

/**
 * Words that start at a cache line, so that no vector straddles two. Java does not tell where an array lies, but machine code sees
 * it. The garbage collector may move the array later, which costs only speed.
 */
public final class AlignedRows {
    private static final int LINE_WORDS = 8;
    private static final Optional<Routine> STORE_OWN_ADDRESS = print();

    private AlignedRows() {}

    /** Zeros, one word to a row. There must be no {@link Processor#machineCodeProblem}. */
    public static Rows allocate(int count) {
        Rows rows = Rows.allocate(count + LINE_WORDS - 1, 1);
        STORE_OWN_ADDRESS.ifPresent(routine -> routine.run(1, rows, rows));
        int skipped = Math.floorMod(-rows.words()[0] / Long.BYTES, LINE_WORDS);
        rows.clear(0, 1);
        return rows.from(skipped);
    }

    private static Optional<Routine> print() {
        Assembler code = new Assembler();
        code.emit(Assembler.Op.STORE, RDI, RDI.word(0));
        code.ret();
        return ExecutableMemory.load(code.toBytes())
                .map(function -> new NativeRoutine(function, Layout.of(1), 1, 1, 1));
    }
}
