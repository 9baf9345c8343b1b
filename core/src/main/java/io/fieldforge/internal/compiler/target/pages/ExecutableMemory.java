package io.fieldforge.internal.compiler.target.pages;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Puts code into pages of its own, on Linux. They are writable first and executable after, and never both. */
public final class ExecutableMemory {
    private static final int READ_AND_EXECUTE = 5;
    private static final MethodHandle PROTECT =
            Mapping.function("mprotect", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

    private ExecutableMemory() {}

    /** The code, until the garbage collector frees it. Empty if the system refuses. */
    public static Optional<MemorySegment> load(byte[] code) {
        return Mapping.of(code.length, Arena.ofAuto()).filter(pages -> {
            MemorySegment.copy(code, 0, pages, JAVA_BYTE, 0, code.length);
            return Mapping.call(PROTECT, pages.address(), pages.byteSize(), READ_AND_EXECUTE) == 0;
        });
    }
}
