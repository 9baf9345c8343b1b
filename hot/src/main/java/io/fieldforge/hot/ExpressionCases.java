package io.fieldforge.hot;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.reference.NaiveField;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Expressions, and the small operations of provers, held against the reference. */
final class ExpressionCases {
    private static final List<Field> FIELDS = List.of(
            Bls12381.FR,
            SmallFields.GOLDILOCKS,
            SmallFields.BABY_BEAR,
            Bls12381.FP2,
            Secp256k1.FP,
            SmallFields.KOALA_BEAR_4);

    /** Few, so that their generated code gets hot. The longest are printed in stages, or run an operation at a time. */
    private static final List<Integer> TERM_COUNTS = List.of(1, 2, 3, 5, 30, 150);

    private ExpressionCases() {}

    /** Horner's rule in c, over the terms a[k]·a − k. */
    static void expressions(Case one) {
        Field field = one.pick(FIELDS);
        NaiveField naive = Integers.reference(field);
        int degree = field.degree();
        int terms = one.pick(TERM_COUNTS);
        int rows = 1 + one.random().nextInt(1 + 300 / terms);
        List<BigInteger> a = one.integers(field.primeField(), rows * degree);
        List<BigInteger> c = one.integers(field.primeField(), degree);
        IntFunction<List<BigInteger>> at = row -> a.subList(row % rows * degree, (row % rows + 1) * degree);
        List<BigInteger> expected = new ArrayList<>();
        List<BigInteger> total = naive.of(0);
        for (int row = 0; row < rows; row++) {
            List<BigInteger> value = naive.of(0);
            for (int k = 0; k < terms; k++) {
                value = naive.sub(
                        naive.add(naive.mul(value, c), naive.mul(at.apply(row + k), at.apply(row))), naive.of(k));
            }
            expected.addAll(value);
            total = naive.add(total, value);
        }
        String text = IntStream.range(0, terms)
                .mapToObj(k -> "*c + a[" + k + "]*a - " + k + ")")
                .collect(Collectors.joining("", "(".repeat(terms) + "0", ""));
        Evaluation evaluation = Expression.parse(text)
                .with("a", one.vector(field, a))
                .with("c", one.vector(field, c).get(0));
        one.expect("values", expected, evaluation.evaluate());
        one.expect("sum", total, Integers.of(List.of(evaluation.sum())));
    }

    static void lookups(Case one) {
        PrimeField field = one.pick(FIELDS).primeField();
        BigInteger p = field.modulus();
        int size = 1 + one.random().nextInt(20);
        long[] words = one.random().longs(1 + one.random().nextInt(40)).toArray();
        long[] small =
                LongStream.of(words).map(word -> Math.floorMod(word, size)).toArray();
        List<BigInteger> counts = LongStream.range(0, size)
                .mapToObj(value -> BigInteger.valueOf(
                        LongStream.of(small).filter(other -> other == value).count()))
                .toList();
        one.expect(
                "unsigned",
                LongStream.of(words)
                        .mapToObj(word -> new BigInteger(Long.toUnsignedString(word)).mod(p))
                        .toList(),
                one.scope().unsignedVector(field, words));
        FieldVector histogram = one.scope().vector(field, small).histogram(size);
        one.expect("histogram", counts, histogram);
        one.expect(
                "inverse or zero",
                counts.stream()
                        .map(count -> count.signum() == 0 ? count : count.modInverse(p))
                        .toList(),
                histogram.inverseOrZero());
        one.expect(
                "rotated",
                IntStream.range(0, size)
                        .mapToObj(i -> counts.get((i + 3) % size))
                        .toList(),
                histogram.rotate(3));
    }
}
