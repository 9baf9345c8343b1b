package io.fieldforge.arithmetic;

import io.fieldforge.limb.Radix;
import java.util.Arrays;
import java.util.List;

/** Writes scalars as k₁ + k₂·λ. The rounding only affects how short the halves are, never their sum. */
public final class ScalarSplit {
    private final PrimeArithmetic scalars;
    private final long[] lambda;
    private final List<long[]> quotients;
    private final List<long[]> multipliers;

    public ScalarSplit(PrimeArithmetic scalars, Endomorphism endomorphism) {
        Radix words = new Radix(scalars.order(), 64, scalars.words());
        this.scalars = scalars;
        lambda = scalars.valueOf(endomorphism.lambda());
        quotients = endomorphism.quotients().stream().map(words::split).toList();
        multipliers = endomorphism.multipliers().stream().map(scalars::valueOf).toList();
    }

    /** Replaces the integer k by k₁, and writes k₂; both modulo r, so that they may stand for negative numbers. */
    public void split(long[] integer, long[] second) {
        long[] words = new long[scalars.words()];
        long[] term = scalars.element();
        scalars.toWords(words, 0, integer);
        Arrays.fill(second, 0);
        // An integer times a constant in Montgomery form is an integer again.
        for (int i = 0; i < 2; i++) {
            scalars.fromWords(term, roundedHighProduct(words, quotients.get(i)));
            scalars.mul(term, term, multipliers.get(i));
            scalars.add(second, second, term);
        }
        scalars.mul(term, second, lambda);
        scalars.sub(integer, integer, term);
    }

    private static long[] roundedHighProduct(long[] a, long[] b) {
        int words = b.length;
        long[] product = new long[2 * words];
        product[words - 1] = Long.MIN_VALUE;
        for (int i = 0; i < words; i++) {
            long carry = 0;
            for (int j = 0; j < words; j++) {
                long low = a[i] * b[j] + carry;
                carry = Math.unsignedMultiplyHigh(a[i], b[j]) + (Long.compareUnsigned(low, carry) < 0 ? 1 : 0);
                product[i + j] += low;
                carry += Long.compareUnsigned(product[i + j], low) < 0 ? 1 : 0;
            }
            product[i + words] = carry;
        }
        return Arrays.copyOfRange(product, words, 2 * words);
    }
}
