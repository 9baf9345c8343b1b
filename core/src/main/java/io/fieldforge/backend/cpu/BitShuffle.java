package io.fieldforge.backend.cpu;

import io.fieldforge.routine.Rows;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Moves elements to indices with the same bits in another order, as a transposition does. It goes square by square, so that a cache line
 * of either side is used up while it is at hand.
 */
final class BitShuffle {
    /** A square's side, in bits of a row's index. */
    private static final int SIDE_BITS = 3;

    private final Side plain;
    private final Side shuffled;

    private final int width;

    /** The rows of one order. */
    private record Side(int[] corners, int[] inSquare) {}

    /** Bit k of a plain index is bit {@code bits[k]} of the shuffled one. */
    BitShuffle(int[] bits, int width) {
        IntPredicate isInSquare = k -> k < SIDE_BITS || bits[k] < SIDE_BITS;
        int[] inner = IntStream.range(0, bits.length).filter(isInSquare).toArray();
        int[] outer =
                IntStream.range(0, bits.length).filter(isInSquare.negate()).toArray();
        plain = new Side(sums(outer, k -> k), sums(inner, k -> k));
        shuffled = new Side(sums(outer, k -> bits[k]), sums(inner, k -> bits[k]));
        this.width = width;
    }

    void shuffle(Rows target, Rows source) {
        move(target, shuffled, source, plain);
    }

    void unshuffle(Rows target, Rows source) {
        move(target, plain, source, shuffled);
    }

    private void move(Rows target, Side to, Rows source, Side from) {
        for (int square = 0; square < to.corners.length; square++) {
            Rows into = target.from(to.corners[square]);
            Rows outOf = source.from(from.corners[square]);
            if (width == 1) {
                moveWords(into.words(), into.at(), to.inSquare, outOf.words(), outOf.at(), from.inSquare);
            } else {
                for (int i = 0; i < to.inSquare.length; i++) {
                    into.set(to.inSquare[i], outOf, from.inSquare[i], width);
                }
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
