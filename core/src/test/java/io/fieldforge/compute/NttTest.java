package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.backend.cpu.ntt.Butterflies;
import io.fieldforge.reference.NaivePolynomials;
import io.fieldforge.spi.Background;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NttTest extends OnEveryDevice {
    @Test
    void everySizeMatchesTheReference() {
        for (PrimeField field : List.of(Bls12381.FR, Bn254.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR)) {
            for (int logSize = 0; logSize <= 14; logSize++) {
                check(Domain.of(field, 1 << logSize), logSize < 12 ? 3 : 1, Ordering.values()[logSize % 4]);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Ordering.class)
    void cosetsAndOwnRootsWorkInEveryOrdering(Ordering ordering) {
        for (int logSize : new int[] {1, 5, 10, 13}) {
            FieldElement root = Domain.of(Bls12381.FR, 1 << logSize).root().pow(3);
            check(Domain.ofRoot(root, 1 << logSize).coset(Bls12381.FR.random(random)), 2, ordering);
        }
        check(Domain.of(SmallFields.BABY_BEAR, 1 << 15).coset(SmallFields.BABY_BEAR.generator()), 1, ordering);
    }

    /** In Java, a field of 32 bits runs its last pass across columns. */
    @ParameterizedTest
    @EnumSource(Ordering.class)
    void narrowCosetsWorkInBatchesOfEverySize(Ordering ordering) {
        for (int logSize = 1; logSize <= 13; logSize += 2) {
            check(
                    Domain.of(SmallFields.BABY_BEAR, 1 << logSize).coset(SmallFields.BABY_BEAR.generator()),
                    (5000 >> logSize) + 1,
                    ordering);
        }
    }

    /** In Java, the rows of a short batch are the lanes: they fill them, are padded to, or go one by one. */
    @Test
    void shortBatchesMatchTheReference() {
        int turn = 0;
        for (PrimeField field : List.of(SmallFields.KOALA_BEAR, SmallFields.GOLDILOCKS, Bn254.FR)) {
            for (int logSize = 1; logSize <= (field.equals(Bn254.FR) ? 6 : 9); logSize++) {
                for (int rows : new int[] {2, 4, 5, 8, 13}) {
                    check(Domain.of(field, 1 << logSize).coset(field.generator()), rows, Ordering.values()[turn++ % 4]);
                }
            }
        }
    }

    @Test
    void theReferenceTransformIsEvaluation() {
        NaivePolynomials naive = Naive.polynomials(Bn254.FR);
        Domain domain = Domain.of(Bn254.FR, 16).coset(Bn254.FR.element(3));
        List<BigInteger> f = naive.random(16, random);
        assertEquals(
                IntStream.range(0, 16)
                        .mapToObj(i -> naive.evaluate(f, domain.element(i).toBigInteger()))
                        .toList(),
                naive.transform(f, domain.root().toBigInteger(), BigInteger.valueOf(3)));
    }

    @ParameterizedTest
    @EnumSource(Ordering.class)
    void theCosetTransformOfXIsTheCoset(Ordering ordering) {
        Domain coset = Domain.of(Bls12381.FR, 1024).coset(Bls12381.FR.generator());
        List<BigInteger> x = IntStream.range(0, 1024)
                .mapToObj(i -> BigInteger.valueOf(i == 1 ? 1 : 0))
                .toList();
        List<BigInteger> points = IntStream.range(0, 1024)
                .mapToObj(i -> coset.element(i).toBigInteger())
                .toList();
        assertEquals(
                order(points, ordering.name().endsWith("REVERSED")),
                Naive.of(vector(Bls12381.FR, order(x, ordering.name().startsWith("REVERSED")))
                        .ntt(coset, ordering)));
    }

    @Test
    void threePassesMatchEvaluation() {
        for (PrimeField field : List.of(Bn254.FR, SmallFields.BABY_BEAR)) {
            Domain domain = Domain.of(field, 1 << 19);
            FieldVector coefficients = scope.random(field, domain.size(), 1);
            FieldVector values = coefficients.ntt(domain);
            List<BigInteger> f = Naive.of(coefficients);
            for (long index : new long[] {1, 0x5_4321}) {
                assertEquals(
                        Naive.polynomials(field)
                                .evaluate(f, domain.element(index).toBigInteger()),
                        values.get(index).toBigInteger());
            }
            assertTrue(values.bitReverse()
                    .inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL)
                    .contentEquals(coefficients));
        }
    }

    /** In Java, a few rows at a time go through all passes, and the last few are fewer. */
    @ParameterizedTest
    @EnumSource(Ordering.class)
    void aBatchLargerThanTheCacheGivesWhatEachRowDoes(Ordering ordering) {
        Domain domain = Domain.of(SmallFields.BABY_BEAR, 1 << 17).coset(SmallFields.BABY_BEAR.generator());
        int rows = 19;
        long length = domain.size() / 2;
        FieldVector batch = scope.random(SmallFields.BABY_BEAR, rows * length, 1);
        FieldVector values = batch.paddedNtt(length, domain, ordering);
        FieldVector back = values.inverseNtt(domain, ordering);
        for (int row : new int[] {0, 9, rows - 1}) {
            FieldVector own = batch.slice(row * length, (row + 1) * length).pad(domain.size());
            long first = row * domain.size();
            assertTrue(own.nttInPlace(domain, ordering).contentEquals(values.slice(first, first + domain.size())));
            assertTrue(own.inverseNttInPlace(domain, ordering).contentEquals(back.slice(first, first + domain.size())));
        }
    }

    @Test
    void aLongTransformThatKeepsComingGivesTheSameOnKernelsOfItsOwn() {
        Domain domain = Domain.of(SmallFields.BABY_BEAR, 1 << 19).coset(SmallFields.BABY_BEAR.generator());
        FieldVector half = scope.random(SmallFields.BABY_BEAR, 1 << 18, 1);
        FieldVector expected = half.pad(domain.size()).ntt(domain);
        for (int use = 0; use < 34; use++) {
            Background.awaitAll();
            assertTrue(scope.tidyAll(() ->
                    half.paddedNtt(half.length(), domain, Ordering.NATURAL).contentEquals(expected)));
        }
    }

    @Test
    void theFusedStagesOfABusyProcessMatchTheReference() {
        Butterflies.assumeManyTransforms(true);
        try {
            for (int logSize = 1; logSize <= 13; logSize++) {
                PrimeField field = logSize % 3 == 0 ? Bn254.FR : Bls12381.FR;
                check(
                        Domain.of(field, 1 << logSize).coset(field.generator()),
                        logSize < 9 ? 9 : 1,
                        Ordering.values()[logSize % 4]);
            }
        } finally {
            Butterflies.assumeManyTransforms(false);
        }
    }

    @Test
    void paddingInsideTheTransformIsPaddingBeforeIt() {
        for (PrimeField field : List.of(Bls12381.FR, SmallFields.BABY_BEAR)) {
            for (int[] shape : new int[][] {{1, 1}, {1, 8}, {4, 4}, {5, 16}, {64, 128}, {1 << 12, 1 << 14}}) {
                Domain domain = Domain.of(field, shape[1]).coset(field.generator());
                FieldVector rows = scope.random(field, 3L * shape[0], 4);
                for (Ordering ordering : Ordering.values()) {
                    assertTrue(
                            rows.paddedNtt(shape[0], domain, ordering)
                                    .contentEquals(
                                            rows.extendRows(shape[0], shape[1]).ntt(domain, ordering)),
                            () -> shape[0] + " in " + domain + ", " + ordering);
                }
            }
            assertThrows(
                    InvalidInputException.class,
                    () -> scope.zeros(field, 8).paddedNtt(8, Domain.of(field, 4), Ordering.NATURAL));
        }
    }

    /** The batches end within a tile, and the longest padding reaches past the first pass. */
    @Test
    void narrowBatchesTakeAnyPadding() {
        PrimeField field = SmallFields.BABY_BEAR;
        for (int logSize : new int[] {2, 7, 16}) {
            Domain domain = Domain.of(field, 1 << logSize).coset(field.generator());
            for (long length = 1; length < domain.size(); length *= logSize > 7 ? 8 : 2) {
                FieldVector rows = scope.random(field, (1 + 50_000 / domain.size()) * length, 4);
                assertTrue(
                        rows.paddedNtt(length, domain, Ordering.NATURAL_TO_REVERSED)
                                .contentEquals(rows.extendRows(length, domain.size())
                                        .ntt(domain, Ordering.NATURAL_TO_REVERSED)),
                        length + " in " + domain);
            }
        }
    }

    @Test
    void fieldsOfOtherWidthsWork() {
        for (int bits : new int[] {32, 65, 377, 753}) {
            check(Domain.of(PrimeField.of(Samples.fftPrime(bits, random)), 1 << 10), 1, Ordering.NATURAL);
        }
        check(Domain.of(Bls12381.FP, 2), 5, Ordering.NATURAL);
    }

    @Test
    void anExtensionTransformsEachCoefficient() {
        PrimeField base = SmallFields.GOLDILOCKS;
        QuadraticField field = QuadraticField.of(base.element(7));
        FieldVector values = scope.random(field, 4096, 9);
        List<FieldElement> transformed = values.ntt(Domain.of(field, 4096)).toList();
        for (int part : new int[] {0, 1}) {
            Function<List<FieldElement>, List<BigInteger>> pick =
                    all -> all.stream().map(x -> Naive.of(x).get(part)).toList();
            BigInteger root = Domain.of(base, 4096).root().toBigInteger();
            assertEquals(
                    Naive.polynomials(base).transform(pick.apply(values.toList()), root, BigInteger.ONE),
                    pick.apply(transformed));
        }
    }

    @Test
    void badShapesAreRefused() {
        assertRefused("rows of 4", () -> scope.zeros(Bn254.FR, 6).ntt(Domain.of(Bn254.FR, 4)));
        assertRefused("bls12-381-fr", () -> scope.zeros(Bn254.FR, 4).ntt(Domain.of(Bls12381.FR, 4)));
        assertEquals(0, scope.zeros(Bn254.FR, 0).ntt(Domain.of(Bn254.FR, 4)).length());
    }

    /** Forward out of place, then backward in place on a slice. */
    private void check(Domain domain, int batch, Ordering ordering) {
        NaivePolynomials naive = Naive.polynomials(domain.field().primeField());
        List<List<BigInteger>> rows = Stream.generate(() -> naive.random((int) domain.size(), random))
                .limit(batch)
                .toList();
        List<List<BigInteger>> values = rows.stream()
                .map(row -> naive.transform(
                        row, domain.root().toBigInteger(), domain.shift().toBigInteger()))
                .toList();
        FieldVector forward = vector(domain.field(), join(rows, ordering.name().startsWith("REVERSED")))
                .ntt(domain, ordering);
        assertEquals(join(values, ordering.name().endsWith("REVERSED")), Naive.of(forward), domain::toString);
        FieldVector padded = scope.zeros(domain.field(), 1)
                .concat(vector(domain.field(), join(values, ordering.name().startsWith("REVERSED"))));
        assertEquals(
                join(rows, ordering.name().endsWith("REVERSED")),
                Naive.of(padded.slice(1, padded.length()).inverseNttInPlace(domain, ordering)),
                domain::toString);
    }

    private static List<BigInteger> join(List<List<BigInteger>> rows, boolean reversed) {
        return rows.stream().flatMap(row -> order(row, reversed).stream()).toList();
    }

    private static List<BigInteger> order(List<BigInteger> row, boolean reversed) {
        return reversed ? NaivePolynomials.bitReverse(row) : row;
    }
}
