package io.fieldforge.internal.compiler.target.pages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/**
 * Memory for large vectors, on Linux. An arena's own is cleared by one thread, 4 KiB at a time, which can take longer than all cores
 * need for the work. This is cleared by whichever thread touches it first, 2 MiB at a time if the system allows.
 */
public final class HugePages {
    private static final int PREFER_HUGE_PAGES = 14;
    private static final MethodHandle ADVISE =
            Mapping.function("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

    private HugePages() {}

    /** Memory until the arena is closed. Empty if the system refuses. It needs native access. */
    public static Optional<MemorySegment> allocate(long bytes, Arena arena) {
        Optional<MemorySegment> memory = Mapping.of(bytes, arena);
        memory.ifPresent(pages -> Mapping.call(ADVISE, pages.address(), bytes, PREFER_HUGE_PAGES));
        return memory;
    }
}
