package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Engine;
import io.fieldforge.hash.Poseidon;
import io.fieldforge.kzg.Setup;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every step after the compiler, beside snarkjs. */
class CircomFlowTest extends CircomTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"bn128", "bls12381"})
    void eachStepGivesWhatSnarkjsGivesOrAccepts(String curve) throws IOException {
        compile(SMALL, curve);
        write("input", SMALL_INPUT);
        tool("snarkjs powersoftau new " + curve + " 5 empty");
        tool("snarkjs powersoftau beacon empty raw 0102 10");
        assertSameAsSnarkjs("powersoftau prepare phase2 @raw @ptau");
        assertSameAsSnarkjs("wtns calculate @c_js/c.wasm @input @wtns");
        assertEquals("OK\n", output("wtns check @c.r1cs @wtns"));
        assertSameAsSnarkjs("groth16 setup @c.r1cs @ptau @first");
        output("zkey contribute @first @second --name one");
        output("zkey contribute @second @groth16");
        assertTrue(tool("snarkjs zkey verify c.r1cs ptau groth16").contains("ZKey Ok!"));
        assertSameAsSnarkjs("plonk setup @c.r1cs @ptau @plonk");
        for (String system : List.of("groth16", "plonk")) {
            assertSameAsSnarkjs("zkey export verificationkey @" + system + " @vk");
            output(system + " fullprove @input @c_js/c.wasm @" + system + " @proof @public");
            assertTrue(tool("snarkjs " + system + " verify vk public proof").contains("OK!"));
            assertEquals(
                    tool("snarkjs zkey export soliditycalldata public proof"),
                    output("zkey export soliditycalldata @public @proof"));
            tool("snarkjs " + system + " prove " + system + " wtns proof public");
            assertEquals("OK\n", output(system + " verify @vk @public @proof"));
            write("public", "[\"1\", \"2\"]");
            assertFails(1, "not valid", system + " verify @vk @public @proof");
        }
        Pairing pairing = curve.equals("bn128") ? Bn254.PAIRING : Bls12381.PAIRING;
        try (Engine engine = Engine.open("cpu")) {
            assertEquals(63, Setup.load(engine, pairing, folder.resolve("raw")).g1Count());
            assertEquals(
                    9, Setup.load(engine, pairing, folder.resolve("ptau"), 9, 2).g1Count());
            assertThrows(InvalidInputException.class, () -> Setup.load(engine, pairing, folder.resolve("ptau"), 64, 2));
        }
    }

    @Test
    void sha256GivesTheDigest() throws IOException, NoSuchAlgorithmException {
        copyCircomlib();
        compile("include \"lib/sha256/sha256.circom\"; component main = Sha256(8);", "bn128");
        write("input", "{\"in\": [0, 1, 1, 0, 0, 0, 0, 1]}");
        assertSameAsSnarkjs("wtns calculate @c_js/c.wasm @input @wtns");
        assertEquals("OK\n", output("wtns check @c.r1cs @wtns"));
        byte[] wtns = Files.readAllBytes(folder.resolve("wtns"));
        BigInteger digest = BigInteger.ZERO;
        for (int bit = 0; bit < 256; bit++) {
            digest = digest.shiftLeft(1).add(BigInteger.valueOf(wtns[76 + 32 * (1 + bit)]));
        }
        assertEquals(new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(new byte[] {'a'})), digest);
    }

    /** The key and the nonce are both 1, so both points are Baby Jubjub's base point. */
    @Test
    void aSignatureWithPoseidonIsProved() throws IOException {
        copyCircomlib();
        compile(
                "include \"lib/eddsaposeidon.circom\"; component main {public [M]} = EdDSAPoseidonVerifier();",
                "bn128");
        String x = "5299619240641551281634865583518297030282874472190772894086521144482721001553";
        String y = "16950150798460657717958625567821834550301663161624707787222815936182638968203";
        BigInteger order =
                new BigInteger("2736030358979909402780800718157159386076813972158567259200215660948447373041");
        BigInteger hash = Poseidon.of(5)
                .hash(Stream.of(x, y, x, y, "42")
                        .map(value -> Bn254.FR.element(new BigInteger(value)))
                        .toList())
                .toBigInteger();
        String input =
                "{\"enabled\": 1, \"Ax\": \"%s\", \"Ay\": \"%s\", \"R8x\": \"%s\", \"R8y\": \"%s\", \"S\": \"%s\", \"M\": 42}"
                        .formatted(
                                x,
                                y,
                                x,
                                y,
                                hash.shiftLeft(3).add(BigInteger.ONE).mod(order));
        write("input", input);
        assertSameAsSnarkjs("wtns calculate @c_js/c.wasm @input @wtns");
        ceremony(Bn254.PAIRING, 13);
        output("groth16 setup @c.r1cs @ptau @key");
        output("zkey export verificationkey @key @vk --insecure");
        output("groth16 prove @key @wtns @proof @public");
        assertEquals("42", new JsonMapper().readTree(read("public")).get(0).asText());
        assertTrue(tool("snarkjs groth16 verify vk public proof").contains("OK!"));
        write("forged", input.replace("42}", "43}"));
        assertFails(2, "ForceEqualIfEnabled", "wtns calculate @c_js/c.wasm @forged @wtns");
    }

    /** Past 2^14 rows, snarkjs hashes one point too many. The values are from the keys that snarkjs 0.7.6 makes of these files. */
    @ParameterizedTest
    @CsvSource({"15, a896069b5dcc39cb86c104c6056a3d7f", "16, 0e11d40439ec1c06626fde462397de20"})
    @Tag("slow")
    void aLargeKeyHasTheHashThatSnarkjsChecks(int power, String start) throws IOException {
        ceremony(Bn254.PAIRING, power);
        Files.write(folder.resolve("r1cs"), new SquaringCircuit(Bn254.FR, 1 << 14, 1).r1cs());
        output("groth16 setup @r1cs @ptau @key");
        byte[] key = Files.readAllBytes(folder.resolve("key"));
        assertEquals(start, HexFormat.of().formatHex(key, key.length - 68, key.length - 52));
    }

    @Test
    void filesThatDoNotFitAreRefusedWithNothingWritten() throws IOException {
        ceremony(Bn254.PAIRING, 4);
        SquaringCircuit circuit = new SquaringCircuit(Bn254.FR, 10, 1);
        byte[] wtns = circuit.wtns(Bn254.FR.element(5));
        Files.write(folder.resolve("r1cs"), circuit.r1cs());
        Files.write(folder.resolve("large"), new SquaringCircuit(Bn254.FR, 40, 1).r1cs());
        Files.write(folder.resolve("bls"), new SquaringCircuit(Bls12381.FR, 10, 1).r1cs());
        Files.write(folder.resolve("short"), Arrays.copyOf(Files.readAllBytes(folder.resolve("ptau")), 5000));
        Files.write(folder.resolve("other"), new SquaringCircuit(Bn254.FR, 9, 1).wtns(Bn254.FR.one()));
        wtns[76 + 32 * 7] ^= 1;
        Files.write(folder.resolve("wrong"), wtns);
        assertFails(1, "constraint 5 fails", "wtns check @r1cs @wrong");
        for (String system : List.of("groth16", "plonk")) {
            assertFails(2, "power 6", system + " setup @large @ptau @out");
            assertFails(2, "bls12-381", system + " setup @bls @ptau @out");
            assertFails(2, "short: the file is truncated", system + " setup @r1cs @short @out");
            output(system + " setup @r1cs @ptau @" + system);
            assertFails(2, "other: ", system + " prove @" + system + " @other @out @out2");
            assertFails(2, "does not satisfy", system + " prove @" + system + " @wrong @out @out2");
        }
        assertFails(2, "PLONK", "zkey contribute @plonk @out");
        assertFails(2, "Groth16", "plonk prove @groth16 @wrong @out @out2");
        assertFalse(Files.exists(folder.resolve("out")) || Files.exists(folder.resolve("out2")));
    }
}
