package io.fieldforge.internal.compiler.target;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.spi.Memory;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Machine code that copies from a source to a target, so many turns, as two tables say. It checks no bound. */
public record MoveLoop(MemorySegment function) {
    /** It is not the handle of the routines, whose calls are quick only while the JIT has seen one kind of memory there. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG),
                    Linker.Option.critical(true));

    /** There is at least one turn. */
    void run(MemorySegment target, MemorySegment source, long[] first, long[] second, long turns) {
        try {
            CALL.invokeExact(
                    function,
                    Memory.unguarded(target),
                    Memory.unguarded(source),
                    MemorySegment.ofArray(first),
                    MemorySegment.ofArray(second),
                    turns);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("a call of a generated copy failed", e);
        }
    }
}
