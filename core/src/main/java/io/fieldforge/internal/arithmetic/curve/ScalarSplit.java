package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes scalars as k₁ + k₂·λ. The rounding only affects how short the halves are, never their sum. */
public final class ScalarSplit {
    /** From k, its two rounded quotients, and the constants. An integer times a constant in Montgomery form is an integer again. */
    private static final Recipe HALVES = Recipe.of(
            new Layout(
                    Stream.of(Layout.row(0, 1), Layout.row(2, 2), Layout.row(3, 3))
                            .flatMap(List::stream)
                            .toList(),
                    List.of(new Layout.Place(0, 0), new Layout.Place(1, 0))),
            in -> {
                Term second = in.get(1).mul(in.get(3)).add(in.get(2).mul(in.get(4)));
                return List.of(in.get(0).sub(second.mul(in.get(5))), second);
            });

    private final PrimeArithmetic scalars;
    private final List<long[]> quotients;

    /** The two multipliers, and λ. */
    private final long[] constants;

    ScalarSplit(PrimeArithmetic scalars, BigInteger lambda, List<BigInteger> quotients, List<BigInteger> multipliers) {
        Radix words = new Radix(scalars.order(), Long.SIZE, scalars.words());
        this.scalars = scalars;
        this.quotients = quotients.stream().map(words::split).toList();
        this.constants = Stream.of(multipliers.get(0), multipliers.get(1), lambda)
                .flatMapToLong(value -> LongStream.of(scalars.valueOf(value)))
                .toArray();
    }

    /** Replaces each integer k by k₁, and returns the k₂; both modulo r, so that they may stand for negative numbers. */
    public Rows split(int count, Rows integers) {
        int words = scalars.words();
        Rows rounded = Rows.allocate(count, 2 * words);
        long[] product = new long[2 * words];
        for (int row = 0; row < count; row++) {
            for (int i = 0; i < 2; i++) {
                roundedProduct(product, integers.from(row), quotients.get(i));
                rounded.skip(i * words).set(row, Rows.of(product).skip(words), 0, words);
            }
        }
        Rows second = scalars.rows(count);
        scalars.routine(HALVES).run(count, integers, second, rounded, Rows.of(constants));
        return second;
    }

    /** a·b, plus half of the unit of its upper words. */
    private static void roundedProduct(long[] product, Rows a, long[] b) {
        int words = b.length;
        Arrays.fill(product, 0);
        product[words - 1] = Long.MIN_VALUE;
        for (int i = 0; i < words; i++) {
            long word = a.words()[a.at() + i];
            long carry = 0;
            for (int j = 0; j < words; j++) {
                long low = word * b[j] + carry;
                carry = Math.unsignedMultiplyHigh(word, b[j]) + (Long.compareUnsigned(low, carry) < 0 ? 1 : 0);
                product[i + j] += low;
                carry += Long.compareUnsigned(product[i + j], low) < 0 ? 1 : 0;
            }
            product[i + words] = carry;
        }
    }
}
