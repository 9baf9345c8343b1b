package io.fieldforge.internal.backend.cpu.integers;

import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.util.Arrays;

/**
 * {@link IntegerOps#matmul}. A thread takes a tile of the product, and adds to each of its rows multiples of some rows of b, which stay in the first-level
 * cache meanwhile. Every row is an array of its own, since HotSpot vectorises a loop only if its arrays share their index.
 */
record CpuMatmul(Span out, Span a, Span b, IntegerOps.MatrixSizes sizes) {
    private static final int TILE_ROWS = 64;
    private static final int TILE_COLUMNS = 512;
    private static final int DEPTH = 8;

    /** The rows of b that are added in one pass over a row of sums. With more, the loop is too long for HotSpot to vectorise. */
    private static final int TERMS = 2;

    /** Products that are worth waking a thread for. */
    private static final int GRAIN = 1 << 18;

    void run() {
        int height = (int) Math.min(TILE_ROWS, sizes.rows());
        int width = (int) Math.min(TILE_COLUMNS, sizes.columns());
        long across = Math.ceilDiv(sizes.columns(), width);
        long down = Math.ceilDiv(sizes.rows(), height);
        long tiles = out.length() / sizes.rows() / sizes.columns() * down * across;
        Workers.forRange(tiles, Math.ceilDiv(GRAIN, sizes.inner() * height * width), (from, to) -> {
            Tile tile = new Tile(this, height, width);
            for (long index = from; index < to; index++) {
                tile.compute(index / across / down, index / across % down * height, index % across * width);
            }
        });
    }

    private static final class Tile {
        private final IntegerOps.MatrixSizes sizes;
        private final Integers left;
        private final Integers right;
        private final Integers results;
        private final long[][] sums;
        private final long[][] lines;
        private final long[] factors = new long[DEPTH];

        Tile(CpuMatmul product, int height, int width) {
            sizes = product.sizes;
            left = new Integers(product.a);
            right = new Integers(product.b);
            results = new Integers(product.out);
            sums = new long[height][width];
            lines = new long[DEPTH][width];
        }

        void compute(long matrix, long top, long start) {
            int rows = (int) Math.min(sums.length, sizes.rows() - top);
            int columns = (int) Math.min(sums[0].length, sizes.columns() - start);
            long firstRow = matrix * sizes.rows() + top;
            for (long done = 0; done < sizes.inner(); done += DEPTH) {
                int depth = (int) Math.min(DEPTH, sizes.inner() - done);
                for (int k = 0; k < depth; k++) {
                    right.load((matrix * sizes.inner() + done + k) * sizes.columns() + start, columns, lines[k]);
                }
                Arrays.fill(factors, 0);
                for (int row = 0; row < rows; row++) {
                    left.load((firstRow + row) * sizes.inner() + done, depth, factors);
                    for (int k = 0; k < depth; k += TERMS) {
                        addTerms(sums[row], k, columns);
                    }
                }
            }
            for (int row = 0; row < rows; row++) {
                results.store((firstRow + row) * sizes.columns() + start, columns, sums[row]);
                Arrays.fill(sums[row], 0);
            }
        }

        private void addTerms(long[] row, int k, int columns) {
            long a0 = factors[k];
            long a1 = factors[k + 1];

            long[] b0 = lines[k];
            long[] b1 = lines[k + 1];

            for (int j = 0; j < columns; j++) {
                row[j] += a0 * b0[j] + a1 * b1[j];
            }
        }
    }
}
