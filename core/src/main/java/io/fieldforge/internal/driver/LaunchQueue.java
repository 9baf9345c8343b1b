package io.fieldforge.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/** A queue that also runs kernels. */
public interface LaunchQueue extends MemoryQueue {
    /** An argument that stands for dynamic local memory. */
    record Local(int bytes) {}

    /** Each argument is a {@link Buffer}, a {@link Local}, or a value: an Integer, a Long or a byte[]. */
    void launch(Program.Function function, long groups, int groupSize, List<Object> arguments);

    /** The bytes of an argument that is passed by value. */
    static MemorySegment value(SegmentAllocator memory, Object argument) {
        return switch (argument) {
            case Integer number -> memory.allocateFrom(JAVA_INT, number);
            case Long number -> memory.allocateFrom(JAVA_LONG, number);
            case byte[] bytes -> memory.allocateFrom(JAVA_BYTE, bytes);
            default -> throw new IllegalArgumentException("not a kernel argument: " + argument.getClass());
        };
    }
}
