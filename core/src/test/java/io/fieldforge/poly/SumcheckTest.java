package io.fieldforge.poly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SumcheckTest extends OnEveryDevice {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final NaivePolynomials NAIVE = Naive.polynomials(FIELD);

    @Test
    void multilinearsMatchTheReference() {
        List<BigInteger> values = NAIVE.random(1 << 9, random);
        List<BigInteger> coordinates = NAIVE.random(9, random);
        List<FieldElement> point = Naive.elements(FIELD, coordinates);
        FieldElement expected = FIELD.element(NAIVE.evaluateMultilinear(values, coordinates));
        Multilinear table = Multilinear.of(vector(FIELD, values));
        assertEquals(expected, table.evaluate(point));
        assertEquals(
                expected,
                table.fixLast(point.subList(5, 9)).fixFirst(point.subList(0, 2)).evaluate(point.subList(2, 5)));
        assertEquals(expected, Multilinear.eq(scope, FIELD, point).values().innerProduct(table.values()));
        assertEquals(
                Multilinear.eq(FIELD, point, point.reversed()),
                Multilinear.eq(scope, FIELD, point).evaluate(point.reversed()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 9})
    void aTrueClaimIsProvedAndLeavesTrueClaims(int variables) {
        SumOfProducts sum = SumOfProducts.over(FIELD, 2).minus(0).plus(FIELD.element(3), 0, 1, 1, 1, 1, 1, 1, 1);
        List<List<BigInteger>> values =
                List.of(NAIVE.random(1 << variables, random), NAIVE.random(1 << variables, random));
        List<Multilinear> tables = values.stream()
                .map(table -> Multilinear.of(vector(FIELD, table)))
                .toList();
        FieldElement claim = FIELD.reduce(NAIVE
                .zip(
                        values.get(0),
                        values.get(1),
                        (a, b) -> a.multiply(b.pow(7))
                                .multiply(BigInteger.valueOf(3))
                                .subtract(a))
                .stream()
                .reduce(BigInteger.ZERO, BigInteger::add));
        for (VariableOrder order : VariableOrder.values()) {
            byte[] proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("test"))
                    .proof()
                    .toBytes();
            Sumcheck.Claims claims = Sumcheck.verify(
                            sum,
                            variables,
                            claim,
                            order,
                            SumcheckProof.fromBytes(FIELD, proof),
                            Transcript.sha256("test"))
                    .orElseThrow();
            assertEquals(
                    values.stream()
                            .map(table -> NAIVE.evaluateMultilinear(table, Naive.integers(claims.point())))
                            .toList(),
                    Naive.integers(claims.values()));
            assertEquals(values.getFirst(), Naive.of(tables.getFirst().values()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {33, 300})
    void manyTablesAndAConstantTermAreProved(int count) {
        compileQuickly();
        List<List<BigInteger>> values =
                Stream.generate(() -> NAIVE.random(8, random)).limit(count).toList();
        SumOfProducts sum = SumOfProducts.over(FIELD, count).plus(FIELD.element(5));
        BigInteger total = BigInteger.valueOf(5 * 8);
        // The last table is in no product.
        for (int table = 1; table < count - 1; table += 10) {
            sum = sum.plus(0, table);
            total = total.add(NAIVE.innerProduct(values.getFirst(), values.get(table)));
        }
        List<Multilinear> tables = values.stream()
                .map(table -> Multilinear.of(vector(FIELD, table)))
                .toList();
        VariableOrder order = VariableOrder.LAST_TO_FIRST;
        byte[] proof = Sumcheck.prove(sum, tables, FIELD.reduce(total), order, Transcript.sha256("test"))
                .proof()
                .toBytes();
        assertEquals(count > 255 ? 2 : 1, proof[4]);
        Sumcheck.Claims claims = Sumcheck.verify(
                        sum,
                        3,
                        FIELD.reduce(total),
                        order,
                        SumcheckProof.fromBytes(FIELD, proof),
                        Transcript.sha256("test"))
                .orElseThrow();
        assertEquals(
                values.stream()
                        .map(table -> NAIVE.evaluateMultilinear(table, Naive.integers(claims.point())))
                        .toList(),
                Naive.integers(claims.values()));
    }

    @ParameterizedTest
    @EnumSource(VariableOrder.class)
    void anExpressionIsSummedOverTablesOfDifferentSizes(VariableOrder order) {
        SumOfProducts open = SumOfProducts.of(FIELD, Expression.parse("(a + challenge) * (b - 2)^2"), "b", "a");
        List<BigInteger> a = NAIVE.random(1 << 9, random);
        List<BigInteger> b = NAIVE.random(1 << 3, random);
        List<Multilinear> tables = List.of(Multilinear.of(vector(FIELD, b)), Multilinear.of(vector(FIELD, a)));
        for (long k : new long[] {5, 0}) {
            SumOfProducts sum = open.with("challenge", FIELD.element(k));
            FieldElement claim = FIELD.reduce(IntStream.range(0, a.size())
                    .mapToObj(i -> a.get(i)
                            .add(BigInteger.valueOf(k))
                            .multiply(b.get(i % 8).subtract(BigInteger.TWO).pow(2)))
                    .reduce(BigInteger.ZERO, BigInteger::add));
            SumcheckProof proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("test"))
                    .proof();
            Sumcheck.Claims claims = Sumcheck.verify(sum, 9, claim, order, proof, Transcript.sha256("test"))
                    .orElseThrow();
            List<BigInteger> point = Naive.integers(claims.point());
            assertEquals(
                    List.of(NAIVE.evaluateMultilinear(b, point.subList(6, 9)), NAIVE.evaluateMultilinear(a, point)),
                    Naive.integers(claims.values()));
            assertEquals(
                    Optional.empty(),
                    Sumcheck.verify(
                            open.with("challenge", FIELD.one()), 9, claim, order, proof, Transcript.sha256("test")));
        }
        assertRefused(
                "values for []", () -> Sumcheck.prove(open, tables, FIELD.zero(), order, Transcript.sha256("test")));
    }

    @Test
    void anExpressionHasTheProofsOfItsProducts() {
        FieldVector a = scope.random(FIELD, 8, 1);
        List<Multilinear> tables =
                Stream.of(a, a, a, a.mul(a)).map(Multilinear::of).toList();
        Function<SumOfProducts, SumcheckProof> prove =
                sum -> Sumcheck.prove(sum, tables, FIELD.zero(), VariableOrder.FIRST_TO_LAST, Transcript.sha256("test"))
                        .proof();
        assertEquals(
                prove.apply(SumOfProducts.productCheck(FIELD)),
                prove.apply(SumOfProducts.of(FIELD, Expression.parse("(b * a - c) * eq"), "eq", "a", "b", "c")));
        assertRefused("no other row", () -> SumOfProducts.of(FIELD, Expression.parse("a * a[1]"), "a"));
        assertRefused("factors", () -> SumOfProducts.of(FIELD, Expression.parse("a^1000000000"), "a"));
        assertRefused("different names", () -> SumOfProducts.of(FIELD, Expression.parse("a"), "a", "a"));
        assertRefused(
                "no parameter",
                () -> SumOfProducts.of(FIELD, Expression.parse("a"), "a").with("a", FIELD.one()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4, 5, 8, 15})
    void eqHasTheSameValuesOnTheHostAndTheDevice(int variables) {
        List<FieldElement> point = scope.random(FIELD, variables, 1).toList();
        List<FieldElement> values = Multilinear.eqValues(FIELD, point);
        assertEquals(values, Multilinear.eq(scope, FIELD, point).values().toList());
        int index = random.nextInt(1 << variables);
        assertEquals(
                Multilinear.eq(
                        FIELD,
                        point,
                        IntStream.range(0, variables)
                                .mapToObj(i -> FIELD.element(index >> (variables - 1 - i) & 1))
                                .toList()),
                values.get(index));
    }

    @Test
    void aPointIsAbsorbedAsItsCoordinates() {
        Transcript points = Transcript.sha256("p");
        points.absorbPoints("m", List.of(Bn254.G1.generator(), Bn254.G1.infinity()));
        Transcript coordinates = Transcript.sha256("p");
        coordinates.absorb(
                "m", LongStream.of(1, 2, 0, 0).mapToObj(Bn254.FP::element).toList());
        assertEquals(coordinates.challenge("c", FIELD), points.challenge("c", FIELD));
    }

    @Test
    void alteredProofsAndFalseClaimsAreRejected() {
        SumOfProducts sum = SumOfProducts.innerProduct(FIELD);
        FieldVector a = scope.random(FIELD, 8, 1);
        List<Multilinear> tables = List.of(Multilinear.of(a), Multilinear.of(a));
        FieldElement claim = a.innerProduct(a);
        VariableOrder order = VariableOrder.FIRST_TO_LAST;
        SumcheckProof proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("test"))
                .proof();
        for (int last = 8 + 31; last < proof.toBytes().length; last += 32) {
            byte[] altered = proof.toBytes();
            altered[last] ^= 1;
            assertEquals(
                    Optional.empty(),
                    Sumcheck.verify(
                            sum, 3, claim, order, SumcheckProof.fromBytes(FIELD, altered), Transcript.sha256("test")));
        }
        assertEquals(
                Optional.empty(), Sumcheck.verify(sum, 3, claim.doubled(), order, proof, Transcript.sha256("test")));
        assertEquals(Optional.empty(), Sumcheck.verify(sum, 4, claim, order, proof, Transcript.sha256("test")));
        assertEquals(Optional.empty(), Sumcheck.verify(sum, 3, claim, order, proof, Transcript.sha256("other")));
        assertRefused(
                "not the claimed",
                () -> Sumcheck.prove(sum, tables, claim.doubled(), order, Transcript.sha256("test")));
        assertRefused("bytes", () -> SumcheckProof.fromBytes(FIELD, Arrays.copyOf(proof.toBytes(), 50)));
        assertRefused("not sound", () -> SumOfProducts.innerProduct(SmallFields.GOLDILOCKS));
    }

    @Test
    void theReadyMadeSumsHoldForTheirRelationsAlone() {
        List<FieldElement> point = scope.random(FIELD, 2, 1).toList();
        Multilinear eq = Multilinear.eq(scope, FIELD, point);
        Multilinear bits = Multilinear.of(scope.vector(FIELD, 1, 0, 0, 1));
        Multilinear other = Multilinear.of(scope.vector(FIELD, 2, 3, 4, 5));
        FieldElement product = FIELD.element(NAIVE.evaluateMultilinear(
                LongStream.of(2, 0, 0, 5).mapToObj(BigInteger::valueOf).toList(), Naive.integers(point)));
        assertTrue(proves(SumOfProducts.hadamardProduct(FIELD), product, eq, bits, other));
        assertTrue(proves(SumOfProducts.bitCheck(FIELD), FIELD.zero(), eq, bits));
        assertTrue(proves(SumOfProducts.productCheck(FIELD), FIELD.zero(), eq, bits, bits, bits));
        assertRefused("not the claimed", () -> proves(SumOfProducts.bitCheck(FIELD), FIELD.zero(), eq, other));
        assertRefused(
                "not the claimed",
                () -> proves(SumOfProducts.productCheck(FIELD), FIELD.zero(), eq, bits, other, other));
    }

    /** The expected values come from Python's hashlib, by the documented steps. */
    @Test
    void theTranscriptAndTheProofFormatStayAsDocumented() {
        Transcript transcript = Transcript.sha256("p");
        transcript.absorb("m", new byte[] {1, 2});
        assertEquals(
                "3c3a9270e771392dff238196b93a4a9b30a81854406f5629325e4af5b779fdd3",
                transcript.challenge("c", FIELD).toBigInteger().toString(16));
        SumcheckProof stored = SumcheckProof.fromBytes(
                SmallFields.BABY_BEAR, HexFormat.of().parseHex("4646534301010101" + "000000020000000300000005"));
        assertEquals("[2 + 3*X] [0x00000005]", stored.rounds() + " " + stored.finalValues());
    }

    private static boolean proves(SumOfProducts sum, FieldElement claim, Multilinear... tables) {
        VariableOrder order = VariableOrder.FIRST_TO_LAST;
        SumcheckProof proof = Sumcheck.prove(sum, List.of(tables), claim, order, Transcript.sha256("test"))
                .proof();
        return Sumcheck.verify(sum, tables[0].variables(), claim, order, proof, Transcript.sha256("test"))
                .isPresent();
    }
}
