package io.fieldforge.internal.backend;

import java.util.ArrayList;
import java.util.List;

/**
 * Some stages of a Cooley-Tukey transform that takes natural order to bit-reversed order. The stage of index bit s maps
 * (u, v) to (u + t·v, u − t·v), where t is entry index / 2^(s+1) of the {@link TwiddleCache}'s table. So no pass needs
 * twiddles of its own, and block 0 of each stage needs no product.
 *
 * <p>A pass works on tiles. A tile's rows are the index bits that the pass transforms; its columns are other bits,
 * chosen so that memory is read and written in runs.
 *
 * @param reversedLoad whether the input is in bit-reversed order
 * @param reversedStore whether to write each element to the bit-reversal of its index, which is natural order
 */
public record NttPass(
        int logSize,
        int rowShift,
        int rowBits,
        int columnShift,
        int columnBits,
        boolean reversedLoad,
        boolean reversedStore) {
    /** Shorter runs waste memory bandwidth. */
    private static final int RUN_BYTES = 32;

    /** log₂ of the elements of a tile, and of the most rows that it may have. */
    public record Tiling(int logTile, int maxRowBits) {
        /** One pass if a tile holds the transform. Otherwise, the fewest columns that make a run in memory. */
        public static Tiling fewestPasses(int logSize, int logTile, int itemBytes) {
            int runBits = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(1, RUN_BYTES / itemBytes)));
            return new Tiling(logTile, logSize <= logTile ? logTile : Math.max(1, logTile - runBits));
        }

        /** For a batch that fits in the cache, where runs of two elements waste little. The tile doubles if one pass then suffices. */
        public static Tiling inCache(int logSize, int logTile) {
            int logWhole = Math.max(logSize, logTile);
            return logSize <= logTile + 1 ? new Tiling(logWhole, logWhole) : new Tiling(logTile, logTile - 1);
        }
    }

    public static List<NttPass> plan(int logSize, Tiling tiling, Transform.Order in, Transform.Order out) {
        boolean reversedIn = in == Transform.Order.REVERSED;
        boolean reversedOut = out == Transform.Order.REVERSED;
        int count = Math.max(1, Math.ceilDiv(logSize, tiling.maxRowBits));
        int logTile = count > 1 ? Math.min(logSize, tiling.logTile) : tiling.logTile;
        List<NttPass> passes = new ArrayList<>();
        int remaining = logSize;
        for (int pass = 0; pass < count; pass++) {
            int rowBits = Math.ceilDiv(remaining, count - pass);
            remaining -= rowBits;
            boolean last = remaining == 0;
            int columnBits = last ? logTile - rowBits : Math.min(logTile - rowBits, remaining);
            int lastShift = count > 1 && !reversedOut ? logSize - columnBits : rowBits;
            passes.add(new NttPass(
                    logSize,
                    remaining,
                    rowBits,
                    last ? lastShift : 0,
                    columnBits,
                    pass == 0 && reversedIn,
                    last && !reversedOut));
        }
        return passes;
    }

    public int tileBits() {
        return rowBits + columnBits;
    }

    /** The last tile may reach past a batch of small transforms. */
    public long tiles(long length) {
        return Math.ceilDiv(length, 1L << tileBits());
    }

    /** The index in the batch of an element of a tile. */
    public long index(long tile, int row, int column) {
        long origin = rowShift < columnShift
                ? withGap(withGap(tile, rowShift, rowBits), columnShift, columnBits)
                : withGap(withGap(tile, columnShift, columnBits), rowShift, rowBits);
        return origin | (long) row << rowShift | (long) column << columnShift;
    }

    private static long withGap(long value, int position, int bits) {
        return (value >> position << (position + bits)) | (value & ((1L << position) - 1));
    }
}
