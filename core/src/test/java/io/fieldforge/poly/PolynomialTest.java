package io.fieldforge.poly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolynomialTest extends OnEveryDevice {
    private static final List<PrimeField> FIELDS = List.of(Bls12381.FR, Secp256k1.FP, SmallFields.BABY_BEAR);

    @ParameterizedTest
    @CsvSource({
        "0,0",
        "0,1",
        "1,1",
        "5,2",
        "2,5",
        "33,33",
        "129,64",
        "1025,257",
        "1030,1029",
        "700,40",
        "512,257",
        "300,66"
    })
    void arithmeticMatchesTheReference(int first, int second) {
        for (PrimeField field : FIELDS) {
            NaivePolynomials naive = Naive.polynomials(field);
            List<BigInteger> a = naive.random(first, random);
            List<BigInteger> b = naive.random(second, random);
            Polynomial f = Polynomial.of(vector(field, a).pad(first + 3));
            for (Polynomial g : List.of(
                    Polynomial.of(vector(field, b).pad(second + 1)), Polynomial.of(field, Naive.elements(field, b)))) {
                assertEquals(second - 1, g.degree());
                assertIs(naive.zip(a, b, BigInteger::add), f.add(g));
                assertIs(naive.zip(b, a, BigInteger::subtract), g.sub(f));
                assertIs(naive.multiply(a, b), f.mul(g));
                assertIs(naive.multiply(b, b), g.mul(g));
                if (second == 0) {
                    assertThrows(ArithmeticException.class, () -> f.divide(g));
                } else {
                    assertIs(naive.quotient(a, b), f.divide(g).quotient());
                    assertIs(naive.remainder(a, b), f.divide(g).remainder());
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1024,3", "1031,4", "1501,5", "4099,6", "5000,33", "9001,300"})
    void aLongPolynomialMeetsAShortOne(int first, int second) {
        for (PrimeField field : List.of(Secp256k1.FP, SmallFields.BABY_BEAR)) {
            NaivePolynomials naive = Naive.polynomials(field);
            List<BigInteger> a = naive.random(first, random);
            List<BigInteger> b = naive.random(second, random);
            Polynomial f = Polynomial.of(vector(field, a));
            Polynomial g = Polynomial.of(vector(field, b));
            assertIs(naive.multiply(a, b), g.mul(f));
            assertIs(naive.quotient(a, b), f.divide(g).quotient());
        }
    }

    /** Each length makes several blocks of the quotient on any device. The remainder is planted, so a wrong quotient cannot give it. */
    @ParameterizedTest
    @ValueSource(ints = {2, 4, 5, 40, 700})
    void aVeryLongProductDividesBack(int degree) {
        Field field = SmallFields.KOALA_BEAR;
        FieldElement x = field.random(random);
        Polynomial quotient =
                Polynomial.wrap(scope.random(field, (5L << (engine.device().isGpu() ? 21 : 19)) + 7, 1));
        Polynomial divisor = Polynomial.wrap(scope.random(field, degree + 1, 2));
        Polynomial remainder = Polynomial.wrap(scope.random(field, degree, 3));
        Polynomial product = quotient.mul(divisor);
        assertEquals(quotient.evaluate(x).mul(divisor.evaluate(x)), product.evaluate(x));
        assertEquals(
                new Polynomial.Division(quotient, remainder),
                product.add(remainder).divide(divisor));
    }

    /** Every coefficient is −1, whose digits make the largest sums, so each coefficient of the square counts its terms. */
    @Test
    void aFieldWithFewRootsMultipliesExactly() {
        int length = 2400;

        for (Field field : List.of(SmallFields.MERSENNE_31, Secp256k1.FP, Bn254.FP2, Bls12381.FP)) {
            Polynomial same = Polynomial.wrap(scope.vector(field, -1).repeat(length));
            long[] counts = LongStream.range(1, 2 * length)
                    .map(i -> Math.min(i, 2 * length - i))
                    .toArray();
            assertEquals(Polynomial.wrap(scope.vector(field, counts)), same.mul(same));
            Polynomial f = Polynomial.wrap(scope.random(field, 2 * length + 1, 1));
            Polynomial g = Polynomial.wrap(scope.random(field, length, 2));
            FieldElement x = field.random(random);
            assertEquals(f.evaluate(x).mul(g.evaluate(x)), f.mul(g).evaluate(x));
        }
    }

    @Test
    void aProductWhoseDigitsDoNotFitInMemoryIsSplit() {
        Field field = SmallFields.MERSENNE_31;
        try (Engine small =
                        Engine.builder().device("cpu").memoryBudget(16 << 20).open();
                Scope own = small.scope()) {
            Polynomial f = Polynomial.wrap(own.random(field, 70_001, 1));
            FieldElement x = field.random(random);
            assertEquals(f.evaluate(x).square(), f.mul(f).evaluate(x));
        }
    }

    @Test
    void aSparseDivisorDividesInAnExtension() {
        Field field = SmallFields.KOALA_BEAR_4;
        Polynomial f = Polynomial.wrap(scope.random(field, 3001, 1));
        FieldElement c = field.random(random);
        Polynomial binomial = Polynomial.of(field, List.of(c.neg(), field.zero(), field.zero(), field.one()));
        assertEquals(f.divideByBinomial(3, c), f.divide(binomial));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 70_001})
    void aPolynomialAndItsPointsMayBeInAFieldAndItsExtension(int length) {
        Field wide = SmallFields.KOALA_BEAR_4;
        for (List<Field> fields : List.of(List.of(wide.primeField(), wide), List.of(wide, wide.primeField()))) {
            FieldVector coefficients = scope.random(fields.getFirst(), length, 1);
            List<FieldElement> terms = coefficients.toList();
            FieldVector points = scope.random(fields.getLast(), 3, 2);
            List<FieldElement> values = points.toList().stream()
                    .map(x -> terms.reversed().stream()
                            .reduce(
                                    wide.zero(),
                                    (sum, next) -> sum.mul(wide.lift(x)).add(wide.lift(next))))
                    .toList();
            for (Polynomial f : List.of(Polynomial.wrap(coefficients), Polynomial.of(fields.getFirst(), terms))) {
                assertEquals(values, f.evaluate(points).toList());
                assertEquals(values, f.evaluate(points.toList()));
                assertEquals(values.getFirst(), f.evaluate(points.get(0)));
                assertThrows(
                        InvalidInputException.class,
                        () -> f.evaluate(List.of(wide.one(), wide.primeField().one())));
                assertRefused("no value at a point of babybear", () -> f.evaluate(SmallFields.BABY_BEAR.one()));
            }
        }
    }

    @Test
    void aLongPolynomialTakesATreeForFewPoints() {
        FieldVector coefficients = scope.random(SmallFields.BABY_BEAR, 40_000, 1);
        FieldVector xs = scope.random(SmallFields.BABY_BEAR, 131, 2);
        assertTrue(Polynomial.wrap(coefficients)
                .evaluate(xs)
                .contentEquals(PolynomialRows.of(coefficients, 1).evaluate(xs)));
    }

    @ParameterizedTest
    @CsvSource({"1,1", "2,5", "3,3", "64,64", "65,20", "100,300"})
    void aProductTreeEvaluatesAndInterpolates(int count, int length) {
        for (PrimeField field : FIELDS) {
            NaivePolynomials naive = Naive.polynomials(field);
            List<BigInteger> a = naive.random(length, random);
            // Zero is also what pads the tree.
            List<BigInteger> xs = LongStream.range(0, count)
                    .mapToObj(i -> BigInteger.valueOf(i * i * 7919))
                    .toList();
            List<BigInteger> ys = xs.stream().map(x -> naive.evaluate(a, x)).toList();
            assertEquals(ys, Naive.of(new ProductTree(vector(field, xs)).evaluate(vector(field, a))));
            Polynomial through = Polynomial.interpolate(vector(field, xs), vector(field, ys));
            List<BigInteger> found = Naive.integers(through.coefficients());
            assertTrue(found.size() <= count);
            assertEquals(ys, xs.stream().map(x -> naive.evaluate(found, x)).toList());
            assertEquals(through, Polynomial.interpolate(Naive.elements(field, xs), Naive.elements(field, ys)));
        }
    }

    @Test
    void manyMorePointsThanCoefficientsGoInPieces() {
        FieldVector xs = scope.random(SmallFields.BABY_BEAR, (1 << 16) + 3, 1);
        FieldVector coefficients = scope.random(SmallFields.BABY_BEAR, 40, 2);
        assertTrue(ProductTree.evaluateInPieces(coefficients, xs)
                .contentEquals(PolynomialRows.of(coefficients, 1).evaluate(xs)));
    }

    @Test
    void manyPointsOfAnExtensionGoThereAndBack() {
        Field field = SmallFields.KOALA_BEAR_4;
        FieldVector xs = scope.random(field, 2100, 1);
        FieldVector coefficients = scope.random(field, 2100, 2);
        FieldVector ys = Polynomial.wrap(coefficients).evaluate(xs);
        assertTrue(ys.contentEquals(PolynomialRows.of(coefficients, 1).evaluate(xs)));
        assertEquals(Polynomial.wrap(coefficients), Polynomial.interpolate(xs, ys));
        FieldVector repeated = xs.slice(0, 2099).concat(xs.slice(7, 8));
        assertThrows(InvalidInputException.class, () -> Polynomial.interpolate(repeated, ys));
        assertThrows(InvalidInputException.class, () -> Polynomial.interpolate(xs, ys.slice(0, 5)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 31, 32, 33, 256, 1100})
    void evaluationAndSpecialDivisionsMatchTheReference(int length) {
        PrimeField field = Bls12381.FR;
        NaivePolynomials naive = Naive.polynomials(field);
        List<BigInteger> a = naive.random(length, random);
        Polynomial f = Polynomial.of(vector(field, a));
        Domain coset = Domain.of(field, 32).coset(field.element(7));
        List<FieldElement> points =
                LongStream.range(0, 32).mapToObj(coset::element).toList();
        List<BigInteger> values =
                points.stream().map(x -> naive.evaluate(a, x.toBigInteger())).toList();
        assertEquals(values, Naive.integers(f.evaluate(points)));
        assertEquals(values, Naive.of(f.evaluateOn(coset, scope)));
        List<BigInteger> vanishing = new ArrayList<>(Collections.nCopies(33, BigInteger.ZERO));
        vanishing.set(0, BigInteger.valueOf(7).pow(32).negate());
        vanishing.set(32, BigInteger.ONE);
        assertIs(naive.quotient(a, vanishing), f.divideByVanishing(coset).quotient());
        assertIs(naive.remainder(a, vanishing), Polynomial.fromEvaluations(vector(field, values), coset));
        assertIs(naive.remainder(a, vanishing), Polynomial.interpolate(points, Naive.elements(field, values)));
        assertIs(
                naive.quotient(a, List.of(BigInteger.valueOf(-7), BigInteger.ONE)),
                f.divideByLinear(field.element(7)).quotient());
        assertIs(values.subList(0, 1), f.divideByLinear(field.element(7)).remainder());
        assertIs(
                IntStream.range(1, length)
                        .mapToObj(i -> a.get(i).multiply(BigInteger.valueOf(i)).mod(field.modulus()))
                        .toList(),
                f.derivative());
    }

    @Test
    void accumulatingFormsTakeThemselvesAndLeakNothing() {
        PrimeField field = Bls12381.FR;
        Polynomial f = Polynomial.of(scope.vector(field, 1, 1));
        f.addInPlace(f).addProductInPlace(f, f).mulInPlace(field.element(2).inverse());
        assertEquals("3 + 5*X + 2*X^2", f.toString());
        long before = engine.memoryInUse();
        IntStream.range(0, 20).forEach(_ -> f.mulInPlace(field.element(-1)));
        assertEquals(before, engine.memoryInUse());
        assertEquals(Polynomial.zero(field), f.subInPlace(f));
    }

    @Test
    void eqIsTheIndicatorOfEqualBits() {
        PrimeField field = SmallFields.GOLDILOCKS;
        assertEquals("-2 + 5*X", Polynomial.eq(field.element(3)).toString());
        assertEquals(field.element(2 * 3 * 5 - 3 - 5 + 1), Polynomial.eq(field.element(3), field.element(5)));
        assertRefused(
                "no x twice",
                () -> Polynomial.interpolate(List.of(field.one(), field.one()), List.of(field.one(), field.zero())));
    }

    private static void assertIs(List<BigInteger> expected, Polynomial actual) {
        assertEquals(NaivePolynomials.trim(expected), Naive.integers(actual.coefficients()));
    }
}
