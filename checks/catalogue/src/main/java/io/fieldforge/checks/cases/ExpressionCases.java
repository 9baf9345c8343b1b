package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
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

    private ExpressionCases() {}

    /** Horner's rule in c, over the terms a[k − 2]·a − k. With 200 terms it is too long for one kernel or method, and runs in stages. */
    static void expressions(Case one, Field field, int terms, int rows) {
        NaiveField naive = Integers.reference(field);
        int degree = field.degree();

        List<BigInteger> a = one.integers(field.primeField(), rows * degree);
        List<BigInteger> c = one.integers(field.primeField(), degree);
        IntFunction<List<BigInteger>> at =
                row -> a.subList(Math.floorMod(row, rows) * degree, (Math.floorMod(row, rows) + 1) * degree);
        List<BigInteger> expected = new ArrayList<>();
        List<BigInteger> total = naive.of(0);
        for (int row = 0; row < rows; row++) {
            List<BigInteger> value = naive.of(0);
            for (int k = 0; k < terms; k++) {
                value = naive.sub(
                        naive.add(naive.mul(value, c), naive.mul(at.apply(row + k - 2), at.apply(row))), naive.of(k));
            }
            expected.addAll(value);
            total = naive.add(total, value);
        }
        String text = IntStream.range(0, terms)
                .mapToObj(k -> "*c + a[" + (k - 2) + "]*a - " + k + ")")
                .collect(Collectors.joining("", "(".repeat(terms) + "0", ""));
        Evaluation evaluation = Expression.parse(text)
                .with("a", one.vector(field, a))
                .with("c", one.vector(field, c).get(0));
        one.expect("values", expected, evaluation.evaluate());
        one.expect("sum", total, Integers.of(List.of(evaluation.sum())));
    }

    static void lookups(Case one, PrimeField field, int size, int count) {
        BigInteger p = field.modulus();
        long[] words = one.random().longs(count).toArray();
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
                        .map(each -> each.signum() == 0 ? each : each.modInverse(p))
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
