package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.reference.NaivePolynomials;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MsmTest extends OnEveryDevice {
    private static final Curve CURVE = Bls12381.G1;
    private static final PrimeField FR = Bls12381.FR;
    private static final Point G = CURVE.generator();

    @ParameterizedTest
    @ValueSource(ints = {0, 9, 40_001})
    void scalarsFromTheHostGiveTheSameSumAndABadOneIsNamed(int terms) {
        FieldVector scalars = scope.vector(
                FR, random.longs(terms, -99, 99).mapToObj(FR::element).toList());
        byte[] bytes = scalars.toBytes(Encoding.BIG_ENDIAN);
        try (Bases bases = scope.points(CURVE, List.of(G)).repeat(terms).toBases()) {
            assertEquals(G.mul(scalars.sum()), bases.msm(MemorySegment.ofArray(bytes), Encoding.BIG_ENDIAN));
            assertThrows(
                    InvalidInputException.class,
                    () -> bases.msm(MemorySegment.ofArray(new byte[bytes.length + 32]), Encoding.BIG_ENDIAN));
            for (int bad = terms - 1; bad >= 0; bad -= Math.max(1, terms - 2)) {
                bytes[32 * bad] = -1;
                assertEquals(
                        OptionalLong.of(bad),
                        assertThrows(
                                        InvalidInputException.class,
                                        () -> bases.msm(MemorySegment.ofArray(bytes), Encoding.BIG_ENDIAN))
                                .index());
            }
        }
    }

    @Test
    void everyCurveMatchesTheNaiveSum() {
        compileQuickly();
        for (Curve curve : curves()) {
            List<FieldElement> scalars = Samples.elements(curve.scalarField(), 2);
            List<Point> points = scalars.stream()
                    .map(_ -> curve.generator().mul(random.nextLong()))
                    .toList();
            assertEquals(
                    Naive.curve(curve).msm(points.stream().map(Naive::of).toList(), Naive.integers(scalars)),
                    Naive.of(scope.points(curve, points).msm(scope.vector(curve.scalarField(), scalars))),
                    curve.name());
        }
    }

    @Test
    void everySmallLengthWorks() {
        FieldVector logarithms = scope.random(FR, 520, 1);
        FieldVector scalars = scope.random(FR, 520, 2);
        try (Bases bases = scope.multiples(G, logarithms).toBases()) {
            IntStream.concat(IntStream.rangeClosed(0, 70), IntStream.rangeClosed(510, 514))
                    .forEach(n -> assertEquals(
                            expected(logarithms.slice(3, 3 + n), scalars.slice(1, 1 + n)),
                            Naive.of(bases.slice(3, 3 + n).msm(scalars.slice(1, 1 + n))),
                            "n = " + n));
        }
    }

    @Test
    void aLongMsmMatchesItsLogarithm() {
        FieldVector logarithms = scope.random(Bn254.FR, 20_001, 3);
        FieldVector scalars = scope.random(Bn254.FR, 20_001, 4);
        BigInteger logarithm = Naive.polynomials(Bn254.FR).innerProduct(Naive.of(logarithms), Naive.of(scalars));
        assertEquals(
                Naive.multiple(Bn254.G1, logarithm),
                Naive.of(scope.multiples(Bn254.G1.generator(), logarithms).msm(scalars)));
    }

    @Test
    void smallScalarsOfEveryLengthAndSignWork() {
        FieldVector logarithms = scope.random(FR, 100, 5);
        PointVector points = scope.multiples(G, logarithms);
        for (int bits = 0; bits < 255; bits += bits < 20 ? 1 : 13) {
            int length = bits;
            FieldVector scalars = vector(
                    FR,
                    IntStream.range(0, 100)
                            .mapToObj(i -> i == 0
                                    ? BigInteger.ONE.shiftLeft(length).subtract(BigInteger.ONE)
                                    : new BigInteger(length, random))
                            .map(value -> random.nextBoolean() ? value : value.negate())
                            .toList());
            assertEquals(expected(logarithms, scalars), Naive.of(points.msm(scalars)), bits + " bits");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 20_000, 1 << 24})
    void batchesWorkOnSharedAndSeparateBases(long tableBytes) {
        FieldVector logarithms = scope.random(FR, 60, 6);
        FieldVector scalars = scope.random(FR, 120, 7);
        try (Bases plain = scope.multiples(G, logarithms).toBases();
                Bases bases = plain.precomputed(tableBytes, 20)) {
            for (int terms : new int[] {60, 20}) {
                List<List<BigInteger>> sums = LongStream.range(0, 120 / terms)
                        .mapToObj(row -> expected(
                                logarithms.slice(row * terms % 60, row * terms % 60 + terms),
                                scalars.slice(row * terms, (row + 1) * terms)))
                        .toList();
                assertEquals(sums, Naive.of(bases.msmBatch(scalars, terms)));
            }
            assertEquals(
                    expected(logarithms.slice(7, 50), scalars.slice(0, 43)),
                    Naive.of(bases.slice(7, 50).msm(scalars.slice(0, 43))));
        }
    }

    @Test
    void infinityAmongTheBasesAddsNothing() {
        assertEquals(G, scope.points(CURVE, List.of(CURVE.infinity(), G)).msm(scope.vector(FR, 1, 1)));
    }

    @Test
    void aLengthThatFillsNoWarpKeepsItsTail() {
        PointVector bases = scope.multiples(
                G, scope.vector(FR, LongStream.rangeClosed(1, 237).toArray()));
        assertEquals(
                Naive.multiple(CURVE, BigInteger.valueOf(28_203)),
                Naive.of(bases.msm(scope.vector(FR, 1).repeat(237))));
    }

    @Test
    void theLastOfManyTermsCounts() {
        Curve curve = Samples.tinyCurve(5);
        long length = (1 << 24) + 1;
        Point last = curve.generator().mul(77);
        PointVector bases = scope.points(curve, List.of(curve.generator()))
                .repeat(length - 1)
                .concat(scope.points(curve, List.of(last)));
        assertEquals(
                last, bases.msm(scope.vector(curve.scalarField(), 1).pad(length).reverse()));
    }

    @Test
    void skewedAndCancellingTermsSumExactly() {
        PointVector g = scope.points(CURVE, List.of(G));
        assertEquals(
                CURVE.infinity(), g.repeat(3072).msm(scope.vector(FR, 0, 1, -1).repeat(1024)));
        assertEquals(
                CURVE.infinity(), g.repeat(4096).concat(g.neg().repeat(4096)).sum());
        FieldVector scalars =
                scope.random(FR, 2, 8).concat(scope.vector(FR, 0, 1, -1)).repeat(700);
        assertEquals(
                expected(scope.vector(FR, 1).repeat(3500), scalars),
                Naive.of(g.repeat(3500).msm(scalars)));
    }

    @Test
    void doublingUsesTheCurvesA() {
        PointVector points =
                scope.points(P256.CURVE, List.of(P256.CURVE.generator())).repeat(8192);
        assertEquals(Naive.multiple(P256.CURVE, BigInteger.valueOf(8192)), Naive.of(points.sum()));
    }

    @Test
    void threadsThatShareBasesAgree() throws Exception {
        FieldVector logarithms = scope.random(FR, 300, 9);
        try (Bases bases = scope.multiples(G, logarithms).toBases();
                FieldVector scalars = scope.random(FR, 300, 10).share();
                ExecutorService threads = Executors.newFixedThreadPool(8)) {
            List<BigInteger> expected = expected(logarithms, scalars);
            for (Future<Point> sum :
                    threads.invokeAll(Collections.<Callable<Point>>nCopies(80, () -> bases.msm(scalars)))) {
                assertEquals(expected, Naive.of(sum.get()));
            }
        }
    }

    @Test
    void mismatchedOperandsAreRefused() {
        PointVector points = scope.points(CURVE, List.of(G, G));
        assertRefused("lengths differ: 2 and 3", () -> points.msm(scope.zeros(FR, 3)));
        assertRefused("bn254-fr", () -> points.msm(scope.zeros(Bn254.FR, 2)));
    }

    @Test
    void blobCommitmentsMatchEthereumsVectors() throws IOException {
        List<String> setup =
                Files.readAllLines(PublicVectors.unpacked("kzg-vectors").resolve("setups/trusted_setup.txt"));
        byte[] lagrange = PublicVectors.hex(String.join("", NaivePolynomials.bitReverse(setup.subList(2, 4098))));
        List<PublicVectors.KzgCase> cases = PublicVectors.kzgSuite("blob_to_kzg_commitment").stream()
                .map(PublicVectors::kzgCase)
                .filter(known -> known.output() != null)
                .toList();
        assertEquals(7, cases.size());
        try (Bases bases = engine.bases(CURVE, lagrange, Encoding.ZCASH)) {
            for (PublicVectors.KzgCase known : cases) {
                Point commitment = bases.msm(scope.vector(FR, known.bytes("blob"), Encoding.BIG_ENDIAN));
                assertArrayEquals(PublicVectors.hex(known.output()), commitment.toBytes(Encoding.ZCASH), known.name());
            }
        }
    }

    private static List<BigInteger> expected(FieldVector logarithms, FieldVector scalars) {
        return Naive.multiple(CURVE, Naive.polynomials(FR).innerProduct(Naive.of(logarithms), Naive.of(scalars)));
    }

    @Test
    void aTableOfEveryDigitGivesTheSameSums() {
        Curve curve = Bls12381.G1;
        FieldVector logs = scope.random(curve.scalarField(), 6, 1);
        FieldVector scalars =
                scope.random(curve.scalarField(), 9, 2).concat(scope.vector(curve.scalarField(), 0, -1, 8));
        long before = engine.memoryInUse();
        try (Bases plain = scope.multiples(curve.generator(), logs).toBases();
                Bases table = plain.precomputed(1 << 20, 3)) {
            assertTrue(engine.memoryInUse() - before > 6 * 96 * 256, "it has more copies than a scalar has bits");
            assertEquals(
                    Naive.of(scalars.mulRows(logs).rowSums(3)).stream()
                            .map(sum -> Naive.multiple(curve, sum))
                            .toList(),
                    Naive.of(table.msmBatch(scalars, 3)));
        }
    }

    /** Buckets so full that a device adds neighbours affinely, among them infinity, equal and opposite points. */
    @Test
    void fullBucketsTakeEveryKindOfPair() {
        long[] logs =
                random.longs(engine.device().isGpu() ? 1 << 23 : 1 << 15, -2, 3).toArray();
        long[] factors = random.longs(logs.length, -1, 3).toArray();
        PointVector points = scope.multiples(G, scope.vector(FR, -2, -1, 0, 1, 2))
                .gather(scope.indices(LongStream.of(logs).map(log -> log + 2).toArray()));
        long sum = IntStream.range(0, logs.length)
                .mapToLong(i -> logs[i] * factors[i])
                .sum();
        assertEquals(
                Naive.multiple(Bls12381.G1, BigInteger.valueOf(sum)), Naive.of(points.msm(scope.vector(FR, factors))));
    }
}
