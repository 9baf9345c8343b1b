package io.fieldforge.algebra;

import io.fieldforge.formula.Tower;
import io.fieldforge.routine.Rows;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An immutable element of a pairing's {@link Tower}: the words of its coefficients of 1, w, ..., w⁵. */
final class Fp12 {
    private final Xi xi;
    private final long[] words;

    private Fp12(Xi xi, long[] words) {
        this.xi = xi;
        this.words = words;
    }

    static Fp12 of(Xi xi, List<FieldElement> coefficients) {
        long[] words = coefficients.stream()
                .flatMapToLong(coefficient -> LongStream.of(coefficient.words()))
                .toArray();
        return new Fp12(
                xi, Arrays.copyOf(words, Tower.DEGREE * xi.field().arithmetic().words()));
    }

    static Fp12 one(Xi xi) {
        return of(xi, List.of(xi.field().one()));
    }

    List<FieldElement> coefficients() {
        Rows parts = new Rows(words, 0, words.length / Tower.DEGREE);
        return IntStream.range(0, Tower.DEGREE)
                .mapToObj(k -> new FieldElement(xi.field(), parts.get(k, parts.step())))
                .toList();
    }

    Fp12 mul(Fp12 other) {
        return apply(Xi.Operation.MULTIPLY, other.words, words);
    }

    Fp12 square() {
        return apply(Xi.Operation.SQUARE, words, words);
    }

    Fp12 conjugate() {
        return apply(Xi.Operation.CONJUGATE, words, words);
    }

    Fp12 inverse() {
        Fp12 adjugate = apply(Xi.Operation.ADJUGATE, words, words);
        FieldElement norm =
                new FieldElement(xi.field(), Arrays.copyOf(mul(adjugate).words, words.length / Tower.DEGREE));
        return adjugate.mul(of(xi, List.of(norm.inverse())));
    }

    /** The power p. Coefficient k of the factors is w^(k·(p−1)). */
    Fp12 frobenius(Fp12 factors) {
        return apply(Xi.Operation.FROBENIUS, factors.words, words);
    }

    /** For an element of the cyclotomic subgroup. */
    Fp12 cyclotomicPow(BigInteger exponent) {
        BigInteger magnitude = exponent.abs();
        Fp12 power = magnitude.signum() == 0 ? one(xi) : this;
        for (int bit = magnitude.bitLength() - 2; bit >= 0; bit--) {
            power = power.apply(Xi.Operation.CYCLOTOMIC_SQUARE, words, words);
            power = magnitude.testBit(bit) ? power.mul(this) : power;
        }
        return exponent.signum() < 0 ? power.conjugate() : power;
    }

    Fp12 cyclotomicPow(int exponent) {
        return cyclotomicPow(BigInteger.valueOf(exponent));
    }

    Fp12 apply(Xi.Operation operation, long[] second, long[] third) {
        return new Fp12(xi, xi.apply(operation, words, second, third));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fp12 that && Arrays.equals(words, that.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }
}
