package io.fieldforge.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * Writes to memory segments in the one way that HotSpot 25 compiles correctly.
 *
 * <p>The JDK does a short {@code MemorySegment.copy}, {@code copyFrom} or {@code fill} in a Java loop. Once that loop
 * has written to two kinds of array, such as a {@code byte[]} and an {@code int[]}, the optimising compiler drops every
 * other store of it. What it has seen is shared by the whole JVM, so another library's arrays are enough. The forms of
 * {@code copy} that take a layout have no such loop: they go straight to the JVM's own copy.
 *
 * <p>So no code of this project calls those methods, or {@code set}, which in a loop of ours would have the same shape.
 * {@code SegmentWritesTest} holds that, and {@code hot/LostStores.java} shows the fault in a few lines.
 */
public final class Memory {
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[16 << 10]);

    private Memory() {}

    /** Copies all of {@code source} to the start of {@code target}. */
    public static void copy(MemorySegment source, MemorySegment target) {
        copy(source, 0, target, 0, source.byteSize());
    }

    public static void copy(
            MemorySegment source, long sourceOffset, MemorySegment target, long targetOffset, long bytes) {
        MemorySegment.copy(source, JAVA_BYTE, sourceOffset, target, JAVA_BYTE, targetOffset, bytes);
    }

    public static void zero(MemorySegment target, long offset, long bytes) {
        for (long done = 0; done < bytes; done += ZEROS.byteSize()) {
            copy(ZEROS, 0, target, offset + done, Math.min(ZEROS.byteSize(), bytes - done));
        }
    }

    /**
     * The segment as an argument of machine code, whose caller keeps it from being freed meanwhile. Else each call would count itself in and out
     * of the arena, and all threads would contend for that one counter.
     */
    public static MemorySegment unguarded(MemorySegment segment) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("the memory has been freed");
        }
        return segment.isNative() ? MemorySegment.ofAddress(segment.address()) : segment;
    }

    /** Whether threads other than this one may touch the segment. */
    public static boolean isShared(MemorySegment segment) {
        return segment.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    }
}
