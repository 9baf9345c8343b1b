package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other programs write them. */
class ForeignFilesTest extends CommandTestBase {
    /** Of the example blob, by c-kzg. */
    private static final String COMMITMENT =
            "0xa802521ed1225f7a990af03428c368483c9c7e6558d0024b26d0de935d5d54a061a54d9754092aa541b1dcd980b42674";

    private static final String PROOF =
            "0xb2545da78a479616ef8829d1736829d84573122e05a01f4af6122624ce0d8e9c62d5d81ca498abd60e6e20ab579b6ced";
    private static final String LINE = "{\"commitment\":\"" + COMMITMENT + "\",\"proof\":\"" + PROOF + "\"}\n";
    private static final String VERIFY = "groth16 verify @key @public @proof";

    @Test
    void aBeaconNodesRepliesAreBlobs() throws IOException {
        String blob = "0x"
                + Files.readString(Machine.root().resolve("examples/data/blob.hex"))
                        .replaceAll("0x|\\s", "");
        String sidecar =
                "{\"index\":\"0\",\"blob\":\"%s\",\"kzg_commitment\":\"%s\",\"kzg_proof\":\"%s\",\"signed_block_header\":{\"message\":{\"slot\":\"1\"}}}";
        String good = sidecar.formatted(blob, COMMITMENT, PROOF);
        write("sidecars", "{\"version\":\"deneb\",\"data\":[" + good + "]}");
        write("blobs", "\ufeff {\"finalized\":true,\"data\":[\"" + blob + "\",\"" + blob + "\"]}\r\n");
        write("none", "{\"data\":[]}");
        assertEquals(LINE.repeat(3), output("kzg commit @sidecars @none @blobs"));
        assertTrue(output("kzg verify @sidecars").endsWith("sidecars:1: 1 blobs are valid\n"));

        write("wrong", "{\"data\":[" + good + "," + sidecar.formatted(blob, COMMITMENT, COMMITMENT) + "]}");
        assertFails(1, "wrong:1: data[1]: the blob or its proof does not match", "kzg verify @wrong");
        assertFails(2, "data[0]: it is a bare blob", "kzg verify @blobs");
        write("short", "{\"data\":[\"0x00\"]}");
        assertFails(2, "short:1: data[0]: blob must be a string of 262144 hex digits", "kzg cells @short");
        write("error", "{\"code\":404,\"message\":\"Block not found\"}");
        assertFails(2, "answered with an error: 'Block not found'", "kzg cells @error");
    }

    @Test
    void rapidsnarksAndEarlySnarkjsFilesVerify() throws IOException {
        copyCircuit();
        write("proof", read("proof").replace("groth16", "groth") + "\0".repeat(50));
        write("public", read("public") + "\0\0");
        write("key", read("key").replace("groth16", "groth"));
        assertEquals("OK\n", output(VERIFY));
        edit("key", key -> key.remove("curve"));
        assertEquals("OK\n", output(VERIFY));

        // With the inputs folded into the first point of IC, the same proof has none.
        VerifyingKey key = VerifyingKey.fromJson(read("key"));
        List<FieldElement> inputs = key.publicInputsFromJson(read("public"));
        edit("key", json -> {
            Point sum = g1(json.get("IC").get(0));
            for (int i = 0; i < inputs.size(); i++) {
                sum = sum.add(g1(json.get("IC").get(i + 1)).mul(inputs.get(i)));
            }
            json.put("nPublic", 0)
                    .putArray("IC")
                    .addArray()
                    .add(sum.x().toBigInteger())
                    .add(sum.y().toBigInteger())
                    .add(1);
        });
        write("public", "null\0");
        assertEquals("OK\n", output(VERIFY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"18446744073709551617", "null", "1.5", "-1", "true", "[1]"})
    void aBadCountOfInputsIsNamed(String count) throws IOException {
        copyCircuit();
        write("key", read("key").replaceFirst("\"nPublic\": *\\d+", "\"nPublic\": " + count));
        assertFails(2, "key: nPublic must be", VERIFY);
    }

    @Test
    void soliditysOrderAndGnarksFilesAreNamed() throws IOException {
        copyCircuit();
        edit(
                "proof",
                proof -> Stream.of(0, 1)
                        .map(i -> (ArrayNode) proof.get("pi_b").get(i))
                        .forEach(pair -> pair.add(pair.remove(0))));
        assertFails(2, "pi_b: each pair is in Solidity's order", VERIFY);
        write("key", "{\"G1\":{\"Alpha\":{\"X\":1,\"Y\":2}},\"G2\":{}}");
        assertFails(2, "gnark", VERIFY);
        Files.write(
                folder.resolve("key"),
                Arrays.copyOf(Bn254.G1.generator().mul(77).toBytes(Encoding.GNARK), 400));
        assertFails(2, "gnark", VERIFY);
        Files.write(
                folder.resolve("key"),
                ByteBuffer.allocate(400)
                        .putLong(8)
                        .put(Bn254.FR.element(8).inverse().toBytes(Encoding.BIG_ENDIAN))
                        .array());
        assertFails(2, "gnark", "groth16 prove @key @witness.wtns @a @b");
    }

    @Test
    void groth16TakesTheDefaultNamesOfSnarkjs() throws IOException {
        copyCircuit();
        Files.move(folder.resolve("key"), folder.resolve("verification_key.json"));
        Machine.succeed(
                Machine.java(Main.class, "groth16", "prove", "--device", "cpu").directory(folder.toFile()));
        assertEquals(
                "OK\n",
                Machine.succeed(Machine.java(Main.class, "groth16", "verify").directory(folder.toFile())));
    }

    private static Point g1(JsonNode point) {
        return Bn254.G1.point(
                Bn254.FP.element(new BigInteger(point.get(0).asText())),
                Bn254.FP.element(new BigInteger(point.get(1).asText())));
    }

    private void edit(String name, Consumer<ObjectNode> change) throws IOException {
        ObjectNode json = (ObjectNode) new JsonMapper().readTree(read(name));
        change.accept(json);
        write(name, json.toString());
    }

    private void copyCircuit() throws IOException {
        Path source = PublicVectors.unpacked("groth16-vectors").resolve("bn254/multiplier2");
        Map<String, String> names = Map.of(
                "verification_key.json",
                "key",
                "public.json",
                "public",
                "circom.proof",
                "proof",
                "circuit.zkey",
                "circuit_final.zkey",
                "witness.wtns",
                "witness.wtns");
        for (Map.Entry<String, String> name : names.entrySet()) {
            Files.copy(source.resolve(name.getKey()), folder.resolve(name.getValue()));
        }
    }
}
