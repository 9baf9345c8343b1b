package io.fieldforge.backend.cpu;

import io.fieldforge.routine.Rows;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Moves rows to indices with the same bits in another order, as a transposition does. It goes square by square, so that a cache line
 * of either side is used up while it is at hand.
 */
final class BitShuffle {
    /** A square's side, in bits of an index. */
    private static final int SIDE_BITS = 3;

    private final int[] inSquare;
    private final int[] shuffledInSquare;
    private final int[] corners;
    private final int[] shuffledCorners;

    /** Bit k of a plain index is bit {@code bits[k]} of the shuffled one. */
    BitShuffle(int[] bits) {
        IntPredicate isInSquare = k -> k < SIDE_BITS || bits[k] < SIDE_BITS;
        int[] inner = IntStream.range(0, bits.length).filter(isInSquare).toArray();
        int[] outer =
                IntStream.range(0, bits.length).filter(isInSquare.negate()).toArray();
        inSquare = sums(inner, k -> k);
        shuffledInSquare = sums(inner, k -> bits[k]);
        corners = sums(outer, k -> k);
        shuffledCorners = sums(outer, k -> bits[k]);
    }

    void shuffle(Rows target, Rows plain, int width) {
        move(target, shuffledCorners, shuffledInSquare, plain, corners, inSquare, width);
    }

    void unshuffle(Rows target, Rows shuffled, int width) {
        move(target, corners, inSquare, shuffled, shuffledCorners, shuffledInSquare, width);
    }

    private static void move(
            Rows target, int[] targetCorners, int[] to, Rows source, int[] sourceCorners, int[] from, int width) {
        for (int square = 0; square < targetCorners.length; square++) {
            if (width == 1) {
                moveWords(
                        target.words(),
                        target.start(targetCorners[square]),
                        to,
                        source.words(),
                        source.start(sourceCorners[square]),
                        from);
                continue;
            }
            for (int i = 0; i < to.length; i++) {
                target.set(targetCorners[square] + to[i], source, sourceCorners[square] + from[i], width);
            }
        }
    }

    private static void moveWords(
            long[] target, int targetStart, int[] to, long[] source, int sourceStart, int[] from) {
        for (int i = 0; i < to.length; i++) {
            target[targetStart + to[i]] = source[sourceStart + from[i]];
        }
    }

    /** Every sum of the powers of two that these bits stand for. */
    private static int[] sums(int[] chosen, IntUnaryOperator position) {
        int[] sums = new int[1 << chosen.length];
        for (int i = 1; i < sums.length; i++) {
            sums[i] = sums[i & (i - 1)] | 1 << position.applyAsInt(chosen[Integer.numberOfTrailingZeros(i)]);
        }
        return sums;
    }
}
