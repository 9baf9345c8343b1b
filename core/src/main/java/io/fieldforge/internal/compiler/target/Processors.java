package io.fieldforge.internal.compiler.target;

import io.fieldforge.internal.compiler.target.x86.X86;
import java.util.List;

/** The one list of the processors that have printers. */
final class Processors {
    private Processors() {}

    /** The levels of machine code, from the lowest up. A level of another processor than this one has a problem. */
    static List<InstructionSet> levels() {
        return List.of(X86.values());
    }
}
