package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and ceremonies whose secret everyone knows. */
class KnownSecretsTest extends CircomTestBase {
    private static final String FORGEABLE = "so anyone can forge";

    @BeforeEach
    void writeCircuit() throws IOException {
        SquaringCircuit circuit = new SquaringCircuit(Bn254.FR, 3, 1);
        Files.write(folder.resolve("r1cs"), circuit.r1cs());
        Files.write(folder.resolve("wtns"), circuit.wtns(Bn254.FR.element(5)));
    }

    @Test
    void aProofMadeFromAFirstKeyAloneIsNotAccepted() throws IOException {
        ceremony(Bn254.PAIRING, 3);
        output("groth16 setup @r1cs @ptau @first -v");
        output("groth16 prove @first @wtns @proof @public --verbose");
        assertFails(2, FORGEABLE, "zkey export verificationkey @first @vk");
        output("zkey export verificationkey @first @vk --insecure");

        JsonNode key = SnarkJson.parse(read("vk"));
        Point inputs = SnarkJson.point(Bn254.G1, key.get("IC").get(0))
                .add(SnarkJson.point(Bn254.G1, key.get("IC").get(1)).mul(Bn254.FR.element(666)));
        Proof forged = new Proof(
                SnarkJson.point(Bn254.G1, key, "vk_alpha_1"),
                SnarkJson.point(Bn254.G2, key, "vk_beta_2"),
                inputs.neg(),
                List.of(Bn254.FR.element(666)));
        write("forged", forged.toJson());
        write("claim", forged.publicInputsToJson());
        assertEquals("OK\n", output("groth16 verify @vk @claim @forged --insecure"));
        assertFails(2, "vk: the key has had no 'zkey contribute'", "groth16 verify @vk @claim @forged");
        assertThrows(
                InvalidInputException.class,
                () -> VerifyingKey.fromJson(read("vk")).verifyAll(List.of(forged, forged)));

        output("zkey contribute @first @second --name=me -v -e=some_text");
        output("zkey contribute @first @third --name=me -v -e=some_text");
        assertNotEquals(
                output("zkey export verificationkey @second -"), output("zkey export verificationkey @third -"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"groth16", "plonk"})
    void aCeremonyWithNoContributionIsTakenOnlyForTests(String system) throws IOException {
        tool("snarkjs powersoftau new bn128 4 new");
        output("powersoftau prepare phase2 @new @ptau -v");
        assertFails(2, "ptau: the ceremony has no contribution", system + " setup @r1cs @ptau @key");
        assertFalse(Files.exists(folder.resolve("key")));
        output(system + " setup @r1cs @ptau @key --insecure");
        if (system.equals("groth16")) {
            output("zkey contribute @key @contributed");
            Files.move(folder.resolve("contributed"), folder.resolve("key"), StandardCopyOption.REPLACE_EXISTING);
        }
        output(system + " prove @key @wtns @proof @public");
        assertFails(2, "ceremony had no contribution", "zkey export verificationkey @key @vk");
        output("zkey export verificationkey @key @vk --insecure");
        assertFails(2, FORGEABLE, system + " verify @vk @public @proof");
        assertEquals("OK\n", output(system + " verify @vk @public @proof --insecure"));

        write("values", "1\n2\n3\n4\n");
        assertFails(2, FORGEABLE, "fk20 --curve bn254-g1 --setup @ptau --coset-size 2 @values");
        output("fk20 --curve bn254-g1 --setup @ptau --coset-size 2 @values --insecure");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 6, 7})
    void aContributionRefusesAPointOffItsCurve(int section) throws IOException {
        ceremony(Bn254.PAIRING, 3);
        output("groth16 setup @r1cs @ptau @first");
        byte[] key = Files.readAllBytes(folder.resolve("first"));
        key[
                (int) new Sections(MemorySegment.ofArray(key), "zkey", 1)
                                .whole(section)
                                .address()
                        + 130] ^= 1;
        Files.write(folder.resolve("first"), key);
        assertFails(2, "first: the ", "zkey contribute @first @second");
        assertFalse(Files.exists(folder.resolve("second")));
    }
}
