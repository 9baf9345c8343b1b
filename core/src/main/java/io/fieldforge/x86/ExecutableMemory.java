package io.fieldforge.x86;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Puts code into pages of its own, on Linux. They are writable first and executable after, and never both. */
final class ExecutableMemory {
    private static final int READ_AND_WRITE = 3;
    private static final int READ_AND_EXECUTE = 5;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;

    private static final MethodHandle MAP = function(
            "mmap", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final MethodHandle PROTECT =
            function("mprotect", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    private static final MethodHandle UNMAP = function("munmap", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));

    private ExecutableMemory() {}

    /** The code, until the garbage collector frees it. Empty if the system refuses. */
    static Optional<MemorySegment> load(byte[] code) {
        long bytes = code.length;
        long address = call(MAP, 0L, bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L);
        if (address == -1) {
            return Optional.empty();
        }
        MemorySegment pages =
                MemorySegment.ofAddress(address).reinterpret(bytes, Arena.ofAuto(), _ -> call(UNMAP, address, bytes));
        MemorySegment.copy(code, 0, pages, JAVA_BYTE, 0, code.length);
        return call(PROTECT, address, bytes, READ_AND_EXECUTE) == 0 ? Optional.of(pages) : Optional.empty();
    }

    /** For functions that are called too seldom for their speed to matter. */
    static long call(MethodHandle function, Object... arguments) {
        try {
            return ((Number) function.invokeWithArguments(arguments)).longValue();
        } catch (Throwable e) {
            throw new LinkageError("a native call failed", e);
        }
    }

    private static MethodHandle function(String name, FunctionDescriptor signature) {
        return Linker.nativeLinker()
                .downcallHandle(Linker.nativeLinker().defaultLookup().findOrThrow(name), signature);
    }
}
