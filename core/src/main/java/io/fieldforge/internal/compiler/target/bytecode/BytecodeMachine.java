package io.fieldforge.internal.compiler.target.bytecode;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.lang.foreign.MemorySegment;

/** Runs steps with the field's generated methods. */
public final class BytecodeMachine extends StepMachine {
    private static final Dataflow.Op[] OPS = Dataflow.Op.values();

    private final LimbRoutine add;
    private final LimbRoutine subtract;
    private final LimbRoutine multiply;

    public BytecodeMachine(Radix words, BytecodePrinter printer) {
        super(words);
        add = printer.routine(Node.Op.ADD);
        subtract = printer.routine(Node.Op.SUBTRACT);
        multiply = printer.routine(Node.Op.MULTIPLY);
    }

    @Override
    public void run(MemorySegment memory, char[] table) {
        long[] slots = (long[]) memory.heapBase().orElseThrow();
        long[] product = new long[words.limbs()];
        for (int at = 0; at < table.length; at += Timetable.ENTRY) {
            Dataflow.Op op = OPS[table[at]];
            int result = table[at + 1];
            if (op == Dataflow.Op.ADD) {
                add.run(slots, result, slots, table[at + 2], slots, table[at + 3]);
            } else if (op == Dataflow.Op.SUBTRACT) {
                subtract.run(slots, result, slots, table[at + 2], slots, table[at + 3]);
            } else {
                multiply.run(slots, result, slots, table[at + 2], slots, table[at + 3]);
            }
            if (op == Dataflow.Op.SUM_OF_PRODUCTS) {
                multiply.run(product, 0, slots, table[at + 4], slots, table[at + 5]);
                add.run(slots, result, slots, result, product, 0);
            }
        }
    }
}
