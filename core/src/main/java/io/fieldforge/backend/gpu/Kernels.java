package io.fieldforge.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Buffer;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Launches the kernels of one file, which is compiled when the first is needed. */
final class Kernels {
    static final int LIGHT = 256;
    static final int HEAVY = 128;
    /** Reported indices have 32 bits, so a search takes a long vector in pieces. */
    private static final long SEARCH_PIECE = 1L << 30;

    private final GpuLane lane;
    private final KernelFile file;
    private final int groupSize;

    /** Launches a kernel that lowers {@code found} to the index, from {@code from}, of what it seeks. */
    interface Search {
        void launch(Buffer found, long from, int count);
    }

    Kernels(GpuLane lane, KernelFile file, int groupSize) {
        this.lane = lane;
        this.file = file;
        this.groupSize = groupSize(lane, groupSize);
    }

    static int groupSize(GpuLane lane, int wanted) {
        return Math.min(wanted, Integer.highestOneBit(lane.info().maxGroupSize()));
    }

    int groupSize() {
        return groupSize;
    }

    /** Launches at least {@code threads}. A span becomes two arguments; a boolean or an enum, a uint. */
    void run(String name, long threads, Object... arguments) {
        if (threads == 0) {
            return;
        }
        List<Object> values = new ArrayList<>();
        for (Object argument : arguments) {
            switch (argument) {
                case Span span -> Collections.addAll(values, span.buffer(), span.offset());
                case FieldElement element -> values.add(element.toBytes(Encoding.MONTGOMERY));
                case Boolean flag -> values.add(flag ? 1 : 0);
                case Enum<?> constant -> values.add(constant.ordinal());
                default -> values.add(argument);
            }
        }
        lane.launch(lane.program(file).function(name), Math.ceilDiv(threads, groupSize), groupSize, values);
    }

    /** The first index found, or −1. Every piece is searched, as a kernel may also convert it. */
    long first(long count, Search search) {
        long first = -1;
        try (Workspace temporary = lane.workspace()) {
            Span found = temporary.allocate(1, Integer.BYTES);
            for (long from = 0; from < count; from += SEARCH_PIECE) {
                lane.upload(found, MemorySegment.ofArray(new int[] {-1}));
                search.launch(found.buffer(), from, (int) Math.min(SEARCH_PIECE, count - from));
                int index = lane.download(found).get(JAVA_INT_UNALIGNED, 0);
                first = first < 0 && index >= 0 ? from + index : first;
            }
        }
        return first;
    }

    /** Threads for a loop over {@code count} items in which each should take at least {@code run}. */
    long strided(long count, int run) {
        return Math.min(Math.ceilDiv(count, run), 4L * lane.backend().parallelism());
    }
}
