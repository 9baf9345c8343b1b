package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.hash.Matrix;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.reference.NaiveField;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExtensionTest extends OnEveryDevice {
    private static final PrimeField BASE = SmallFields.BABY_BEAR;
    private static final Field QUARTIC = SmallFields.BABY_BEAR_4;

    /** Every degree. In F29, eight does not divide p − 1. */
    private static List<Field> fields() {
        PrimeField f29 = PrimeField.of(BigInteger.valueOf(29));
        PrimeField f43 = PrimeField.of(BigInteger.valueOf(43));
        return List.of(
                Bn254.FR.extension(3, Bn254.FR.element(5)),
                QUARTIC,
                BASE.extension(5, BASE.element(2)),
                SmallFields.GOLDILOCKS.extension(6, SmallFields.GOLDILOCKS.element(7)),
                f43.extension(7, f43.element(3)),
                f29.extension(8, f29.element(2)));
    }

    @Test
    void arithmeticMatchesTheReference() {
        compileQuickly();
        for (Field field : fields()) {
            NaiveField naive = Naive.field(field);
            List<FieldElement> a = Samples.elements(field, 30);
            List<FieldElement> b =
                    Stream.generate(() -> field.random(random)).limit(a.size()).toList();
            FieldVector x = scope.vector(field, a);
            FieldVector y = scope.vector(field, b);
            List<FieldElement> actual = x.mul(y).add(x).div(y).toList();
            for (int i = 0; i < a.size(); i++) {
                List<BigInteger> u = Naive.of(a.get(i));
                List<BigInteger> v = Naive.of(b.get(i));
                assertEquals(naive.add(naive.mul(u, v), u), naive.mul(Naive.of(actual.get(i)), v), field.name());
            }
            assertEquals(
                    naive.div(naive.of(1), Naive.of(b.getFirst())),
                    Naive.of(b.getFirst().inverse()));
            assertEquals(
                    b.getFirst().square(),
                    b.getFirst().square().sqrt().orElseThrow().square());
            assertEquals(
                    a,
                    scope.vector(field, x.toBytes(Encoding.EVM), Encoding.EVM).toList());
        }
    }

    @Test
    void aTransformIsTheValuesOfItsPolynomial() {
        compileQuickly();
        for (Field field : fields().subList(0, 3)) {
            Domain domain = Domain.of(field, 1 << 11).coset(field.random(random));
            FieldVector coefficients = scope.random(field, domain.size(), 1);
            FieldVector values = coefficients.ntt(domain);
            NaiveField naive = Naive.field(field);
            List<BigInteger> point = Naive.of(domain.element(1234));
            assertEquals(
                    coefficients.toList().reversed().stream()
                            .map(Naive::of)
                            .reduce((sum, next) -> naive.add(naive.mul(sum, point), next))
                            .orElseThrow(),
                    Naive.of(values.get(1234)));
            assertTrue(values.inverseNtt(domain).contentEquals(coefficients));
        }
    }

    /** The longest runs in stages. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 40})
    void anExpressionMixesTheFields(int terms) {
        compileQuickly();
        for (Field field : List.of(QUARTIC, SmallFields.GOLDILOCKS_2)) {
            PrimeField base = field.primeField();
            Domain domain = Domain.of(terms == 3 ? field : base, 512);
            FieldVector a = scope.random(base, 512, 1);
            FieldVector b = scope.random(field, 1024, 2);
            FieldElement c = field.random(random);
            FieldElement d = base.random(random);
            String text = IntStream.range(0, terms)
                    .mapToObj(k -> "c^%s * a[%1$s] * b[-%1$s] + d * x[1]".formatted(k + 1))
                    .collect(Collectors.joining(" + "));
            Evaluation mixed = Expression.parse(text)
                    .with("a", a)
                    .withStride("b", b, 2)
                    .with("c", c)
                    .with("d", d)
                    .over(domain);
            List<FieldElement> as = a.toList();
            List<FieldElement> bs = b.toList();
            List<FieldElement> expected = IntStream.range(0, 512)
                    .mapToObj(row -> IntStream.rangeClosed(1, terms)
                            .mapToObj(k -> c.pow(k)
                                    .mul(field.lift(as.get((row + k) % 512)))
                                    .mul(bs.get(2 * Math.floorMod(row - k, 512)))
                                    .add(field.lift(d).mul(field.lift(domain.element(row + 1)))))
                            .reduce(field.zero(), FieldElement::add))
                    .toList();
            assertEquals(expected, mixed.evaluate().toList());
            assertEquals(expected.stream().reduce(field.zero(), FieldElement::add), mixed.sum());
            mixed.evaluateInto(List.of(b.slice(256, 768)));
            assertEquals(expected, b.slice(256, 768).toList());
        }
    }

    @ParameterizedTest
    @EnumSource(VariableOrder.class)
    void sumcheckOnTablesOfThePrimeFieldIsThatOnTheirImages(VariableOrder order) {
        compileQuickly();
        SumOfProducts sum = SumOfProducts.innerProduct(QUARTIC);
        for (int variables : new int[] {0, 1, 6}) {
            List<FieldVector> values =
                    List.of(scope.random(BASE, 1L << variables, 1), scope.random(BASE, 1L << variables, 2));
            FieldElement claim = QUARTIC.lift(values.getFirst().innerProduct(values.getLast()));
            List<Multilinear> tables = values.stream().map(Multilinear::of).toList();
            List<Multilinear> images = values.stream()
                    .map(table -> Multilinear.of(scope.vector(
                            QUARTIC, table.toList().stream().map(QUARTIC::lift).toList())))
                    .toList();
            SumcheckProof proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("test"))
                    .proof();
            assertArrayEquals(
                    Sumcheck.prove(sum, images, claim, order, Transcript.sha256("test"))
                            .proof()
                            .toBytes(),
                    proof.toBytes());
            Sumcheck.Claims claims = Sumcheck.verify(
                            sum,
                            variables,
                            claim,
                            order,
                            SumcheckProof.fromBytes(QUARTIC, proof.toBytes()),
                            Transcript.sha256("test"))
                    .orElseThrow();
            assertEquals(
                    claims.values(),
                    tables.stream()
                            .map(table -> QUARTIC.lift(table.evaluate(claims.point())))
                            .toList());
        }
    }

    @Test
    void aPolynomialWithFactorsIsRefused() {
        assertRefused("has factors", () -> BASE.extension(4, BASE.element(9)));
        assertRefused("has factors", () -> BASE.extension(7, BASE.element(31)));
        assertRefused("has factors", () -> BASE.extension(3, BASE.zero()));
        assertRefused(
                "no multiple of 4", () -> SmallFields.MERSENNE_31.extension(4, SmallFields.MERSENNE_31.element(-1)));
        assertRefused("from 2 to 8", () -> BASE.extension(9, BASE.element(31)));
        assertEquals(QUARTIC, BASE.extension(4, BASE.element(11)));
        assertTrue(Catalogue.fieldNames().stream().map(Catalogue::field).noneMatch(BinomialField.class::isInstance));
    }

    @Test
    void thePrimeFieldMixesWithItsExtension() {
        FieldVector narrow = scope.random(BASE, 16, 1);
        FieldVector wide = scope.random(QUARTIC, 16, 2);
        List<FieldElement> a = narrow.toList().stream().map(QUARTIC::lift).toList();
        List<FieldElement> b = wide.toList();
        assertEquals(a, narrow.lift(QUARTIC).toList());
        Map<BinaryOperator<FieldVector>, BinaryOperator<FieldElement>> operations = Map.of(
                FieldVector::add, FieldElement::add,
                FieldVector::sub, FieldElement::sub,
                FieldVector::mul, FieldElement::mul,
                FieldVector::mulRows, FieldElement::mul,
                FieldVector::div, FieldElement::div);
        operations.forEach((onVectors, onElements) -> {
            assertEquals(
                    IntStream.range(0, 16)
                            .mapToObj(i -> onElements.apply(a.get(i), b.get(i)))
                            .toList(),
                    onVectors.apply(narrow, wide).toList());
            assertEquals(
                    IntStream.range(0, 16)
                            .mapToObj(i -> onElements.apply(b.get(i), a.get(i)))
                            .toList(),
                    onVectors.apply(wide, narrow).toList());
        });
        assertEquals(
                a.stream().map(b.getFirst()::mul).toList(),
                narrow.mul(b.getFirst()).toList());
        assertEquals(
                a.stream().map(x -> x.sub(b.getFirst())).toList(),
                narrow.sub(b.getFirst()).toList());
        assertEquals(
                b.stream().map(a.getFirst()::add).toList(),
                wide.add(narrow.get(0)).toList());
        assertEquals(narrow.mul(wide).sum(), narrow.innerProduct(wide));
        assertEquals(
                wide.add(narrow.mul(b.getLast())).toList(),
                wide.copy().addScaledInPlace(narrow, b.getLast()).toList());
        assertEquals(wide.div(narrow).toList(), wide.copy().divInPlace(narrow).toList());
        assertEquals(
                IntStream.range(0, 16)
                        .mapToObj(i -> b.get(i).mul(a.get(i % 4)).add(a.get(i % 2)))
                        .toList(),
                wide.mulRows(narrow.slice(0, 4))
                        .addRowsInPlace(narrow.slice(0, 2))
                        .toList());
        assertThrows(
                ArithmeticException.class,
                () -> wide.divInPlace(narrow.slice(0, 15).pad(16)));
        assertEquals(b, wide.toList());
        assertRefused("expected an operand over", () -> narrow.addInPlace(wide));
        assertRefused("expected an operand over", () -> wide.add(scope.zeros(SmallFields.KOALA_BEAR, 16)));
    }

    @Test
    void aDomainOfEitherFieldTransformsAVectorOfEither() {
        Domain from = Domain.of(BASE, 8);
        Domain inBase = Domain.of(BASE, 32).coset(BASE.generator());
        Domain outside = Domain.of(QUARTIC, 32).coset(QUARTIC.random(random));
        for (Field field : List.of(BASE, QUARTIC)) {
            FieldVector coefficients = scope.random(field, 8, 1);
            Polynomial polynomial = Polynomial.of(QUARTIC, inQuartic(coefficients.toList()));
            for (Domain to : List.of(inBase, outside)) {
                assertEquals(
                        inQuartic(LongStream.range(0, 32).mapToObj(to::element).toList()).stream()
                                .map(polynomial::evaluate)
                                .toList(),
                        inQuartic(coefficients.ntt(from).extend(from, to).toList()));
            }
        }
    }

    @Test
    void aColumnOfAnExtensionIsAColumnForEachCoefficient() {
        FieldVector columns = scope.random(QUARTIC, 3 * 8, 1);
        assertEquals(
                Matrix.ofRows(columns.transpose(3, 8), 3).columns().toList(),
                Matrix.ofColumns(columns, 3).columns().toList());
    }

    private static List<FieldElement> inQuartic(List<FieldElement> elements) {
        return elements.stream().map(QUARTIC::lift).toList();
    }
}
