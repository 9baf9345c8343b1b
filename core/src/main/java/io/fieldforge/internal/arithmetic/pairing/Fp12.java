package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Tower;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable element of a pairing's {@link Tower}: the words of its coefficients of 1, w, ..., w⁵. */
public final class Fp12 {
    private final TowerRoutines tower;
    private final long[] words;

    private Fp12(TowerRoutines tower, long[] words) {
        this.tower = tower;
        this.words = words;
    }

    static Fp12 of(TowerRoutines tower, List<FieldElement> coefficients) {
        return new Fp12(
                tower,
                Arrays.copyOf(
                        tower.wordsOf(coefficients),
                        Tower.DEGREE * HostField.of(tower.field()).arithmetic().words()));
    }

    public static Fp12 one(TowerRoutines tower) {
        return of(tower, List.of(tower.field().one()));
    }

    public List<FieldElement> coefficients() {
        Rows parts = new Rows(words, 0, words.length / Tower.DEGREE);
        return IntStream.range(0, Tower.DEGREE)
                .mapToObj(k -> HostField.of(tower.field()).element(parts.get(k, parts.step())))
                .toList();
    }

    public Fp12 mul(Fp12 other) {
        return apply(TowerRoutines.Operation.MULTIPLY, other.words, words);
    }

    Fp12 square() {
        return apply(TowerRoutines.Operation.SQUARE, words, words);
    }

    Fp12 conjugate() {
        return apply(TowerRoutines.Operation.CONJUGATE, words, words);
    }

    Fp12 inverse() {
        Fp12 adjugate = apply(TowerRoutines.Operation.ADJUGATE, words, words);
        FieldElement norm =
                HostField.of(tower.field()).element(Arrays.copyOf(mul(adjugate).words, words.length / Tower.DEGREE));
        return adjugate.mul(of(tower, List.of(norm.inverse())));
    }

    /** The power p. */
    Fp12 frobenius() {
        return apply(TowerRoutines.Operation.FROBENIUS, tower.wordsOf(tower.frobeniusFactors()), words);
    }

    /** For an element of the cyclotomic subgroup. */
    public Fp12 cyclotomicPow(BigInteger exponent) {
        BigInteger magnitude = exponent.abs();
        Fp12 power = magnitude.signum() == 0 ? one(tower) : this;
        for (int bit = magnitude.bitLength() - 2; bit >= 0; bit--) {
            power = power.apply(TowerRoutines.Operation.CYCLOTOMIC_SQUARE, words, words);
            power = magnitude.testBit(bit) ? power.mul(this) : power;
        }
        return exponent.signum() < 0 ? power.conjugate() : power;
    }

    public Fp12 cyclotomicPow(int exponent) {
        return cyclotomicPow(BigInteger.valueOf(exponent));
    }

    Fp12 apply(TowerRoutines.Operation operation, long[] second, long[] third) {
        return new Fp12(tower, tower.apply(operation, words, second, third));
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
