package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.PointConvolution;
import io.fieldforge.testing.PublicVectors;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PointVectorTest extends OnEveryDevice {
    private static final Curve CURVE = Bls12381.G1;
    private static final PrimeField FR = Bls12381.FR;
    private static final Point G = CURVE.generator();

    @Test
    void everyCurveMatchesTheReference() {
        compileQuickly();
        for (Curve curve : curves()) {
            List<BigInteger> x = Samples.integers(curve.scalarField().modulus(), 2);
            PointVector points = scope.multiples(curve.generator(), vector(curve.scalarField(), x));
            assertEquals(multiples(curve, x), Naive.of(points), curve.name());
            Encoding encoding = curve.compressedEncoding();
            byte[] bytes = Samples.concat(points.toList().stream()
                    .map(point -> point.toBytes(encoding))
                    .toList());
            assertArrayEquals(bytes, points.toBytes(encoding));
            assertTrue(scope.points(curve, bytes, encoding).contentEquals(points), curve.name());
        }
    }

    @Test
    void sumsCoverInfinityEqualAndOppositePoints() {
        PointVector a = small(0, 0, 1, 5, 5, 2, 7);
        PointVector b = small(0, 3, 0, 5, -5, 9, 7);
        assertEquals(multiples(0, 3, 1, 10, 0, 11, 14), Naive.of(a.add(b)));
        assertEquals(multiples(0, -3, 1, 0, 10, -7, 0), Naive.of(a.sub(b)));
        assertEquals(multiples(0, -3, 0, -5, 5, -9, -7), Naive.of(b.neg()));
        assertEquals(multiples(0, 0, 3, 15, 15, 6, 21), Naive.of(a.mul(FR.element(3))));
        assertEquals(multiples(0, 0, 3, -20, 0, 12, 49), Naive.of(a.mul(scope.vector(FR, 1, 2, 3, -4, 0, 6, 7))));
        assertEquals(multiples(20), List.of(Naive.of(a.sum())));
        assertEquals(multiples(5, 43), Naive.of(a.slice(1, 7).msmRows(scope.vector(FR, 9, 0, 1, 1, 5, 4), 3)));
        assertEquals(
                multiples(0, 5, 1, 2, 5, 7, 0),
                Naive.of(a.slice(1, 7).transpose(2, 3).pad(7)));
        assertEquals(multiples(7, 0), Naive.of(a.gather(scope.indices(6, 0))));
        assertEquals(OptionalLong.of(1), a.firstDifference(b));
    }

    @Test
    void infinityDoesNotSpoilABatchInversion() {
        PointVector points = small(1, 0, 2).repeat(500);
        assertEquals(multiples(1, 0, 2), Naive.of(points.mul(FR.one()).slice(1497, 1500)));
    }

    @ParameterizedTest
    @EnumSource(Ordering.class)
    void theFftIsTheTransformOfTheLogarithms(Ordering ordering) {
        int size = 2 << ordering.ordinal();
        for (Domain domain : List.of(
                Domain.of(FR, 1), Domain.of(FR, size), Domain.of(FR, size).coset(FR.element(11)))) {
            FieldVector logarithms = scope.random(FR, domain.size(), 1)
                    .concat(scope.vector(FR, 1).pad(domain.size()));
            PointVector points = scope.multiples(G, logarithms);
            assertEquals(
                    multiples(CURVE, Naive.of(logarithms.ntt(domain, ordering))),
                    Naive.of(points.fft(domain, ordering)));
            assertEquals(
                    multiples(CURVE, Naive.of(logarithms.inverseNtt(domain, ordering))),
                    Naive.of(points.inverseFft(domain, ordering)));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "4, 1", "8, 3", "2, 32", "16, 9", "32, 1", "64, 1"})
    void convolutionIsCyclicByEveryMethod(int size, int rows) {
        FieldVector logarithms = scope.random(FR, (long) size * rows, 2);
        FieldVector taps = scope.random(FR, size, 3);
        List<BigInteger> x = Naive.of(logarithms);
        List<BigInteger> t = Naive.of(taps);
        List<BigInteger> expected = IntStream.range(0, size * rows)
                .mapToObj(i -> IntStream.range(0, size)
                        .mapToObj(j -> t.get(Math.floorMod(i - j, size)).multiply(x.get(i / size * size + j)))
                        .reduce(BigInteger.ZERO, BigInteger::add))
                .toList();
        PointVector points = scope.multiples(G, logarithms);
        PointVector right = scope.multiples(G, vector(FR, expected));
        assertTrue(points.convolve(taps).contentEquals(right));
        for (PointConvolution.Method method : PointConvolution.Method.values()) {
            assertTrue(
                    ForcedPlan.NONE
                            .convolvingBy(method)
                            .run(() -> points.convolve(taps))
                            .contentEquals(right),
                    method::name);
        }
    }

    @Test
    void theFirstBadPointIsNamedWithItsCause() {
        for (Curve curve : List.of(CURVE, Bn254.G2, Samples.tinyCurve(0), Samples.tinyCurve(5))) {
            Encoding plain = Encoding.BIG_ENDIAN;
            byte[] good = curve.generator().toBytes(plain);
            byte[] outside = Samples.concat(Samples.outsideSubgroup(curve).stream()
                    .map(x -> x.toBytes(plain))
                    .toList());
            byte[] offCurve = good.clone();
            offCurve[good.length - 1] ^= 1;
            byte[] tooLarge = new byte[good.length];
            Arrays.fill(tooLarge, (byte) -1);
            assertRefused(
                    "at index 1: the point is on the curve, but outside",
                    () -> scope.points(curve, Samples.concat(List.of(good, outside, tooLarge)), plain));
            assertRefused(
                    "at index 2: the point is not on the curve",
                    () -> scope.points(curve, Samples.concat(List.of(good, good, offCurve, outside)), plain));
            assertRefused(
                    "at index 0: the value is past the modulus",
                    () -> scope.points(curve, Samples.concat(List.of(tooLarge, outside)), plain));
            assertArrayEquals(
                    outside,
                    scope.uncheckedPoints(curve, MemorySegment.ofArray(outside), plain)
                            .toBytes(plain));
        }
        assertRefused("flag bits", () -> scope.points(CURVE, new byte[48], Encoding.ZCASH));
        assertRefused(
                "not on the curve",
                () -> scope.points(CURVE, PublicVectors.hex("80" + "00".repeat(46) + "01"), Encoding.ZCASH));
    }

    private PointVector small(long... logarithms) {
        return scope.points(CURVE, LongStream.of(logarithms).mapToObj(G::mul).toList());
    }

    @Test
    void multiplesThroughATableMatchTheReference() {
        for (Curve curve : List.of(Bn254.G1, Secp256k1.CURVE)) {
            PrimeField field = curve.scalarField();
            // Between them, these take every entry of the lowest window, and the longest scalars.
            FieldVector scalars =
                    scope.vector(field, LongStream.range(-256, 256).toArray()).concat(scope.random(field, 600, 1));
            PointVector points = scope.multiples(curve.generator(), scalars);
            for (int from = 0; from < scalars.length(); from += 139) {
                FieldVector few = scalars.slice(from, from + 139);
                assertTrue(scope.multiples(curve.generator(), few).contentEquals(points.slice(from, from + 139)));
            }
            assertEquals(multiples(curve, Naive.of(scalars.slice(510, 514))), Naive.of(points.slice(510, 514)));
            assertTrue(scope.multiples(curve.infinity(), scalars).sum().isInfinity());
        }
    }

    private static List<List<BigInteger>> multiples(long... logarithms) {
        return multiples(
                CURVE, LongStream.of(logarithms).mapToObj(BigInteger::valueOf).toList());
    }

    private static List<List<BigInteger>> multiples(Curve curve, List<BigInteger> logarithms) {
        return logarithms.stream().map(k -> Naive.multiple(curve, k)).toList();
    }
}
