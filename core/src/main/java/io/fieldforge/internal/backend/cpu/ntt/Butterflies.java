package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.arithmetic.field.RowArithmetic;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Memo;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The stages of an NTT on values in an array. A butterfly turns (u, v) into (u + t·v, u − t·v), and a block's butterflies share t. */
public final class Butterflies {
    /** The shortest loop that gains from HotSpot's vector instructions. */
    private static final int MIN_VECTOR_RUN = 32;

    /** With fewer butterflies to a twiddle, one loop takes a butterfly of each twiddle instead. */
    private static final int MIN_RUN = 8;

    /** A routine has an operand for the twiddles of each. */
    private static final int MAX_FUSED_STAGES = 3;

    /** These take about a third of a second. */
    private static final long WIDE_BUTTERFLIES_BEFORE_FUSING = 1 << 25;

    private static final AtomicLong WIDE_BUTTERFLIES = new AtomicLong();

    private static final List<Layout.Place> PAIR = List.of(new Layout.Place(0, 0), new Layout.Place(1, 0));
    private static final Recipe PLAIN = plain(PAIR);
    private static final Recipe TWIDDLED = Recipe.of(
            new Layout(List.of(PAIR.get(0), PAIR.get(1), new Layout.Place(2, 0)), PAIR),
            in -> butterfly(in.get(0), in.get(1).mul(in.get(2))));

    /** Entry k finds v 2^k elements after u. HotSpot uses vector instructions only where it knows that distance. */
    private static final List<Recipe> PLAIN_AT_DISTANCE = IntStream.range(0, Integer.SIZE - 1)
            .mapToObj(k -> plain(List.of(new Layout.Place(0, 0), new Layout.Place(0, 1 << k))))
            .toList();

    /** By the number of stages, and the distance between a row's elements. */
    private static final Memo<List<Integer>, Recipe> FUSED = new Memo<>(key -> fused(key.getFirst(), key.getLast()));

    private Butterflies() {}

    /** For checks, whose transforms are short: makes the process count as one that has done many, or none. */
    public static void assumeManyTransforms(boolean many) {
        WIDE_BUTTERFLIES.set(many ? WIDE_BUTTERFLIES_BEFORE_FUSING : 0);
    }

    /**
     * How many stages should share a pass over so many values, which lanes keep in registers meanwhile. In a wide field, two save a fifth of a
     * transform's time, but need a routine for each distance. So they wait until the process has done enough work to repay the printing.
     */
    static int stagesAtOnce(RowArithmetic f, long butterflies) {
        if (f.lanes() == 1) {
            return 1;
        }
        if (f.words() == 1) {
            return MAX_FUSED_STAGES;
        }
        return WIDE_BUTTERFLIES.addAndGet(butterflies) < WIDE_BUTTERFLIES_BEFORE_FUSING ? 1 : 2;
    }

    /**
     * Runs some stages, of which the first has {@code blocks} blocks of {@code half} butterflies. The twiddles of a stage of n blocks
     * start at row n.
     */
    static void stages(RowArithmetic f, Rows values, int stages, int blocks, int half, Rows twiddles) {
        if (stages == 1) {
            stage(f, values, blocks, half, twiddles.from(blocks));
            return;
        }
        int distance = half >> (stages - 1);
        Routine routine = f.routine(FUSED.get(List.of(stages, distance)));
        Rows first = twiddles.from(blocks);
        Rows second = twiddles.from(2 * blocks).every(2);
        Rows third = twiddles.from(4 * blocks).every(4);
        if (distance < f.lanes() && blocks > distance) {
            for (int j = 0; j < distance; j++) {
                routine.run(blocks, values.from(j).every(2 * half), first, second, third);
            }
        } else {
            for (int block = 0; block < blocks; block++) {
                routine.run(
                        distance,
                        values.from(2 * half * block),
                        first.repeat(block),
                        second.repeat(block),
                        third.repeat(block));
            }
        }
    }

    /** Operand 0 has the values, and each further one the twiddles of a stage. */
    private static Recipe fused(int stages, int distance) {
        int size = 1 << stages;
        List<Layout.Place> values = IntStream.range(0, size)
                .mapToObj(i -> new Layout.Place(0, i * distance))
                .toList();
        List<Layout.Place> inputs = new ArrayList<>(values);
        IntStream.range(0, stages).forEach(stage -> inputs.addAll(Layout.row(stage + 1, 1 << stage)));
        return Recipe.of(new Layout(inputs, values), in -> {
            List<Term> terms = new ArrayList<>(in.subList(0, size));
            Iterator<Term> twiddles = in.listIterator(size);
            for (int half = size / 2; half > 0; half /= 2) {
                for (int start = 0; start < size; start += 2 * half) {
                    Term twiddle = twiddles.next();
                    for (int low = start; low < start + half; low++) {
                        List<Term> pair =
                                butterfly(terms.get(low), terms.get(low + half).mul(twiddle));
                        terms.set(low, pair.getFirst());
                        terms.set(low + half, pair.getLast());
                    }
                }
            }
            return terms;
        });
    }

    /** Whether the field's short products run as vector instructions, HotSpot's or our own. Those need long loops. */
    public static boolean areVectorised(RowArithmetic f) {
        return f.words() == 1 && (f.lanes() > 1 || f.type().modulus().bitLength() <= Integer.SIZE);
    }

    /** The fewest elements side by side that repay a loop along them: a power of two. */
    public static int shortestRun(FieldArithmetic f) {
        return f.lanes() > 1 ? f.lanes() : MIN_VECTOR_RUN;
    }

    /** Runs {@code blocks} blocks of {@code half} butterflies each. */
    private static void stage(RowArithmetic f, Rows values, int blocks, int half, Rows twiddles) {
        Routine twiddled = f.routine(TWIDDLED);
        int firstTwiddled =
                f instanceof FieldArithmetic field && twiddles.matches(0, Rows.of(field.one()), 0, f.words()) ? 1 : 0;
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
