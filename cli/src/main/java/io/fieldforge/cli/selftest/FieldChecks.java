package io.fieldforge.cli.selftest;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import io.fieldforge.runtime.Background;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Vectors and transforms. */
final class FieldChecks {
    private static final int LENGTH = 1031;
    private static final int MANY_TERMS = 400;

    /** Two passes even in the narrowest field. */
    private static final int MAX_LOG_SIZE = 14;

    private static final int LONG_LOG_SIZE = 20;
    private static final int LONG_USES = 40;

    private FieldChecks() {}

    static Check arithmetic(Field field) {
        return new Check("vector " + field, trial -> {
            NaiveField naive = Trial.reference(field);
            FieldElement one = field.one();
            List<FieldElement> edges =
                    List.of(field.zero(), one, one.neg(), one.doubled().inverse());
            List<FieldElement> a = IntStream.range(0, LENGTH)
                    .mapToObj(i -> i < 12 ? edges.get(i % 4) : trial.element(field))
                    .toList();
            List<FieldElement> b = IntStream.range(0, LENGTH)
                    .mapToObj(i -> i < 12 ? edges.get(1 + i / 4) : trial.element(field))
                    .toList();
            Function<BinaryOperator<List<BigInteger>>, List<BigInteger>> each = operation -> IntStream.range(0, LENGTH)
                    .boxed()
                    .flatMap(i ->
                            operation
                                    .apply(Trial.integers(a.subList(i, i + 1)), Trial.integers(b.subList(i, i + 1)))
                                    .stream())
                    .toList();
            FieldVector x = trial.scope().vector(field, a);
            FieldVector y = trial.scope().vector(field, b);
            trial.expect("add", each.apply(naive::add), x.add(y));
            trial.expect("sub", each.apply(naive::sub), x.sub(y));
            trial.expect("mul", each.apply(naive::mul), x.mul(y));
            trial.expect("div", each.apply(naive::div), x.div(y));
            trial.expect(
                    "bytes",
                    Trial.integers(a),
                    trial.scope().vector(field, x.toBytes(Encoding.BIG_ENDIAN), Encoding.BIG_ENDIAN));
        });
    }

    static Check scansAndMoves(PrimeField field) {
        return new Check("scan and move " + field, trial -> {
            NaivePolynomials naive = new NaivePolynomials(field.modulus());
            List<BigInteger> a = trial.integers(field, 40 * LENGTH + 2).subList(2, 40 * LENGTH + 2);
            FieldVector x = trial.vector(field, a);
            trial.expect("prefix sums", naive.prefixes(a, BigInteger::add), x.prefixSums());
            trial.expect("prefix products", naive.prefixes(a, BigInteger::multiply), x.prefixProducts());
            trial.expect(
                    "inner product",
                    List.of(naive.innerProduct(a, a.reversed())),
                    List.of(x.innerProduct(x.reverse()).toBigInteger()));
            trial.expect(
                    "transpose",
                    IntStream.range(0, a.size())
                            .mapToObj(i -> a.get(i % 40 * LENGTH + i / 40))
                            .toList(),
                    x.transpose(40, LENGTH));
            trial.expect(
                    "bit reversal",
                    NaivePolynomials.bitReverse(a.subList(1, 1025)),
                    x.slice(1, 1025).bitReverse());
            trial.expect(
                    "gather",
                    List.of(a.get(7), a.get(0), a.get(7)),
                    x.gather(trial.scope().indices(7, 0, 7)));
            try (SparseMatrix matrix = SparseMatrix.of(
                    2, LENGTH, new int[LENGTH], IntStream.range(0, LENGTH).toArray(), x.slice(0, LENGTH))) {
                List<BigInteger> row = a.subList(0, LENGTH);
                trial.expect(
                        "sparse product",
                        List.of(naive.innerProduct(row, row), BigInteger.ZERO),
                        matrix.mul(x.slice(0, LENGTH)));
            }
        });
    }

    static Check expressions(PrimeField field) {
        return new Check("expression " + field, trial -> {
            BigInteger p = field.modulus();
            List<BigInteger> a = trial.integers(field, LENGTH);
            BigInteger c = trial.element(field).toBigInteger();
            FieldVector column = trial.vector(field, a);
            IntFunction<BigInteger> at = row -> a.get(Math.floorMod(row, LENGTH));
            List<BigInteger> expected = IntStream.range(0, LENGTH)
                    .mapToObj(i -> at.apply(i)
                            .pow(3)
                            .subtract(at.apply(i - 2).multiply(c))
                            .add(BigInteger.TEN)
                            .mod(p))
                    .toList();
            Evaluation small =
                    Expression.parse("a^3 - c*a[-2] + 10").with("a", column).with("c", field.element(c));
            trial.expect("values", expected, small.evaluate());
            trial.expect(
                    "sum",
                    List.of(expected.stream()
                            .reduce(BigInteger.ZERO, BigInteger::add)
                            .mod(p)),
                    List.of(small.sum().toBigInteger()));

            // This is too long for one kernel or method, so it runs in stages.
            Expression many = Expression.parse(IntStream.range(0, MANY_TERMS)
                    .mapToObj(k -> "a[" + k + "]*a[" + 3 * k + "]")
                    .collect(Collectors.joining("-")));
            trial.expect(
                    "a long expression",
                    IntStream.range(0, LENGTH)
                            .mapToObj(i -> IntStream.range(1, MANY_TERMS)
                                    .mapToObj(k -> at.apply(i + k).multiply(at.apply(i + 3 * k)))
                                    .reduce(at.apply(i).pow(2), BigInteger::subtract)
                                    .mod(p))
                            .toList(),
                    many.with("a", column).evaluate());

            long[] counts = new long[LENGTH];
            long[] squares =
                    LongStream.range(0, 3 * LENGTH).map(i -> i * i % LENGTH).toArray();
            LongStream.of(squares).forEach(value -> counts[(int) value]++);
            trial.expect(
                    "histogram",
                    LongStream.of(counts).mapToObj(BigInteger::valueOf).toList(),
                    trial.scope().unsignedVector(field, squares).histogram(LENGTH));
        });
    }

    static Check ntt(PrimeField field) {
        return new Check("ntt " + field, trial -> {
            IntStream.of(1, 6, MAX_LOG_SIZE)
                    .map(log -> Math.min(log, field.twoAdicity()))
                    .distinct()
                    .forEach(log -> {
                        Domain domain = Domain.of(field, 1L << log);
                        transforms(trial, domain);
                        transforms(trial, domain.coset(field.generator()));
                    });
        });
    }

    /** A GPU compiles kernels of their own for long transforms that keep coming. */
    static Check longNtt(PrimeField field) {
        return new Check("long ntt " + field, trial -> {
            Domain domain = Domain.of(field, 1L << LONG_LOG_SIZE).coset(field.generator());
            List<BigInteger> coefficients = trial.integers(field, LENGTH);
            FieldVector half = trial.vector(field, coefficients).pad(domain.size() / 2);
            BigInteger last = new NaivePolynomials(field.modulus())
                    .evaluate(coefficients, domain.element(domain.size() - 1).toBigInteger());
            FieldVector first = half.pad(domain.size()).ntt(domain);
            trial.expect("the last value", List.of(last), first.slice(domain.size() - 1, domain.size()));
            for (int use = 0; use < LONG_USES; use++) {
                Background.awaitAll();
                try (FieldVector again = half.paddedNtt(half.length(), domain, Ordering.NATURAL)) {
                    trial.expect("the values of use " + use, List.of(true), List.of(again.contentEquals(first)));
                }
            }
        });
    }

    static Check rangeCheck(PrimeField field) {
        return new Check("planted value past the modulus of " + field, trial -> {
            int each = field.byteLength(Encoding.BIG_ENDIAN);
            byte[] bytes = trial.vector(field, trial.integers(field, LENGTH)).toBytes(Encoding.BIG_ENDIAN);
            Arrays.fill(bytes, 700 * each, 701 * each, (byte) -1);
            trial.expectRefusalAt(700, "the value", () -> trial.scope().vector(field, bytes, Encoding.BIG_ENDIAN));
        });
    }

    private static void transforms(Trial trial, Domain domain) {
        PrimeField field = domain.field().primeField();
        List<BigInteger> coefficients = trial.integers(field, (int) domain.size());
        List<BigInteger> values = new NaivePolynomials(field.modulus())
                .transform(
                        coefficients,
                        domain.root().toBigInteger(),
                        domain.shift().toBigInteger());
        FieldVector input = trial.vector(field, coefficients);
        trial.expect("forward on a " + domain, values, input.ntt(domain));
        trial.expect(
                "inverse on a " + domain,
                coefficients,
                trial.vector(field, values).inverseNttInPlace(domain));
        FieldVector batch = input.repeat(3).nttInPlace(domain, Ordering.NATURAL_TO_REVERSED);
        trial.expect(
                "to bit-reversed order on a " + domain,
                NaivePolynomials.bitReverse(values),
                batch.slice(2 * domain.size(), batch.length()));
        trial.expect(
                "from bit-reversed order on a " + domain,
                coefficients,
                batch.inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL).slice(0, domain.size()));
    }
}
