package io.fieldforge.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Grumpkin;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Pasta;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HashToCurveTest {
    private static final Map<String, Curve> CURVES = Map.of(
            "BLS12381G1", Bls12381.G1, "BLS12381G2", Bls12381.G2, "secp256k1", Secp256k1.CURVE, "P256", P256.CURVE);

    static Stream<String> suites() {
        return CURVES.keySet().stream()
                .sorted()
                .flatMap(curve -> Stream.of(curve + "_XMD-SHA-256_SSWU_RO_", curve + "_XMD-SHA-256_SSWU_NU_"));
    }

    static List<String> devices() {
        return Machine.devices();
    }

    @ParameterizedTest
    @MethodSource("suites")
    void givesTheVectorsOfTheRfc(String name) throws IOException {
        Map<?, ?> suite = vectors(name);
        Curve curve = CURVES.get(name.substring(0, name.indexOf('_')));
        HashToCurve hash = HashToCurve.of(curve, (String) suite.get("dst"));
        for (Map<?, ?> vector : cases(suite, "vectors")) {
            byte[] message = ((String) vector.get("msg")).getBytes(UTF_8);
            assertEquals(point(curve, vector), name.endsWith("RO_") ? hash.hash(message) : hash.encode(message));
            assertEquals(
                    point(curve, vector),
                    curve.sum(((List<?>) vector.get("u"))
                            .stream()
                                    .map(u -> HashToCurve.map(curve, element(curve.baseField(), u)))
                                    .toList()));
        }
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aDeviceGivesThemInABatch(String device) throws IOException {
        try (Engine engine = Engine.open(device);
                Scope scope = engine.scope()) {
            for (String name : CURVES.keySet()) {
                Map<?, ?> suite = vectors(name + "_XMD-SHA-256_SSWU_RO_");
                List<Map<?, ?>> cases = Collections.nCopies(7, cases(suite, "vectors")).stream()
                        .flatMap(List::stream)
                        .toList();
                HashToCurve hash = HashToCurve.of(CURVES.get(name), (String) suite.get("dst"));
                assertEquals(
                        cases.stream()
                                .map(vector -> point(CURVES.get(name), vector))
                                .toList(),
                        hash.hashAll(
                                        scope,
                                        cases.stream()
                                                .map(vector -> ((String) vector.get("msg")).getBytes(UTF_8))
                                                .toList())
                                .toList());
                assertEquals(0, hash.hashAll(scope, List.of()).length());
                assertEquals(
                        hash.hash(new byte[] {0, 0, 0, 0, 0, 0, 0, 2}),
                        hash.generators(scope, 3).get(2));
                assertEquals(hash.generators(scope, 19).toList(), hash.generators(19));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {38, 256})
    void expandsAsTheRfcDoes(int tagLength) throws IOException {
        Map<?, ?> suite = vectors("expand_message_xmd_SHA256_" + tagLength);
        MessageExpander expander = new MessageExpander(((String) suite.get("DST")).getBytes(UTF_8));
        for (Map<?, ?> vector : cases(suite, "tests")) {
            assertArrayEquals(
                    PublicVectors.hex(vector.get("uniform_bytes")),
                    expander.expand(((String) vector.get("msg")).getBytes(UTF_8), Integer.decode((String)
                            vector.get("len_in_bytes"))));
        }
    }

    /** The value is from gnark-crypto's tests. */
    @Test
    void givesGnarksHashOnBn254() {
        assertEquals(
                element(Bn254.FP, "0xa976ab906170db1f9638d376514dbf8c42aef256a54bbd48521f20749e59e86"),
                HashToCurve.of(Bn254.G1, "QUUX-V01-CS02-with-BN254G1_XMD:SHA-256_SVDW_RO_")
                        .hash(new byte[0])
                        .x());
    }

    /** The cofactors are the published ones. */
    @Test
    void otherCurvesFollowTheMapOfShallueAndVanDeWoestijne() {
        Map<Curve, BigInteger> cofactors = Map.of(
                Bn254.G1,
                BigInteger.ONE,
                Pasta.PALLAS,
                BigInteger.ONE,
                Grumpkin.CURVE,
                BigInteger.ONE,
                Bn254.G2,
                Bn254.FP.modulus().shiftLeft(1).subtract(Bn254.FR.modulus()),
                Bls12377.G1,
                new BigInteger("30631250834960419227450344600217059328"),
                Bls12377.G2,
                new BigInteger(
                        "7923214915284317143930293550643874566881017850177945424769256759165301436616933228209277966774092486467289478618404761412630691835764674559376407658497"));
        Random random = new Random(1);
        cofactors.forEach((curve, cofactor) -> {
            Field field = curve.baseField();
            Stream.concat(
                            Stream.of(
                                    field.zero(), field.one(), field.element(2).inverse()),
                            Stream.generate(() -> field.random(random)).limit(6))
                    .forEach(u -> assertEquals(
                            Samples.times(plainMap(curve, u), cofactor).toSubgroup(),
                            HashToCurve.map(curve, u),
                            curve + " at " + u));
        });
    }

    /** That reaches the map's exceptional inputs, and in the field of 257 every path through a square root. The curves have prime orders. */
    @ParameterizedTest
    @CsvSource({
        "257, 1, 7, 1, 254, 281",
        "257, 1, 13, 0, 229, 269",
        "769, 1, 12, 0, 569, 757",
        "1009, 1, 14, 0, 584, 1013",
        "1019, 1, 20, 0, 955, 1033",
        "1019, 1, 23, 0, 552, 1031"
    })
    void smallCurvesFollowThatMapOnEveryInput(int p, int a, int b, int x, int y, int order) {
        PrimeField field = PrimeField.of(BigInteger.valueOf(p));
        Curve curve = Curve.of(
                field.element(a),
                field.element(b),
                field.element(x),
                field.element(y),
                PrimeField.of(BigInteger.valueOf(order)));
        IntStream.range(0, p)
                .mapToObj(field::element)
                .forEach(u -> assertEquals(plainMap(curve, u).toSubgroup(), HashToCurve.map(curve, u), "at " + u));
    }

    /** They are zero, whose image is from Ethereum's execution-spec-tests, and those that the map takes into the kernel of the isogeny. */
    @Test
    void exceptionalInputsOnBls12381() {
        PrimeField field = Bls12381.FP;
        FieldElement a = element(
                field,
                "0x144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d");
        FieldElement b = element(
                field,
                "0x12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0");
        assertEquals(
                element(
                        field,
                        "0x11a9a0372b8f332d5c30de9ad14e50372a73fa4c45d5f2fa5097f2d6fb93bcac592f2e1711ac43db0519870c7d0ea415"),
                HashToCurve.map(Bls12381.G1, field.zero()).x());
        // x = -b/a·(1 + 1/(t² + t)), where t = 11u².
        List<FieldElement> inputs = Stream.of(
                        "0x10ef325dd1e98bdf0d97a4c6b7f968ed7f31f2fbff088acb39d5319cfc261ea18773405f325612742f0c5d90634bcf4",
                        "0xd7f2d0d03ae035321eed4c1479d13251abf0e9a96479623eb5380b575e319851fb5e5a8b43b9c1a46880f54bf2b2f7c",
                        "0x140d41735b10ce710727cd9356905701a2b866b803baa468948b7f423ddcc560c9a8f1cd5f8ed4297c37464fb8bfe4a7",
                        "0x1665a9c648e78314490a94f654d9b1039ab85847223bfaed9aa54f0f07736d122d1ceca1ac0e9123e753fde16e97c3d7")
                .map(x -> element(field, x).mul(a).div(b).neg().sub(field.one()).inverse())
                .flatMap(sum -> sum.doubled().doubled().add(field.one()).sqrt().stream())
                .flatMap(root -> Stream.of(root, root.neg()))
                .flatMap(root -> root.sub(field.one()).div(field.element(22)).sqrt().stream())
                .toList();
        assertFalse(inputs.isEmpty());
        inputs.forEach(u -> assertTrue(HashToCurve.map(Bls12381.G1, u).isInfinity()));
    }

    @Test
    void refusesAnEmptyTagAndAForeignElement() {
        assertThrows(InvalidInputException.class, () -> HashToCurve.of(Bn254.G1, ""));
        assertThrows(InvalidInputException.class, () -> HashToCurve.map(Bn254.G1, Bn254.FR.one()));
    }

    /** Section 6.6.1 of the RFC, with branches. */
    private static CurvePoint plainMap(Curve curve, FieldElement u) {
        Field field = curve.baseField();
        UnaryOperator<FieldElement> g = x -> x.pow(3).add(x.mul(curve.a())).add(curve.b());
        UnaryOperator<FieldElement> h =
                x -> x.square().mul(field.element(3)).add(curve.a().doubled().doubled());
        FieldElement z = IntStream.range(2, 200)
                .mapToObj(i -> field.element(i % 2 == 0 ? i / 2 : -(i / 2)))
                .filter(x -> !g.apply(x).isZero()
                        && !h.apply(x).isZero()
                        && h.apply(x)
                                .div(g.apply(x).mul(field.element(-4)))
                                .sqrt()
                                .isPresent())
                .filter(x -> g.apply(x)
                        .sqrt()
                        .or(() -> g.apply(x.div(field.element(-2))).sqrt())
                        .isPresent())
                .findFirst()
                .orElseThrow();
        FieldElement plus = field.one().add(u.square().mul(g.apply(z)));
        FieldElement minus = field.element(2).sub(plus);
        FieldElement inverse =
                plus.mul(minus).isZero() ? field.zero() : plus.mul(minus).inverse();
        FieldElement root = g.apply(z).mul(h.apply(z)).neg().sqrt().orElseThrow();
        FieldElement offset = u.mul(minus).mul(inverse).mul(isOdd(root) ? root.neg() : root);
        FieldElement middle = z.div(field.element(-2));
        FieldElement x = Stream.of(
                        middle.sub(offset),
                        middle.add(offset),
                        z.add(g.apply(z)
                                .mul(field.element(-4))
                                .div(h.apply(z))
                                .mul(plus.square().mul(inverse).square())))
                .filter(candidate -> g.apply(candidate).sqrt().isPresent())
                .findFirst()
                .orElseThrow();
        FieldElement y = g.apply(x).sqrt().orElseThrow();
        return CurvePoint.of(curve, x, isOdd(y) == isOdd(u) ? y : y.neg());
    }

    private static boolean isOdd(FieldElement element) {
        return element.coefficients().stream()
                .filter(part -> !part.isZero())
                .limit(1)
                .anyMatch(part -> part.toBigInteger().testBit(0));
    }

    private static Point point(Curve curve, Map<?, ?> vector) {
        Map<?, ?> point = (Map<?, ?>) vector.get("P");
        return curve.point(element(curve.baseField(), point.get("x")), element(curve.baseField(), point.get("y")));
    }

    private static FieldElement element(Field field, Object text) {
        return field.fromCoefficients(Stream.of(text.toString().split(",", -1))
                .map(part -> field.primeField().element(new BigInteger(part.substring(2), 16)))
                .toList());
    }

    private static List<Map<?, ?>> cases(Map<?, ?> suite, String key) {
        List<Map<?, ?>> cases = ((List<?>) suite.get(key))
                .stream().<Map<?, ?>>map(Map.class::cast).toList();
        assertTrue(cases.size() >= 5);
        return cases;
    }

    private static Map<?, ?> vectors(String name) throws IOException {
        return PublicVectors.document(
                PublicVectors.unpacked("ethereum-vectors").resolve("hash-to-curve/" + name + ".json"));
    }
}
