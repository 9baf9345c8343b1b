package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.Procedure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a procedure. */
final class Frame {
    final int function;
    final Procedure procedure;
    final long[] locals;
    long result;

    /** Set for one of circom's functions, which alone may return from within a branch on the inputs. */
    CellMemory.@Nullable Checkpoint entry;

    /** The stack pointer at the call: the first of this one's cells. */
    int base;

    /** The returns that only some inputs take, in order. */
    final List<Exit> exits = new ArrayList<>(0);

    /** The changes are those to the callers' memory. */
    record Exit(int condition, Map<Integer, Long> changes, long result) {}

    Frame(LiftedModule module, int function) {
        this.function = function;
        procedure = module.procedure(function);
        locals = new long[procedure.locals()];
    }

    Frame(LiftedModule module, int function, long... arguments) {
        this(module, function);
        System.arraycopy(arguments, 0, locals, 1, Math.min(arguments.length, locals.length - 1));
    }

    /** The operand whose two fields start there. */
    long operand(int at) {
        int[] code = procedure.code();
        return Integers.plus(locals[code[at]], code[at + 1]);
    }
}
