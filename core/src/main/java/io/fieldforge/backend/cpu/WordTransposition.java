package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;

/** Transposes matrices of 32-bit items a tile at a time, since a copy for each item would cost many times more. */
record WordTransposition(long height, long width) {
    /** A tile and its transpose stay in the first-level cache. */
    private static final int TILE_SIDE = 64;

    private static final int TILE_ITEMS = TILE_SIDE * TILE_SIDE;

    /** Items that are worth waking a thread for. */
    private static final int GRAIN = 16 * TILE_ITEMS;

    /** The input is some matrices of this size, each a row after another. */
    void run(Span out, Span in) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        int tileWidth = (int) Math.min(width, TILE_ITEMS / Math.min(height, TILE_SIDE));
        int tileHeight = (int) Math.min(height, TILE_ITEMS / tileWidth);
        long across = Math.ceilDiv(width, tileWidth);
        long tiles = across * Math.ceilDiv(height, tileHeight);
        Workers.forRange(out.length() / (height * width) * tiles, GRAIN / (tileWidth * tileHeight), (from, to) -> {
            int[] tile = new int[tileWidth * tileHeight];
            int[] transposed = new int[tile.length];
            for (long index = from; index < to; index++) {
                long matrix = index / tiles * height * width;
                long top = index % tiles / across * tileHeight;
                long left = index % across * tileWidth;
                int rows = (int) Math.min(tileHeight, height - top);
                int columns = (int) Math.min(tileWidth, width - left);
                for (int at = 0, run = columns == width ? rows * columns : columns; at < rows * columns; at += run) {
                    long first = matrix + (top + at / columns) * width + left;
                    MemorySegment.copy(source, JAVA_INT_UNALIGNED, first * Integer.BYTES, tile, at, run);
                }
                transpose(transposed, tile, rows, columns);
                for (int at = 0, run = rows == height ? rows * columns : rows; at < rows * columns; at += run) {
                    long first = matrix + (left + at / rows) * height + top;
                    MemorySegment.copy(transposed, at, target, JAVA_INT_UNALIGNED, first * Integer.BYTES, run);
                }
            }
        });
    }

    private static void transpose(int[] target, int[] source, int rows, int columns) {
        for (int column = 0; column < columns; column++) {
            for (int row = 0; row < rows; row++) {
                target[column * rows + row] = source[row * columns + column];
            }
        }
    }
}
