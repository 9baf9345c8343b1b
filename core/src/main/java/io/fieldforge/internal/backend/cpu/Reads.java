package io.fieldforge.internal.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Reads single words of {@link HostMemory}, for loops. Once a JVM has read from several kinds of segment, a plain {@code get} makes virtual
 * calls, and a gather takes three times as long. A cast to the segment's own class tells HotSpot their targets.
 */
public final class Reads {
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();
    private static final Class<? extends MemorySegment> BYTES =
            MemorySegment.ofArray(new byte[0]).getClass();

    private Reads() {}

    public static int intAt(MemorySegment memory, long index) {
        if (memory.getClass() == NATIVE) {
            return NATIVE.cast(memory).get(JAVA_INT_UNALIGNED, index * Integer.BYTES);
        }
        return BYTES.cast(memory).get(JAVA_INT_UNALIGNED, index * Integer.BYTES);
    }

    public static long longAt(MemorySegment memory, long index) {
        if (memory.getClass() == NATIVE) {
            return NATIVE.cast(memory).get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
        }
        return BYTES.cast(memory).get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
    }
}
