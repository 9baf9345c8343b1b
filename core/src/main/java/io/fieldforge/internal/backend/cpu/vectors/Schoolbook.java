package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;

/** {@link PolynomialOps#convolve}. Each coefficient of the shorter factor adds a shifted multiple of the longer. */
public final class Schoolbook {
    private static final int BLOCK_SCALE = 2;
    private static final int MIN_TILED_ROWS = 8;

    private final Blocks blocks;
    private final Rows zero;
    private final Span out;
    private final Span longer;
    private final Span shorter;
    private final long rows;
    private final long longLength;
    private final long shortLength;
    private final long length;

    public Schoolbook(Field field, Span out, Span a, Span b, long rows) {
        blocks = new Blocks(field, out.length(), BLOCK_SCALE);
        zero = blocks.uniform(field.zero());
        this.out = out;
        longer = a.length() < b.length() ? b : a;
        shorter = a.length() < b.length() ? a : b;
        this.rows = rows;
        longLength = longer.length() / rows;
        shortLength = shorter.length() / rows;
        length = out.length() / rows;
    }

    public void run() {
        if (rows >= MIN_TILED_ROWS && Tile.fits(blocks, length)) {
            blocks.inParallel(rows, longLength * shortLength, this::sideBySide);
            return;
        }
        int width = (int) Math.min(length, blocks.capacity);
        long pieces = Math.ceilDiv(length, width);
        blocks.inParallel(rows * pieces, width * shortLength, (from, to) -> {
            Rows sums = blocks.allocate();
            Rows terms = blocks.allocate();
            Rows factor = blocks.allocate();
            for (long task = from; task < to; task++) {
                long first = task % pieces * width;
                piece(task / pieces, first, (int) Math.min(width, length - first), sums, terms, factor);
            }
        });
    }

    private void sideBySide(long from, long to) {
        Tile left = new Tile(blocks, (int) length);
        Tile right = new Tile(blocks, (int) length);
        Tile sums = new Tile(blocks, (int) length);
        for (long first = from; first < to; first += sums.height) {
            int count = (int) Math.min(sums.height, to - first);
            left.load(longer, first, count, (int) longLength);
            right.load(shorter, first, count, (int) shortLength);
            blocks.fill(sums.line(0), 0, (int) length * sums.height, zero);
            for (int i = 0; i < longLength; i++) {
                for (int k = 0; k < shortLength; k++) {
                    blocks.run(
                            Recipe.MULTIPLY_ADD,
                            count,
                            sums.line(i + k),
                            left.line(i),
                            right.line(k),
                            sums.line(i + k));
                }
            }
            sums.store(out, first, count, (int) length);
        }
    }

    /** Some coefficients of one row's product. Zeros stand for those of the longer factor that it lacks. */
    private void piece(long row, long first, int count, Rows sums, Rows terms, Rows factor) {
        blocks.fill(sums, 0, count, zero);
        for (long k = Math.max(0, first - longLength + 1); k < Math.min(shortLength, first + count); k++) {
            int low = (int) Math.max(0, k - first);
            int high = (int) Math.min(count, k + longLength - first);
            int start = low & -blocks.granule;
            blocks.packing.load(HostMemory.of(longer), row * longLength + first + low - k, high - low, terms, low);
            blocks.fill(terms, start, low, zero);
            blocks.fill(terms, high, (high + blocks.granule - 1) & -blocks.granule, zero);
            blocks.run(
                    Recipe.MULTIPLY_ADD,
                    high - start,
                    blocks.at(sums, start),
                    blocks.at(terms, start),
                    blocks.uniform(shorter, row * shortLength + k, factor),
                    blocks.at(sums, start));
        }
        blocks.store(out, row * length + first, count, sums);
    }
}
