package io.fieldforge.internal.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A cyclic convolution of points as one round of scalar multiplications, between sums with small weights. For 64 points it takes 229
 * multiplications, none of which waits for another; two FFTs take 322, in eleven rounds.
 *
 * <p>The convolution is a product with a matrix that has one value on each diagonal. Cut into r × r blocks, each block is such a
 * matrix again, and the whole product follows from fewer than r² products of blocks, by the transpose of Toom and Cook's method. All
 * of its divisions fall on the scalars. Each level cuts every block, until blocks are single scalars. The first block of a level is
 * circulant, which saves more.
 *
 * @param levels from the whole matrix down
 */
record ToomCook(List<Level> levels) {
    /** Each level leaves its diagonals too large by this. It has no prime factor above 5, so every scalar field can divide by it. */
    static final int DENOMINATOR = 360;

    /** Products modulo X² − 1, from the values at 1 and −1. */
    private static final Scheme CIRCULANT_HALVES =
            new Scheme(new long[][] {{1, 1}, {1, -1}}, new long[][] {{1, 1}, {1, -1}}, 2);

    /** Products modulo X⁴ − 1, from the values at 1 and −1 and Karatsuba's three products modulo X² + 1. */
    private static final Scheme CIRCULANT_QUARTERS = new Scheme(
            new long[][] {{1, 1, 1, 1}, {1, -1, 1, -1}, {1, 0, -1, 0}, {0, 1, 0, -1}, {1, 1, -1, -1}},
            new long[][] {{1, 1, 1, 1}, {1, -1, 1, -1}, {2, -2, -2, 2}, {-2, -2, 2, 2}, {0, 2, 0, -2}},
            4);

    /** Whole products of cubics, from the values at 0, ∞, ±1, ±2 and 1/2. The second table is Lagrange's basis on those points. */
    private static final Scheme QUARTERS = new Scheme(
            new long[][] {
                {1, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}, {1, -1, 1, -1}, {1, 2, 4, 8}, {1, -2, 4, -8}, {8, 4, 2, 1}
            },
            new long[][] {
                {360, -720, -450, 900, 90, -180, 0},
                {0, -720, 1440, 900, -1800, -180, 360},
                {0, -240, 240, 540, -60, -120, 0},
                {0, -80, 240, -140, -60, 40, 0},
                {0, 10, -15, -20, 15, 10, 0},
                {0, 6, -15, 0, 15, -6, 0},
                {0, 16, 0, -20, 0, 4, 0}
            },
            DENOMINATOR);

    private static final Map<Integer, ToomCook> PLANS = new ConcurrentHashMap<>();

    /**
     * One cut of every block. A block of n rows has 2n − 1 diagonals, the lowest last.
     *
     * @param spread from the points that the blocks multiply to those that the smaller blocks do
     * @param diagonals from the diagonals of the blocks to those of the smaller ones; on the first level, from the taps
     * @param gather from the products of the smaller blocks to those of the blocks
     */
    record Level(IntegerMatrix spread, IntegerMatrix diagonals, IntegerMatrix gather) {}

    /**
     * A way to multiply two short polynomials, with a row of each table for each product of values.
     *
     * @param evaluation the weight of each coefficient of a factor in the value
     * @param interpolation the weight of the product in each coefficient of the result, over the denominator
     */
    private record Scheme(long[][] evaluation, long[][] interpolation, int denominator) {
        int radix() {
            return evaluation[0].length;
        }

        int products() {
            return evaluation.length;
        }
    }

    static ToomCook of(int logSize) {
        return PLANS.computeIfAbsent(logSize, ToomCook::plan);
    }

    /** The scalar multiplications, without making the plan. */
    static long products(int logSize) {
        long blocks = logSize % 2 == 0 ? 1 : CIRCULANT_HALVES.products();
        for (int level = 0; level < logSize / 2; level++) {
            blocks = CIRCULANT_QUARTERS.products() + (blocks - 1) * QUARTERS.products();
        }
        return blocks;
    }

    private static ToomCook plan(int logSize) {
        List<Level> levels = new ArrayList<>();
        int blocks = 1;
        for (int logBlock = logSize; logBlock > 0; logBlock -= 2 - logBlock % 2) {
            Cut cut = new Cut(1 << logBlock, logBlock == logSize);
            cut.add(0, logBlock % 2 == 0 ? CIRCULANT_QUARTERS : CIRCULANT_HALVES);
            IntStream.range(1, blocks).forEach(block -> cut.add(block, QUARTERS));
            levels.add(cut.finish());
            blocks = cut.smallerBlocks;
        }
        return new ToomCook(List.copyOf(levels));
    }

    /** Writes the matrices of one level, a block at a time. */
    private static final class Cut {
        private final int size;
        private final boolean readsTaps;
        private final List<List<IntegerMatrix.Entry>> spread = new ArrayList<>();
        private final List<List<IntegerMatrix.Entry>> diagonals = new ArrayList<>();
        private final List<List<IntegerMatrix.Entry>> gather = new ArrayList<>();
        private int smallerBlocks;

        Cut(int size, boolean readsTaps) {
            this.size = size;
            this.readsTaps = readsTaps;
        }

        void add(int block, Scheme scheme) {
            int part = size / scheme.radix();
            for (int product = 0; product < scheme.products(); product++) {
                long[] evaluation = scheme.evaluation[product];
                long[] interpolation = scheme.interpolation[product];
                // The parts of the input are the coefficients of a polynomial, highest first.
                IntStream.range(0, part)
                        .forEach(i -> spread.add(row(
                                scheme.radix(),
                                k -> new IntegerMatrix.Entry((block + 1) * size - (k + 1) * part + i, evaluation[k]))));
                IntStream.range(0, 2 * part - 1)
                        .forEach(i -> diagonals.add(row(
                                interpolation.length,
                                k -> new IntegerMatrix.Entry(
                                        diagonal(block, k * part + i),
                                        interpolation[k] * DENOMINATOR / scheme.denominator))));
            }
            int first = smallerBlocks;
            IntStream.range(0, size)
                    .forEach(i -> gather.add(row(
                            scheme.products(),
                            product -> new IntegerMatrix.Entry(
                                    (first + product) * part + i % part, scheme.evaluation[product][i / part]))));
            smallerBlocks += scheme.products();
        }

        Level finish() {
            return new Level(new IntegerMatrix(spread), new IntegerMatrix(diagonals), new IntegerMatrix(gather));
        }

        private int diagonal(int block, int index) {
            return readsTaps ? (index + 1) % size : block * (2 * size - 1) + index;
        }

        private static List<IntegerMatrix.Entry> row(int length, IntFunction<IntegerMatrix.Entry> entry) {
            return IntStream.range(0, length).mapToObj(entry).toList();
        }
    }
}
