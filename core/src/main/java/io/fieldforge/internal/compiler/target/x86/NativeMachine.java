package io.fieldforge.internal.compiler.target.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** An interpreter in machine code. Its function takes its memory in RDI, its table in RSI, and that table's bytes, which are not none, in RDX. */
abstract sealed class NativeMachine extends StepMachine permits AdxMachine, IfmaMachine {
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true));

    private final MemorySegment function;

    NativeMachine(Radix words, MemorySegment function) {
        super(words);
        this.function = function;
    }

    @Override
    public final void run(MemorySegment memory, char[] table) {
        try {
            if (table.length > 0) {
                CALL.invokeExact(function, memory, MemorySegment.ofArray(table), (long) table.length * Character.BYTES);
            }
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("a call of a generated interpreter failed", e);
        }
    }
}
