package io.fieldforge.internal.compiler.target.pages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.Consumer;

/** Pages straight from Linux. */
public final class Mapping {
    static final long FAILED = -1;

    private static final int READ_AND_WRITE = 3;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;

    private static final MethodHandle MAP = function(
            "mmap", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final MethodHandle UNMAP = function("munmap", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));

    private Mapping() {}

    /** Writable pages that live as long as the arena. Empty if the system refuses. */
    static Optional<MemorySegment> of(long bytes, Arena arena) {
        long address = map(bytes);
        return address == FAILED
                ? Optional.empty()
                : Optional.of(MemorySegment.ofAddress(address).reinterpret(bytes, arena, unmapping(address, bytes)));
    }

    /** The address of new writable pages, or {@link #FAILED}. */
    static long map(long bytes) {
        return call(MAP, 0L, bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L);
    }

    static void unmap(long address, long bytes) {
        call(UNMAP, address, bytes);
    }

    /**
     * The JDK's cleaner holds this until the pages are garbage. A lambda would hold our class loader, whose static fields hold pages, so
     * neither would ever be freed. This object is made of the JDK's classes alone.
     */
    @SuppressWarnings("unchecked")
    private static Consumer<MemorySegment> unmapping(long address, long bytes) {
        MethodHandle unmap = MethodHandles.insertArguments(UNMAP, 0, address, bytes);
        return MethodHandleProxies.asInterfaceInstance(
                Consumer.class, MethodHandles.dropArguments(unmap, 0, Object.class));
    }

    /** For functions that are called too seldom for their speed to matter. */
    public static long call(MethodHandle function, Object... arguments) {
        try {
            return ((Number) function.invokeWithArguments(arguments)).longValue();
        } catch (Throwable e) {
            throw new LinkageError("a native call failed", e);
        }
    }

    static MethodHandle function(String name, FunctionDescriptor signature) {
        return Linker.nativeLinker()
                .downcallHandle(Linker.nativeLinker().defaultLookup().findOrThrow(name), signature);
    }
}
