package io.fieldforge.kzg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.PublicVectors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetupTest {
    private static final Engine ENGINE = Engine.open("cpu");
    private static final FieldElement SECRET = Bls12381.FR.element(42);
    private static final List<String> MONOMIAL =
            hex(Bls12381.G1, IntStream.range(0, 4).mapToObj(SECRET::pow));
    private static final List<String> G2 =
            hex(Bls12381.G2, IntStream.range(0, 3).mapToObj(SECRET::pow));

    /** Lᵢ(τ) = wⁱ·(τ⁴ − 1) / (4·(τ − wⁱ)). */
    private static final List<String> LAGRANGE = hex(
            Bls12381.G1,
            LongStream.range(0, 4)
                    .mapToObj(Domain.of(Bls12381.FR, 4)::element)
                    .map(w -> w.mul(SECRET.pow(4).sub(Bls12381.FR.one()))
                            .div(SECRET.sub(w).doubled().doubled())));

    @Test
    void everyFormAndEveryWayOfSavingItGivesTheSameSetup() throws IOException {
        String text = text(LAGRANGE, G2, MONOMIAL);
        String json = "{\"g1_monomial\": [\"0x%s\"],\n\"g2_monomial\": [\"0x%s\"]}"
                .formatted(String.join("\", \"0x", MONOMIAL), String.join("\", \"0x", G2));
        for (String file : List.of(
                text,
                text.replace("\n", "\r\n"),
                text.replace("\n", " "),
                text.strip(),
                "# " + "long ".repeat(3260) + "\n" + text,
                " ".repeat(16_380) + json,
                "\ufeff" + text.toUpperCase(Locale.ROOT),
                text(LAGRANGE, G2, List.of()),
                text(MONOMIAL, G2, List.of()),
                json)) {
            Setup setup = load(file);
            assertEquals(
                    String.join("", MONOMIAL),
                    HexFormat.of().formatHex(setup.g1Powers(ENGINE.scope(), 4).toBytes(Encoding.ZCASH)));
            assertEquals(Bls12381.G2.generator().mul(42 * 42), setup.g2Power(2));
        }
    }

    @Test
    void aSetupThatIsNotOneSecretsPowersIsRefused() {
        KzgOnEveryDevice.assertRefused("swapped", () -> load(text(MONOMIAL, G2, LAGRANGE)));
        KzgOnEveryDevice.assertRefused("do not match", () -> load(text(LAGRANGE.reversed(), G2, MONOMIAL)));
        KzgOnEveryDevice.assertRefused(
                "not the powers", () -> load(text(LAGRANGE, List.of(G2.get(0), G2.get(1), G2.get(1)), MONOMIAL)));
        KzgOnEveryDevice.assertRefused("line 12", () -> load(text(LAGRANGE, G2, MONOMIAL.subList(0, 2))));
        KzgOnEveryDevice.assertRefused("line 3: a point", () -> load("4\n3\n" + "g".repeat(96)));
        KzgOnEveryDevice.assertRefused("at most", () -> load("999999999\n65\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"trusted_setup.txt", "trusted_setup.json"})
    void thePublishedFilesHoldTheBundledSetup(String name) throws IOException {
        Setup setup = Setup.load(
                ENGINE,
                Bls12381.PAIRING,
                PublicVectors.unpacked("kzg-vectors").resolve("setups").resolve(name));
        try (Scope scope = ENGINE.scope()) {
            assertTrue(setup.g1Powers(scope, 4096).contentEquals(Setup.mainnet().g1Powers(scope, 4096)));
            assertEquals(Setup.mainnet().g2Power(64), setup.g2Power(64));
        }
    }

    @Test
    void thePublishedOldFileHoldsThePowersOfAnotherSecret() throws IOException {
        Path file = PublicVectors.unpacked("kzg-vectors").resolve("setups/trusted_setup_old.txt");
        Setup setup = Setup.load(ENGINE, Bls12381.PAIRING, file);
        assertArrayEquals(
                PublicVectors.hex(Files.readAllLines(file).get(3)),
                setup.g1Powers(ENGINE.scope(), 2).get(1).toBytes(Encoding.ZCASH));
        assertNotEquals(Setup.mainnet().g2Power(1), setup.g2Power(1));
    }

    private static Setup load(String file) throws IOException {
        return Setup.load(ENGINE, Bls12381.PAIRING, new ByteArrayInputStream(file.getBytes(UTF_8)));
    }

    private static String text(List<String> lagrange, List<String> g2, List<String> monomial) {
        return Stream.of(lagrange, g2, monomial)
                .flatMap(List::stream)
                .collect(Collectors.joining("\n", "4\n3\n", "\n"));
    }

    private static List<String> hex(Curve curve, Stream<FieldElement> logs) {
        return logs.map(log ->
                        HexFormat.of().formatHex(curve.generator().mul(log).toBytes(Encoding.ZCASH)))
                .toList();
    }

    @Test
    void theEarlyNamesOfTheSpecificationsJsonAreRead() throws IOException {
        try (Engine java = Engine.open("cpu")) {
            Setup setup = Setup.insecure(java, Bls12381.PAIRING, Bls12381.FR.element(1337), 4, 2);
            PointVector powers = setup.g1Powers(java.scope(), 4);
            Function<List<Point>, String> array = points -> points.stream()
                    .map(point -> "\"0x" + HexFormat.of().formatHex(point.toBytes(Encoding.ZCASH)) + "\"")
                    .collect(Collectors.joining(",", "[", "]"));
            String json = "{\"setup_G1\":%s,\"setup_G2\":%s,\"setup_G1_lagrange\":%s,\"roots_of_unity\":[1]}"
                    .formatted(
                            array.apply(powers.toList()),
                            array.apply(List.of(setup.g2Power(0), setup.g2Power(1))),
                            array.apply(
                                    powers.inverseFft(Domain.of(Bls12381.FR, 4)).toList()));
            Setup read = Setup.load(java, Bls12381.PAIRING, new ByteArrayInputStream(json.getBytes(UTF_8)));
            assertEquals(
                    Bls12381.G1.generator().mul(1337 * 1337),
                    read.g1Powers(java.scope(), 4).get(2));
        }
    }

    @Test
    void aSchemeTakesSharedVectorsAndNoMoreThanItsSetup() {
        try (Engine java = Engine.open("cpu")) {
            PrimeField field = Bls12381.FR;
            Setup setup = Setup.insecure(java, Bls12381.PAIRING, field.element(10), 32, 2);
            KzgScheme scheme = new KzgScheme(java, setup);
            FieldVector shared = java.scope().vector(field, 1, 2, 3).share();
            Point g = Bls12381.G1.generator();
            assertEquals(List.of(g.mul(321)), scheme.commitRows(shared, 3).toList());
            assertEquals(new KzgScheme.Opening(field.element(6), g.mul(35)), scheme.open(shared, field.one()));
            assertThrows(
                    InvalidInputException.class, () -> scheme.open(java.scope().random(field, 33, 1), field.one()));
            assertThrows(InvalidInputException.class, () -> setup.g2Power(-1));
            assertThrows(InvalidInputException.class, () -> setup.g2Power(Integer.MAX_VALUE));
        }
    }
}
