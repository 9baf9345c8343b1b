package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProverOperationsTest extends OnEveryDevice {
    private static final PrimeField FIELD = Bn254.FR;
    private static final NaivePolynomials NAIVE = Naive.polynomials(FIELD);

    @Test
    void rotationsAndExtensionsMoveItems() {
        FieldVector a = scope.vector(FIELD, 1, 2, 3, 4);
        assertArrayEquals(new long[] {2, 3, 4, 1}, a.rotate(1).toLongs());
        assertArrayEquals(new long[] {4, 1, 2, 3}, a.rotate(-9).toLongs());
        assertEquals(0, a.slice(0, 0).rotate(5).length());
        assertArrayEquals(new long[] {1, 2, 0, 3, 4, 0}, a.extendRows(2, 3).toLongs());
        assertRefused("shorten", () -> a.extendRows(2, 1));
    }

    @Test
    void extendingValuesKeepsTheirPolynomials() {
        Domain small = Domain.of(FIELD, 8);
        Domain large = Domain.of(FIELD, 32).coset(FIELD.element(5));
        List<BigInteger> coefficients = NAIVE.random(8, random);
        Function<Domain, List<BigInteger>> on = domain -> LongStream.range(0, 2 * domain.size())
                .mapToObj(i -> NAIVE.evaluate(
                        coefficients, domain.element(i % domain.size()).toBigInteger()))
                .toList();
        assertEquals(on.apply(large), Naive.of(vector(FIELD, on.apply(small)).extend(small, large)));
    }

    @Test
    void exclusiveScansStartFromTheIdentity() {
        List<BigInteger> values = NAIVE.random(3000, random);
        List<BigInteger> afterOne = Stream.concat(
                        Stream.of(BigInteger.ONE), values.stream().limit(2999))
                .toList();
        assertEquals(
                NAIVE.prefixes(afterOne, BigInteger::multiply),
                Naive.of(vector(FIELD, values).exclusivePrefixProducts()));
        assertArrayEquals(
                new long[] {0, 5, 11},
                scope.vector(FIELD, 5, 6, 7).exclusivePrefixSums().toLongs());
        assertArrayEquals(
                new long[] {1}, scope.vector(FIELD, 9).exclusivePrefixProducts().toLongs());
        assertArrayEquals(
                new long[] {31, 2, 3},
                scope.vector(FIELD, 1, 2, 3).suffixSums(FIELD.element(10), 2).toLongs());
    }

    @Test
    void zerosHaveNoInverseAndSpoilNoOther() {
        List<BigInteger> values = IntStream.range(0, 500)
                .mapToObj(i -> BigInteger.valueOf(i % 7 * i))
                .toList();
        assertEquals(
                values.stream()
                        .map(value -> value.signum() == 0 ? value : value.modInverse(FIELD.modulus()))
                        .toList(),
                Naive.of(vector(FIELD, values).inverseOrZero()));
        assertEquals(3, scope.zeros(FIELD, 3).inverseOrZero().histogram(1).toLongs()[0]);
    }

    @Test
    void aHistogramCountsAndNamesWhatIsOutside() {
        long[] values =
                random.longs(20_000, 0, 50).map(value -> value * value % 50).toArray();
        long[] counts = new long[60];
        LongStream.of(values).forEach(value -> counts[(int) value]++);
        assertArrayEquals(counts, scope.vector(FIELD, values).histogram(60).toLongs());
        assertRefused("index 1", () -> scope.vector(FIELD, 0, -1, 4).histogram(4));
        assertRefused("index 0", () -> scope.vector(FIELD, 1L << 32).histogram(4));
        assertRefused("negative", () -> scope.vector(FIELD, 1).histogram(-1));
    }

    @Test
    void unsignedWordsKeepTheirTopBit() {
        for (PrimeField field : List.of(FIELD, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR)) {
            assertEquals(
                    Naive.elements(
                            field,
                            List.of(
                                    BigInteger.TWO.pow(64).subtract(BigInteger.ONE),
                                    BigInteger.TWO.pow(63),
                                    BigInteger.TEN)),
                    scope.unsignedVector(field, -1, Long.MIN_VALUE, 10).toList());
        }
    }

    @Test
    void aWrappedVectorIsNeitherCopiedNorChanged() {
        FieldVector a = scope.vector(FIELD, 1, 2, 3);
        long before = engine.memoryInUse();
        try (Polynomial polynomial = Polynomial.wrap(a)) {
            assertEquals(before, engine.memoryInUse());
            assertEquals(FIELD.element(642), polynomial.addInPlace(polynomial).evaluate(FIELD.element(10)));
        }
        Polynomial.wrap(a).close();
        assertArrayEquals(new long[] {1, 2, 3}, a.toLongs());
    }
}
