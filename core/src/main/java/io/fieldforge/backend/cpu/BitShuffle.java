package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Packing;
import io.fieldforge.arithmetic.Pairs;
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

    /** Whether the rows are pairs that part, as the index's lowest bit moves. Two rows then swap a half each. */
    private final boolean swapsHalves;

    private final int width;

    /**
     * The rows of one order.
     *
     * @param partner the distance to the row that one swaps halves with
     */
    private record Side(int[] corners, int[] inSquare, int partner) {}

    /** Bit k of a plain index is bit {@code bits[k]} of the shuffled one. */
    BitShuffle(int[] bits, Packing packing) {
        int halfBits = Integer.numberOfTrailingZeros(packing.perRow());
        int side = SIDE_BITS + halfBits;
        IntPredicate isInSquare = k -> k < side || bits[k] < side;
        int[] whole = IntStream.range(halfBits, bits.length)
                .filter(k -> bits[k] >= halfBits)
                .toArray();
        int[] inner = IntStream.of(whole).filter(isInSquare).toArray();
        int[] outer = IntStream.of(whole).filter(isInSquare.negate()).toArray();
        int lowest = IntStream.range(0, bits.length).filter(k -> bits[k] == 0).sum();
        IntUnaryOperator before = k -> k - halfBits;
        IntUnaryOperator after = k -> bits[k] - halfBits;
        plain = new Side(sums(outer, before), sums(inner, before), 1 << lowest >> 1);
        shuffled = new Side(sums(outer, after), sums(inner, after), 1 << bits[0] >> 1);
        swapsHalves = halfBits > 0 && lowest > 0;
        width = packing.arithmetic().words();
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
            if (swapsHalves) {
                moveHalves(into.words(), into.at(), to, outOf.words(), outOf.at(), from);
            } else if (width == 1) {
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

    private static void moveHalves(long[] target, int targetStart, Side to, long[] source, int sourceStart, Side from) {
        for (int i = 0; i < to.inSquare.length; i++) {
            long first = source[sourceStart + from.inSquare[i]];
            long second = source[sourceStart + from.inSquare[i] + from.partner];
            target[targetStart + to.inSquare[i]] = Pairs.lowerHalves(first, second);
            target[targetStart + to.inSquare[i] + to.partner] = Pairs.upperHalves(first, second);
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
