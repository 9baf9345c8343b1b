package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.Samples;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.reference.NaiveCurve;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import supranational.blst.P1;
import supranational.blst.P2;

class CurveTest {
    static Stream<Curve> curves() {
        return Stream.concat(Samples.curves().stream(), Stream.of(Samples.tinyCurve(0), Samples.tinyCurve(5)));
    }

    @ParameterizedTest
    @MethodSource("curves")
    void theGroupLawMatchesTheReference(Curve curve) {
        Point g = curve.generator();
        assertEquals(curve, Curve.of(curve.a(), curve.b(), g.x(), g.y(), curve.scalarField()));
        NaiveCurve naive = Naive.curve(curve);
        List<Point> points = List.of(curve.infinity(), g, g.neg(), g.doubled(), g.mul(12_345));
        for (Point p : points) {
            for (Point q : points) {
                assertEquals(naive.add(Naive.of(p), Naive.of(q)), Naive.of(p.add(q)));
                assertEquals(naive.add(Naive.of(p), naive.neg(Naive.of(q))), Naive.of(p.sub(q)));
                // A sum that has not been read is still in Jacobian form, on either side of the next.
                assertEquals(
                        naive.add(Naive.of(p.add(q)), Naive.of(q)),
                        Naive.of(p.add(q).add(q)));
                assertEquals(Naive.of(p), Naive.of(q.neg().add(p.add(q))));
                assertEquals(
                        naive.add(Naive.of(p.add(q)), Naive.of(p.add(q))),
                        Naive.of(p.add(q).add(q.add(p))));
                assertEquals(p.add(q).hashCode(), q.add(p).hashCode());
            }
        }
        for (FieldElement k : Samples.elements(curve.scalarField(), 3)) {
            assertEquals(Naive.multiple(curve, k.toBigInteger()), Naive.of(g.mul(k)));
        }
    }

    @ParameterizedTest
    @MethodSource("curves")
    void exactlyTheCurvesWithNoXTermHaveAnEndomorphism(Curve curve) {
        assertEquals(curve.a().isZero(), HostCurve.of(curve).model().endomorphism() != null);
    }

    @Test
    void theSubgroupCheckAcceptsTheSubgroupAndNothingElse() {
        for (Curve curve : List.of(Samples.tinyCurve(0), Samples.tinyCurve(5))) {
            long accepted = 1;
            for (long x = 0; x < 65_521; x++) {
                byte[] bytes = {2, (byte) (x >> 8), (byte) x};
                try {
                    Point point = curve.fromBytes(bytes, Encoding.SEC1);
                    assertEquals(
                            NaiveCurve.INFINITY,
                            Naive.curve(curve)
                                    .mul(Naive.of(point), curve.scalarField().modulus()));
                    accepted += 2;
                } catch (InvalidInputException e) {
                    assertTrue(e.getMessage().contains("the curve"));
                }
            }
            assertEquals(curve.scalarField().modulus().longValue(), accepted);
        }
    }

    @Test
    void pointsOutsideTheSubgroupAreRefused() {
        for (Curve curve : List.of(Bls12381.G1, Bls12381.G2, Bn254.G2, Bls12377.G1, Bls12377.G2)) {
            List<FieldElement> point = Samples.outsideSubgroup(curve);
            assertTrue(assertThrows(InvalidInputException.class, () -> curve.point(point.get(0), point.get(1)))
                    .getMessage()
                    .contains("subgroup"));
        }
        // A point of order three.
        assertThrows(InvalidInputException.class, () -> Bls12381.G1.point(Bls12381.FP.zero(), Bls12381.FP.element(2)));
    }

    @ParameterizedTest
    @MethodSource("curves")
    void encodingsRoundTrip(Curve curve) {
        for (Encoding encoding : List.of(
                curve.compressedEncoding(),
                Encoding.BIG_ENDIAN,
                Encoding.LITTLE_ENDIAN,
                Encoding.MONTGOMERY,
                Encoding.EVM,
                Encoding.ARKWORKS,
                Encoding.SEC1,
                Encoding.SEC1_UNCOMPRESSED)) {
            for (Point point : List.of(
                    curve.infinity(), curve.generator(), curve.generator().neg())) {
                assertEquals(point, curve.fromBytes(point.toBytes(encoding), encoding));
            }
        }
    }

    @Test
    void encodingsAreThoseOfTheEcosystems() {
        assertEncoding(
                "0279be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
                Secp256k1.CURVE.generator(),
                Encoding.SEC1);
        assertEncoding(
                "036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
                P256.CURVE.generator(),
                Encoding.SEC1);
        assertEncoding("80" + "00".repeat(30) + "01", Bn254.G1.generator(), Encoding.GNARK);
        assertEncoding("01" + "00".repeat(30) + "80", Bn254.G1.generator().neg(), Encoding.ARKWORKS);
        assertEncoding("00".repeat(31) + "40", Bn254.G1.infinity(), Encoding.ARKWORKS);
        assertEncoding(
                "00000000ed302d991bf94c09fc98462200000000000000000000000000000040",
                Pasta.PALLAS.generator(),
                Encoding.PASTA);
        assertTrue(HexFormat.of()
                .formatHex(Bn254.G2.generator().toBytes(Encoding.EVM))
                .startsWith("198e9393"));
    }

    @Test
    void bls12381AgreesWithBlst() {
        Random random = new Random(3);
        for (int i = 0; i < 20; i++) {
            FieldElement k = i == 0 ? Bls12381.FR.zero() : Bls12381.FR.random(random);
            P1 p1 = P1.generator().mult(k.toBigInteger());
            P2 p2 = P2.generator().mult(k.toBigInteger());
            assertArrayEquals(p1.compress(), Bls12381.G1.generator().mul(k).toBytes(Encoding.ZCASH));
            assertArrayEquals(p2.compress(), Bls12381.G2.generator().mul(k).toBytes(Encoding.ZCASH));
            assertArrayEquals(
                    p1.serialize(),
                    Bls12381.G1.fromBytes(p1.compress(), Encoding.ZCASH).toBytes(Encoding.ZCASH_UNCOMPRESSED));
            assertArrayEquals(
                    p2.serialize(),
                    Bls12381.G2.fromBytes(p2.compress(), Encoding.ZCASH).toBytes(Encoding.ZCASH_UNCOMPRESSED));
        }
    }

    @Test
    void badParametersAndBytesAreRefused() {
        PrimeField fp = Bn254.FP;
        Function<String, Executable> zcash =
                hex -> () -> Bls12381.G1.fromBytes(HexFormat.of().parseHex(hex), Encoding.ZCASH);
        Stream.<Executable>of(
                        () -> Curve.of(fp.zero(), fp.zero(), fp.one(), fp.one(), Bn254.FR),
                        () -> Curve.of(fp.zero(), fp.element(3), fp.one(), fp.element(3), Bn254.FR),
                        () -> Curve.of(fp.zero(), fp.element(3), fp.one(), fp.element(2), Bls12381.FR),
                        () -> Bn254.G1.point(fp.zero(), fp.zero()),
                        () -> Bn254.G1.generator().add(Bls12381.G1.generator()),
                        () -> Bn254.G1.generator().mul(fp.one()),
                        () -> Bn254.G1.generator().toBytes(Encoding.ZCASH),
                        zcash.apply("e0" + "00".repeat(47)),
                        zcash.apply("c0" + "00".repeat(46) + "01"),
                        zcash.apply("00".repeat(48)),
                        zcash.apply("9f" + "ff".repeat(47)),
                        zcash.apply("c0"))
                .forEach(call -> assertThrows(InvalidInputException.class, call));
    }

    private static void assertEncoding(String hex, Point point, Encoding encoding) {
        assertEquals(hex, HexFormat.of().formatHex(point.toBytes(encoding)));
    }

    @Test
    void readsAListOfPointsAndNamesTheFirstBadOne() {
        for (Curve curve : List.of(Bls12381.G1, Bls12381.G2, Bn254.G1, Bn254.G2)) {
            Encoding encoding = curve.compressedEncoding();
            List<Point> points = Stream.iterate(curve.infinity(), curve.generator()::add)
                    .limit(21)
                    .toList();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            points.forEach(point -> out.writeBytes(point.toBytes(encoding)));
            byte[] bytes = out.toByteArray();
            assertEquals(points, curve.listFromBytes(bytes, encoding));
            assertThrows(
                    InvalidInputException.class,
                    () -> curve.listFromBytes(Arrays.copyOf(bytes, bytes.length - 1), encoding));
            Arrays.fill(bytes, 17 * curve.byteLength(encoding), bytes.length, (byte) -1);
            assertEquals(
                    OptionalLong.of(17),
                    assertThrows(InvalidInputException.class, () -> curve.listFromBytes(bytes, encoding))
                            .index());
        }
        // This x has a point of the curve that is outside the subgroup.
        assertThrows(
                InvalidInputException.class,
                () -> Bls12381.G1.listFromBytes(HexFormat.of().parseHex("80" + "00".repeat(47)), Encoding.ZCASH));
    }
}
