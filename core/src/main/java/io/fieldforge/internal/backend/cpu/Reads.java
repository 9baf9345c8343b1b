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

    /** Of short segments of one size. The JDK's own comparison stops using vector instructions in a JVM that has seen several kinds. */
    public static boolean areEqual(MemorySegment a, MemorySegment b) {
        int words = (int) (a.byteSize() / Long.BYTES);
        long differences = 0;
        for (int i = 0; i < words; i++) {
            differences |= longAt(a, i) ^ longAt(b, i);
        }
        long end = (long) words * Long.BYTES;
        return differences == 0 && MemorySegment.mismatch(a, end, a.byteSize(), b, end, b.byteSize()) < 0;
    }

    public static long longAt(MemorySegment memory, long index) {
        if (memory.getClass() == NATIVE) {
            return NATIVE.cast(memory).get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
        }
        return BYTES.cast(memory).get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
    }
}
