package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest extends OnEveryDevice {
    private static final PrimeField FIELD = Bn254.FR;
    private static final BigInteger P = FIELD.modulus();
    private static final NaivePolynomials NAIVE = Naive.polynomials(FIELD);
    private static final Expression A = Expression.column("a");
    private static final Expression B = Expression.column("b");

    @Test
    void everyKindOfTermMatchesTheReference() {
        int rows = 1 << 11;
        Domain domain = Domain.of(FIELD, rows).coset(FIELD.element(5));
        List<BigInteger> a = NAIVE.random(rows, random);
        List<BigInteger> b = NAIVE.random(rows, random);
        BigInteger root = domain.root().toBigInteger();
        IntFunction<BigInteger> x = i -> root.modPow(BigInteger.valueOf(i), P).multiply(BigInteger.valueOf(5));
        Expression built = A.mul(B)
                .sub(A.add(Expression.x()).rotate(-3))
                .mul(Expression.parameter("alpha").pow(2))
                .add(B.neg().pow(3))
                .add(Expression.constant(7));
        assertEquals("(a * b - (a + x)[-3]) * alpha^2 + (-b)^3 + 7", built.toString());
        assertEquals(List.of("a", "b", "alpha"), built.names());
        for (Expression expression : List.of(built, Expression.parse(built.toString()))) {
            Evaluation evaluation = expression
                    .with(A, vector(FIELD, a))
                    .with(B, vector(FIELD, b))
                    .over(domain);
            for (BigInteger alpha : List.of(BigInteger.ZERO, P.shiftRight(1))) {
                List<BigInteger> expected = IntStream.range(0, rows)
                        .mapToObj(i -> a.get(i)
                                .multiply(b.get(i))
                                .subtract(a.get(Math.floorMod(i - 3, rows)))
                                .subtract(x.apply(i - 3))
                                .multiply(alpha.pow(2))
                                .subtract(b.get(i).pow(3))
                                .add(BigInteger.valueOf(7))
                                .mod(P))
                        .toList();
                assertEquals(
                        expected,
                        Naive.of(evaluation.with("alpha", FIELD.element(alpha)).evaluate()));
                assertEquals(
                        FIELD.reduce(expected.stream().reduce(BigInteger.ZERO, BigInteger::add)), evaluation.sum());
            }
        }
    }

    @Test
    void narrowFieldsAndExtensionsWork() {
        compileQuickly();
        for (Field field : List.of(SmallFields.BABY_BEAR, SmallFields.GOLDILOCKS, Bn254.FP2, Secp256k1.FP)) {
            NaiveField naive = Naive.field(field);
            List<FieldElement> a = Samples.elements(field, 3);
            FieldElement c = field.random(random);
            FieldVector values = A.mul(A.rotate(1))
                    .sub(A.mul(Expression.constant(c)))
                    .with(A, scope.vector(field, a))
                    .evaluate();
            assertEquals(
                    IntStream.range(0, a.size())
                            .mapToObj(i -> naive.mul(
                                    Naive.of(a.get(i)), naive.sub(Naive.of(a.get((i + 1) % a.size())), Naive.of(c))))
                            .toList(),
                    values.toList().stream().map(Naive::of).toList());
        }
    }

    @Test
    void severalOutputsAreKeptOrSummed() {
        FieldVector pairs = scope.vector(FIELD, 1, 10, 2, 20, 3, 30);
        Evaluation evaluation = Evaluation.of(List.of(A.mul(B), A, Expression.constant(-4)))
                .withStride("a", pairs, 2)
                .withStride("b", pairs.slice(1, 6), 2);
        assertArrayEquals(
                new long[] {10, 40, 90, 1, 2, 3, -4, -4, -4},
                evaluation.evaluate().toLongs());
        assertArrayEquals(new long[] {1, 2, 3}, evaluation.evaluateAll().get(1).toLongs());
        Evaluation.ValuesAndSums both = evaluation.evaluateAndSum(1);
        assertArrayEquals(new long[] {10, 40, 90}, both.values().toLongs());
        assertEquals(List.of(FIELD.element(6), FIELD.element(-12)), both.sums());
        assertEquals(FIELD.zero(), A.with(A, pairs.slice(0, 0)).sum());
        assertEquals(FIELD.element(66), A.with(A, pairs.copy().share()).sum());
    }

    @Test
    void targetsMayBeTheColumnsThemselves() {
        FieldVector a = scope.vector(FIELD, LongStream.range(0, 5000).toArray());
        FieldVector b = a.neg();
        Evaluation.of(List.of(B, A.rotate(-1).add(A))).with(A, a).with(B, b).evaluateInto(List.of(a, b));
        assertArrayEquals(LongStream.range(0, 5000).map(i -> -i).toArray(), a.toLongs());
        assertArrayEquals(
                LongStream.range(0, 5000).map(i -> i + (i + 4999) % 5000).toArray(), b.toLongs());
        assertRefused("overlap", () -> Evaluation.of(List.of(A, A)).with(A, a).evaluateInto(List.of(b, b)));
    }

    @Test
    void aFormulaNeedsNoTemporaries() {
        FieldVector a = scope.random(FIELD, 1 << 12, 1);
        Evaluation evaluation = Expression.parse("(a*a[1] + a[2]) * (a - a[3])").with("a", a);
        evaluation.evaluate().close();
        long before = engine.memoryInUse();
        engine.takePeakMemory();
        evaluation.evaluate();
        assertEquals(a.length() + 1, (engine.takePeakMemory() - before) / 32, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 2000})
    void thousandsOfTermsOverHundredsOfColumnsWork(int terms) {
        compileQuickly();
        PrimeField field = terms < 100 ? FIELD : SmallFields.GOLDILOCKS;
        int rows = 70;
        int width = terms / 7;
        List<BigInteger> cells = Naive.polynomials(field).random(rows * width, random);
        List<BigInteger> expected = new ArrayList<>(Collections.nCopies(rows, BigInteger.ZERO));
        Expression sum = Expression.constant(0);
        for (int term = 0; term < terms; term++) {
            int i = term % width;
            int j = random.nextInt(width);
            int weight = term;
            sum = sum.add(Expression.parse("%s * c%s * c%s[1]".formatted(weight, i, j)));
            for (int row = 0; row < rows; row++) {
                expected.set(
                        row,
                        cells.get(i * rows + row)
                                .multiply(cells.get(j * rows + (row + 1) % rows))
                                .multiply(BigInteger.valueOf(weight))
                                .add(expected.get(row))
                                .mod(field.modulus()));
            }
        }
        FieldVector all = vector(field, cells);
        Evaluation evaluation = Evaluation.of(List.of(sum, sum));
        IntStream.range(0, width).forEach(i -> evaluation.with("c" + i, all.slice(i * (long) rows, (i + 1L) * rows)));
        Evaluation.ValuesAndSums result = evaluation.evaluateAndSum(1);
        assertEquals(expected, Naive.of(result.values()));
        assertEquals(List.of(field.reduce(expected.stream().reduce(BigInteger.ZERO, BigInteger::add))), result.sums());
    }

    @Test
    void wrongValuesAreRefusedBeforeAnyWork() {
        FieldVector four = scope.zeros(FIELD, 4);
        FieldVector five = scope.zeros(FIELD, 5);
        FieldVector other = scope.zeros(Bls12381.FR, 4);
        Expression sum = A.add(B);
        long before = engine.memoryInUse();
        assertRefused("'b', which was given no value", () -> sum.with(A, four).evaluate());

        assertRefused(
                "'a' has 4 rows, and 'b' has 5",
                () -> sum.with(A, four).with(B, five).evaluate());
        assertRefused("'b' is over", () -> sum.with(A, four).with(B, other).sum());
        assertRefused(
                "'b' is a column",
                () -> sum.with(A, four).with("b", FIELD.one()).sum());
        assertRefused(
                "is a parameter",
                () -> Expression.parameter("p").with("p", four).sum());
        assertRefused(
                "a constant of",
                () -> A.mul(Expression.constant(Bn254.FP.one())).with(A, four).sum());
        assertRefused("no domain", () -> A.mul(Expression.x()).with(A, four).sum());
        assertRefused(
                "8 points", () -> A.with(A, four).over(Domain.of(FIELD, 8)).sum());
        assertRefused(
                "at least one column",
                () -> Expression.parameter("p").with("p", FIELD.one()).sum());
        assertRefused("only a column", () -> sum.with(sum, four));
        assertRefused(
                "2^63", () -> A.rotate(Long.MAX_VALUE).rotate(1).with(A, four).sum());
        assertEquals(before, engine.memoryInUse());
    }

    @Test
    void namesAndValuesNeverReachAKernel(@TempDir Path cache) throws IOException {
        String name = "a); #error";
        try (Engine own =
                Engine.builder().device(engine.device()).cacheDirectory(cache).open()) {
            FieldVector a = own.scope().vector(SmallFields.BABY_BEAR, 1, 2);
            List<Long> files = new ArrayList<>();
            for (long c = 5; c < 7; c++) {
                Expression expression = Expression.column(name + c)
                        .mul(Expression.parameter("p"))
                        .add(Expression.constant(c));
                assertArrayEquals(
                        new long[] {2 * c, 3 * c},
                        expression
                                .with(name + c, a)
                                .with("p", SmallFields.BABY_BEAR.element(c))
                                .evaluate()
                                .toLongs());
                try (Stream<Path> entries = Files.walk(cache)) {
                    files.add(entries.count());
                }
            }
            assertEquals(files.getFirst(), files.getLast(), "new values compiled a new kernel");
        }
    }

    @Test
    void aValueThatNoExpressionUsesIsIgnored() {
        FieldVector values = scope.vector(SmallFields.BABY_BEAR, 1, 2, 3);
        FieldVector doubled = Expression.parse("a + a")
                .with("longer", scope.zeros(Bls12381.FR, 5))
                .with("alpha", SmallFields.BABY_BEAR_4.one())
                .with("a", values)
                .evaluate();
        assertEquals(SmallFields.BABY_BEAR, doubled.field());
        assertArrayEquals(new long[] {2, 4, 6}, doubled.toLongs());
    }
}
