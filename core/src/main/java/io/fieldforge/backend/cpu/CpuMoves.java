package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.arithmetic.Bits;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.Moves;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Memory;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

final class CpuMoves implements Moves {
    private static final long ZERO_ITEM = -1;

    /** Items in runs that are worth waking a thread for. */
    private static final long RUN_GRAIN = 64L * Loops.GRAIN;

    /** A run of small items fills a few cache lines. */
    private static final int SQUARE_BITS = 6;

    private final Lane lane;

    /** Where each of some items of the output comes from: an index of the input, or {@link #ZERO_ITEM}. */
    private interface Sources {
        long[] of(long first, int count);
    }

    CpuMoves(Lane lane) {
        this.lane = lane;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        if (layout.steps().columnStep() == 1 && out.length() > 0 && out.length() % layout.columns() == 0) {
            copyRuns(out, in, layout);
            return;
        }
        if (out.itemBytes() == Integer.BYTES
                && out.length() > 0
                && layout.equals(Layout.transposing(layout.columns(), layout.rows()))
                && out.length() % layout.steps().planeStep() == 0) {
            lane.step("rearrange", () -> new WordTransposition(layout.columns(), layout.rows()).run(out, in));
            return;
        }
        permute("rearrange", out, in, index -> {
            long column = index % layout.columns();
            return column < layout.window().firstColumn()
                            || column >= layout.window().endColumn()
                    ? ZERO_ITEM
                    : startOfRow(layout, index / layout.columns())
                            + column * layout.steps().columnStep();
        });
    }

    @Override
    public void bitReverse(Span out, Span in, int logRow) {
        if (logRow < 2 * SQUARE_BITS || out.itemBytes() > Long.BYTES) {
            permute("bit_reverse", out, in, index -> (index >> logRow << logRow) | Bits.reverse(index, logRow));
            return;
        }
        // An index is its top bits, its middle and its low bits. Those with one middle make a square, which is read and
        // written in runs.
        int middleBits = logRow - 2 * SQUARE_BITS;
        int side = 1 << SQUARE_BITS;
        int width = out.itemBytes() / Integer.BYTES;
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        int[] sources = IntStream.range(0, side * side * width)
                .map(word -> (int) Bits.reverse(word / width, 2 * SQUARE_BITS) * width + word % width)
                .toArray();
        lane.step(
                "bit_reverse",
                () -> Workers.forRange(out.length() >> (2 * SQUARE_BITS), side, (from, to) -> {
                    int[] square = new int[sources.length];
                    int[] reversed = new int[sources.length];
                    for (long index = from; index < to; index++) {
                        long row = index >> middleBits << logRow;
                        long middle = index & ((1L << middleBits) - 1);
                        for (int top = 0; top < side; top++) {
                            long start = row + (((long) top << middleBits | middle) << SQUARE_BITS);
                            MemorySegment.copy(
                                    source,
                                    JAVA_INT_UNALIGNED,
                                    start * in.itemBytes(),
                                    square,
                                    top * side * width,
                                    side * width);
                        }
                        Arrays.setAll(reversed, word -> square[sources[word]]);
                        for (int top = 0; top < side; top++) {
                            long start = row
                                    + (((long) top << middleBits | Bits.reverse(middle, middleBits)) << SQUARE_BITS);
                            MemorySegment.copy(
                                    reversed,
                                    top * side * width,
                                    target,
                                    JAVA_INT_UNALIGNED,
                                    start * in.itemBytes(),
                                    side * width);
                        }
                    }
                }));
    }

    @Override
    public void gather(Span out, Span in, Span indices) {
        copyItems("gather", out, in, (first, count) -> HostMemory.longs(indices.slice(first, count)));
    }

    @Override
    public long find(Search search, Span a, Span b) {
        MemorySegment items = HostMemory.of(a);
        int size = a.itemBytes();
        if (search == Search.FIRST_DIFFERENCE) {
            return Math.floorDiv(items.mismatch(HostMemory.of(b)), size);
        }
        MemorySegment zero = MemorySegment.ofArray(new byte[size]);
        boolean wantZero = search == Search.FIRST_ZERO;
        for (long step = 0; step < a.length(); step++) {
            long i = wantZero ? step : a.length() - 1 - step;
            if ((MemorySegment.mismatch(items, i * size, (i + 1) * size, zero, 0, size) < 0) == wantZero) {
                return i;
            }
        }
        return -1;
    }

    /** Each row is zeros, a run of the input, and zeros again. */
    private void copyRuns(Span out, Span in, Layout layout) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        int size = out.itemBytes();
        long columns = layout.columns();
        long first = Math.clamp(layout.window().firstColumn(), 0, columns);
        long end = Math.clamp(layout.window().endColumn(), first, columns);
        long rows = out.length() / columns;
        lane.step(
                "rearrange",
                () -> Workers.forRange(rows, Math.ceilDiv(RUN_GRAIN, columns + 1), (from, to) -> {
                    for (long row = from; row < to; row++) {
                        Memory.zero(target, row * columns * size, first * size);
                        if (first < end) {
                            Memory.copy(
                                    source,
                                    (startOfRow(layout, row) + first) * size,
                                    target,
                                    (row * columns + first) * size,
                                    (end - first) * size);
                        }
                        Memory.zero(target, (row * columns + end) * size, (columns - end) * size);
                    }
                }));
    }

    private static long startOfRow(Layout layout, long row) {
        return layout.start()
                + row / layout.rows() * layout.steps().planeStep()
                + row % layout.rows() * layout.steps().rowStep();
    }

    private void permute(String name, Span out, Span in, LongUnaryOperator sourceOf) {
        copyItems(name, out, in, (first, count) -> {
            long[] sources = new long[count];
            Arrays.setAll(sources, i -> sourceOf.applyAsLong(first + i));
            return sources;
        });
    }

    private void copyItems(String name, Span out, Span in, Sources sources) {
        MemorySegment source = HostMemory.of(in);
        lane.step(
                name,
                () -> Workers.forRange(out.length(), 4 * Loops.GRAIN, (from, to) -> {
                    for (long first = from; first < to; first += Loops.GRAIN) {
                        long[] indices = sources.of(first, (int) Math.min(Loops.GRAIN, to - first));
                        copyBlock(HostMemory.of(out.from(first)), source, out.itemBytes(), indices);
                    }
                }));
    }

    /** Neighbouring items go in one copy. */
    private static void copyBlock(MemorySegment target, MemorySegment source, long size, long[] indices) {
        for (int start = 0, end = 1; start < indices.length; start = end++) {
            if (indices[start] == ZERO_ITEM) {
                Memory.zero(target, start * size, size);
                continue;
            }
            while (end < indices.length && indices[end] == indices[end - 1] + 1) {
                end++;
            }
            Memory.copy(source, indices[start] * size, target, start * size, (end - start) * size);
        }
    }
}
