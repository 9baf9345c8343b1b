package io.fieldforge.internal.backend.cpu.moves;

import io.fieldforge.internal.arithmetic.field.Bits;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

public final class CpuMoves implements Moves {
    /** A tile and its image stay in the first-level cache. */
    private static final int TILE_BYTES = 16 << 10;

    /** Tiles that are worth waking a thread for. */
    private static final int TILE_GRAIN = 16;

    /** Fewer items do not repay the planning of a shuffle. */
    private static final int MIN_SHUFFLED = 1 << 12;

    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[TILE_BYTES]);

    private final DeviceStream stream;

    /** For some items of the output, the index of each in the input. */
    private interface Sources {
        long[] of(long first, int count);
    }

    public CpuMoves(DeviceStream stream) {
        this.stream = stream;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        if (isWorthShuffling(out) && layout.transposes(out.length())) {
            stream.step("rearrange", () -> transpose(out, in, layout.columns(), layout.rows()));
        } else {
            stream.step("rearrange", new Rearrangement(out, in, layout)::run);
        }
    }

    @Override
    public void bitReverse(Span out, Span in, int logRow) {
        int sideBits = logTileSide(out);
        // An index is its top bits, its middle and its low bits. Those with one middle make a tile, whose rows are runs
        // on both sides. Short rows have no middle, and a tile takes several.
        int middleBits = Math.max(0, logRow - 2 * sideBits);
        int logGroup = Math.max(logRow, 2 * sideBits);
        long whole = isWorthShuffling(out) ? out.length() >> logGroup << logGroup : 0;
        if (whole < out.length()) {
            collect("bit_reverse", out.from(whole), in.from(whole), (first, count) -> {
                long[] sources = new long[count];
                Arrays.setAll(sources, i -> ((first + i) >> logRow << logRow) | Bits.reverse(first + i, logRow));
                return sources;
            });
        }
        if (whole == 0) {
            return;
        }
        Shuffle shuffle = Shuffle.of(
                out.itemBytes(),
                IntStream.range(0, logGroup)
                        .filter(bit -> bit < sideBits || bit >= sideBits + middleBits)
                        .mapToObj(bit -> new Shuffle.Axis(2, 1L << (bit < logRow ? logRow - 1 - bit : bit), 1L << bit))
                        .toList());
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        stream.step(
                "bit_reverse",
                () -> Workers.forRange(whole >> (logGroup - middleBits), TILE_GRAIN, (from, to) -> {
                    for (long tile = from; tile < to; tile++) {
                        long row = tile >> middleBits << logGroup;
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

        long grain = Math.ceilDiv((long) TILE_GRAIN * side * side, (long) tileWidth * tileHeight);
        Workers.forRange(out.length() / (height * width) * tiles, grain, (from, to) -> {
            for (long index = from; index < to; index++) {
                long matrix = index / tiles * height * width;
                long top = index % tiles / across * tileHeight;
                long left = index % across * tileWidth;
                int rows = (int) Math.min(tileHeight, height - top);
                int columns = (int) Math.min(tileWidth, width - left);
                Shuffle.of(
                                out.itemBytes(),
                                List.of(new Shuffle.Axis(rows, 1, width), new Shuffle.Axis(columns, height, 1)))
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
        collect("gather", out, in, (first, count) -> HostMemory.longs(indices.slice(first, count)));
    }

    @Override
    public long find(Search search, Span a, Span b) {
        MemorySegment items = HostMemory.of(a);
        MemorySegment others = HostMemory.of(b);
        long bytes = items.byteSize();
        boolean backwards = search == Search.LAST_NON_ZERO;
        Loops.FirstIndex found = new Loops.FirstIndex();
        Workers.Range inRange = (from, to) -> {
            for (long at = from; at < to && !found.isBefore(at); at += TILE_BYTES) {
                long count = Math.min(TILE_BYTES, to - at);
                long distance = backwards
                        ? zerosAtEnd(items.asSlice(bytes - at - count, count))
                        : MemorySegment.mismatch(items, at, at + count, others, at, at + count);
                if (distance >= 0) {
                    found.report(at + distance);
                }
            }
        };
        // Many searches end at once, and should wake no thread.
        long head = Math.min(bytes, TILE_BYTES);
        inRange.run(0, head);
        if (found.get() < 0) {
            Workers.forRange(bytes - head, HostMemory.GRAIN_BYTES, (from, to) -> inRange.run(head + from, head + to));
        }
        return found.get() < 0 ? -1 : (backwards ? bytes - 1 - found.get() : found.get()) / a.itemBytes();
    }

    /** How many zero bytes follow the last other one of at most a tile; −1 if there is no other. */
    private static long zerosAtEnd(MemorySegment bytes) {
        long end = bytes.byteSize();
        // Ever shorter pieces of zeros come off the end, until the last byte is not zero.
        for (long piece = Long.highestOneBit(end); piece > 0; piece /= 2) {
            if (end >= piece && MemorySegment.mismatch(bytes, end - piece, end, ZEROS, 0, piece) < 0) {
                end -= piece;
            }
        }
        return end == 0 ? -1 : bytes.byteSize() - end;
    }

    private void collect(String name, Span out, Span in, Sources sources) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        stream.step(
                name,
                () -> Workers.forRange(out.length(), 4 * Loops.GRAIN, (from, to) -> {
                    ItemCollector items = ItemCollector.of(out.itemBytes(), to - from);
                    for (long first = from; first < to; first += items.capacity) {
                        int count = (int) Math.min(items.capacity, to - first);
                        items.take(sources.of(first, count), source);
                        items.flush(target, first, count);
                    }
                }));
    }
}
