package io.fieldforge.internal.compiler.target.bytecode;

import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.routine.Routine;

/** The parent of generated loops, with what those of a wide field read. Its fields are set once, before the routine is shared. */
abstract class BytecodeRoutine extends Routine {
    /** The field's operations that the loop calls, by the ordinal of their {@link Node.Op}. */
    final LimbRoutine[] operations = new LimbRoutine[Node.Op.values().length];

    long[] constants = {};

    BytecodeRoutine() {}
}
