package io.fieldforge.kzg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.PublicVectors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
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
}
