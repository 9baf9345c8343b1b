package io.fieldforge.internal.driver;

import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The host's side of a transfer: one segment, or several that are read and written as if they followed each other. */
public final class HostBytes {
    private final List<MemorySegment> segments;

    /** Where each segment starts in the whole. None is empty, so these ascend. */
    private final long[] starts;

    private final long first;
    private final long size;

    private interface Overlap {
        void take(MemorySegment segment, long inSegment, long inThis, long bytes);
    }

    private HostBytes(List<MemorySegment> segments, long[] starts, long first, long size) {
        this.segments = segments;
        this.starts = starts;
        this.first = first;
        this.size = size;
    }

    public static HostBytes of(MemorySegment segment) {
        return new HostBytes(List.of(segment), new long[] {0}, 0, segment.byteSize());
    }

    public static HostBytes of(List<MemorySegment> all) {
        List<MemorySegment> segments =
                all.stream().filter(segment -> segment.byteSize() > 0).toList();
        long[] starts = new long[segments.size()];
        long size = 0;
        for (int i = 0; i < starts.length; i++) {
            starts[i] = size;
            size += segments.get(i).byteSize();
        }
        return new HostBytes(segments, starts, 0, size);
    }

    public long size() {
        return size;
    }

    public HostBytes slice(long offset, long bytes) {
        return new HostBytes(segments, starts, first + Objects.checkFromIndexSize(offset, bytes, size), bytes);
    }

    /** Copies all of these bytes to the start of the target. */
    public void readInto(MemorySegment target) {
        forEachOverlap((segment, inSegment, inThis, bytes) -> Memory.copy(segment, inSegment, target, inThis, bytes));
    }

    /** Overwrites all of these bytes with the first of the source. */
    public void fillFrom(MemorySegment source) {
        forEachOverlap((segment, inSegment, inThis, bytes) -> Memory.copy(source, inThis, segment, inSegment, bytes));
    }

    /** As {@link Workers#forRange}, on the calling thread alone if a segment is confined to it. */
    public void forRange(long count, long grain, Workers.Range body) {
        Workers.forRange(segments, count, grain, body);
    }

    private void forEachOverlap(Overlap overlap) {
        int found = Arrays.binarySearch(starts, first);
        int index = found >= 0 ? found : -found - 2;
        for (long done = 0; done < size; index++) {
            MemorySegment segment = segments.get(index);
            long inSegment = first + done - starts[index];
            long bytes = Math.min(size - done, segment.byteSize() - inSegment);
            overlap.take(segment, inSegment, done, bytes);
            done += bytes;
        }
    }
}
