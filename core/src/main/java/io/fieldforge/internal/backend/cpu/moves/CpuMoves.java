package io.fieldforge.internal.backend.cpu.moves;

import io.fieldforge.internal.arithmetic.field.Bits;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

public final class CpuMoves implements Moves {
    private static final long ZERO_ITEM = -1;

    /** Items in runs that are worth waking a thread for. */
    private static final long RUN_GRAIN = 64L * Loops.GRAIN;

    /** A tile and its image stay in the first-level cache. */
    private static final int TILE_BYTES = 16 << 10;

    /** Tiles that are worth waking a thread for. */
    private static final int TILE_GRAIN = 16;

    /** Fewer items do not repay the planning of a shuffle. */
    private static final int MIN_SHUFFLED = 1 << 12;

    private final DeviceStream stream;

    /** Where each of some items of the output comes from: an index of the input, or {@link #ZERO_ITEM}. */
    private interface Sources {
        long[] of(long first, int count);
    }

    public CpuMoves(DeviceStream stream) {
        this.stream = stream;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        if (layout.steps().columnStep() == 1 && out.length() > 0 && out.length() % layout.columns() == 0) {
            copyRuns(out, in, layout);
            return;
        }
        if (isWorthShuffling(out)
                && layout.equals(Layout.transposing(layout.columns(), layout.rows()))
                && out.length() % layout.steps().planeStep() == 0) {
            stream.step("rearrange", () -> transpose(out, in, layout.columns(), layout.rows()));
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
        int sideBits = Math.min(logRow / 2, logTileSide(out));
        if (!isWorthShuffling(out) || sideBits < logTileSide(out)) {
            permute("bit_reverse", out, in, index -> (index >> logRow << logRow) | Bits.reverse(index, logRow));
            return;
        }
        // An index is its top bits, its middle and its low bits. Those with one middle make a tile, whose rows are runs
        // on both sides.
        int middleBits = logRow - 2 * sideBits;
        Shuffle shuffle = new Shuffle(
                out.itemBytes(),
                IntStream.range(0, logRow)
                        .filter(bit -> bit < sideBits || bit >= sideBits + middleBits)
                        .mapToObj(bit -> new Shuffle.Axis(2, 1L << (logRow - 1 - bit), 1L << bit))
                        .toList());
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        stream.step(
                "bit_reverse",
                () -> Workers.forRange(out.length() >> (2 * sideBits), TILE_GRAIN, (from, to) -> {
                    for (long tile = from; tile < to; tile++) {
                        long row = tile >> middleBits << logRow;
                        long middle = tile & ((1L << middleBits) - 1);
                        shuffle.copy(
                                target,
                                row + (Bits.reverse(middle, middleBits) << sideBits),
                                source,
                                row + (middle << sideBits));
                    }
                }));
    }

    /** The input is some matrices of this size, each a row after another. */
    private static void transpose(Span out, Span in, long height, long width) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        int side = 1 << logTileSide(out);
        // The tiles of a thin matrix are longer. Their sides stay powers of two where they can, as vector registers
        // need.
        int tileWidth = (int) Math.min(width, Long.highestOneBit((long) side * side / Math.min(height, side)));
        int tileHeight = (int) Math.min(height, Integer.highestOneBit(side * side / tileWidth));
        long across = Math.ceilDiv(width, tileWidth);
        long tiles = across * Math.ceilDiv(height, tileHeight);
        Map<List<Integer>, Shuffle> bySize = new ConcurrentHashMap<>();
        long grain = Math.ceilDiv((long) TILE_GRAIN * side * side, (long) tileWidth * tileHeight);
        Workers.forRange(out.length() / (height * width) * tiles, grain, (from, to) -> {
            for (long index = from; index < to; index++) {
                long matrix = index / tiles * height * width;
                long top = index % tiles / across * tileHeight;
                long left = index % across * tileWidth;
                int rows = (int) Math.min(tileHeight, height - top);
                int columns = (int) Math.min(tileWidth, width - left);
                bySize.computeIfAbsent(
                                List.of(rows, columns),
                                _ -> new Shuffle(
                                        out.itemBytes(),
                                        List.of(
                                                new Shuffle.Axis(rows, 1, width),
                                                new Shuffle.Axis(columns, height, 1))))
                        .copy(target, matrix + left * height + top, source, matrix + top * width + left);
            }
        });
    }

    private static boolean isWorthShuffling(Span items) {
        return items.length() >= MIN_SHUFFLED && items.itemBytes() % Integer.BYTES == 0;
    }

    private static int logTileSide(Span items) {
        return Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(4, TILE_BYTES / items.itemBytes()))) / 2;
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
        stream.step(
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
        stream.step(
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
