package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.Recipe;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Term;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import java.util.List;
import java.util.stream.IntStream;

/** The stages of an NTT on values in an array. A butterfly turns (u, v) into (u + t·v, u − t·v), and a block's butterflies share t. */
final class Butterflies {
    /** The shortest loop that gains from vector instructions. */
    static final int MIN_VECTOR_RUN = 32;

    /** With fewer butterflies to a twiddle, one loop takes a butterfly of each twiddle instead. */
    private static final int MIN_RUN = 8;

    private static final List<Layout.Place> PAIR = List.of(new Layout.Place(0, 0), new Layout.Place(1, 0));
    private static final Recipe PLAIN = plain(PAIR);
    private static final Recipe TWIDDLED = Recipe.of(
            new Layout(List.of(PAIR.get(0), PAIR.get(1), new Layout.Place(2, 0)), PAIR),
            in -> butterfly(in.get(0), in.get(1).mul(in.get(2))));

    /** Entry k finds v 2^k elements after u. HotSpot uses vector instructions only where it knows that distance. */
    private static final List<Recipe> PLAIN_AT_DISTANCE = IntStream.range(0, Integer.SIZE - 1)
            .mapToObj(k -> plain(List.of(new Layout.Place(0, 0), new Layout.Place(0, 1 << k))))
            .toList();

    private Butterflies() {}

    /** Whether HotSpot can turn the field's products into vector instructions. */
    static boolean areVectorised(FieldArithmetic f) {
        return f.bytes() == Integer.BYTES;
    }

    /** Runs {@code blocks} blocks of {@code half} butterflies each. */
    static void stage(FieldArithmetic f, Rows values, int blocks, int half, Rows twiddles) {
        Routine twiddled = f.routine(TWIDDLED);
        int firstTwiddled = twiddles.matches(0, Rows.of(f.one()), 0, f.words()) ? 1 : 0;
        if (half < MIN_RUN && blocks > half) {
            for (int j = 0; j < half; j++) {
                twiddled.run(
                        blocks,
                        values.from(j).every(2 * half),
                        values.from(half + j).every(2 * half),
                        twiddles);
            }
        } else if (areVectorised(f) && half >= MIN_VECTOR_RUN) {
            // A whole butterfly is too long a loop body for HotSpot to vectorise, but each of its two parts is short
            // enough.
            Routine product = f.routine(Recipe.MULTIPLY);
            Routine plain = f.routine(PLAIN_AT_DISTANCE.get(Integer.numberOfTrailingZeros(half)));
            for (int block = 0; block < blocks; block++) {
                Rows low = values.from(2 * half * block);
                if (block >= firstTwiddled) {
                    Rows high = low.from(half);
                    product.run(half, high, high, twiddles.repeat(block));
                }
                plain.run(half, low, low);
            }
        } else {
            for (int block = 0; block < blocks; block++) {
                Rows low = values.from(2 * half * block);
                (block < firstTwiddled ? f.routine(PLAIN) : twiddled)
                        .run(half, low, low.from(half), twiddles.repeat(block));
            }
        }
    }

    private static Recipe plain(List<Layout.Place> pair) {
        return Recipe.of(new Layout(pair, pair), in -> butterfly(in.get(0), in.get(1)));
    }

    private static List<Term> butterfly(Term u, Term v) {
        return List.of(u.add(v), u.sub(v));
    }
}
