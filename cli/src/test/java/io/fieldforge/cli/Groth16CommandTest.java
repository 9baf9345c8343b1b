package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The public circuits, with snarkjs as the outside checker. */
class Groth16CommandTest extends CommandTestBase {
    static List<String> circuits() {
        return List.of("bn254/multiplier2", "bn254/poseidon", "bls12_381/multiplier2", "bls12_381/poseidon");
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void snarkjsAcceptsOurProofs(String circuit) throws IOException {
        Machine.require(Machine.hasProgram("snarkjs"), "snarkjs");
        copyIn(circuit);
        output("groth16 prove @in/circuit.zkey @in/witness.wtns @proof.json @public.json");
        assertEquals(new JsonMapper().readTree(read("in/public.json")), new JsonMapper().readTree(read("public.json")));
        assertTrue(Machine.succeed(new ProcessBuilder(
                                "snarkjs", "groth16", "verify", "in/verification_key.json", "public.json", "proof.json")
                        .directory(folder.toFile()))
                .contains("OK!"));
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void theGivenProofsAreAcceptedAndAlteredOnesRejected(String circuit) throws IOException {
        copyIn(circuit);
        boolean hasNoContribution = circuit.equals("bn254/poseidon");
        if (hasNoContribution) {
            assertFails(
                    2, "anyone can forge", "groth16 verify @in/verification_key.json @in/public.json @in/circom.proof");
        }
        String verify = "groth16 verify " + (hasNoContribution ? "--insecure " : "") + "@in/verification_key.json ";
        assertEquals("OK\n", output(verify + "@in/public.json @in/circom.proof"));
        ObjectNode proof = (ObjectNode) new JsonMapper().readTree(read("in/circom.proof"));
        write("swapped", proof.set("pi_c", proof.get("pi_a")).toString());
        assertFails(1, "not valid", verify + "@in/public.json @swapped");
        write(
                "off",
                proof.set("pi_a", proof.arrayNode().add("1").add("1").add("1")).toString());
        assertFails(2, "off: pi_a: ", verify + "@in/public.json @off");
        ArrayNode inputs = (ArrayNode) new JsonMapper().readTree(read("in/public.json"));
        inputs.set(0, "7");
        write("other", inputs.toString());
        assertFails(1, "not valid", verify + "@other @in/circom.proof");
        inputs.set(0, "9".repeat(78));
        write("large", inputs.toString());
        assertFails(2, "past the modulus", verify + "@large @in/circom.proof");
        write("none", "[]");
        assertFails(2, "public inputs, not 0", verify + "@none @in/circom.proof");
    }

    @Test
    void aRefusalLeavesNoOutput() throws IOException {
        try (Engine engine = Engine.open("cpu")) {
            SquaringChain chain = SquaringChain.of(engine.scope(), Bn254.PAIRING, 3, 1);
            Files.write(folder.resolve("key"), chain.zkey());
            Files.write(folder.resolve("short"), Arrays.copyOf(chain.zkey(), 500));
            Files.write(folder.resolve("witness"), chain.wtns());
            byte[] damaged = chain.zkey().clone();
            damaged[30] ^= 3;
            Files.write(folder.resolve("damaged"), damaged);
        }
        assertFails(2, "damaged: the H points: at index 0", "groth16 prove @damaged @witness @proof @public");
        assertFails(2, "short: the file is truncated", "groth16 prove @short @witness @proof @public");
        assertFails(2, "cannot write", "groth16 prove @key @witness @proof @missing/public");
        assertFalse(Files.exists(folder.resolve("proof")) || Files.exists(folder.resolve("public")));
    }

    private void copyIn(String circuit) throws IOException {
        Path source = PublicVectors.unpacked("groth16-vectors").resolve(circuit);
        Path target = Files.createDirectory(folder.resolve("in"));
        for (String name :
                List.of("circuit.zkey", "witness.wtns", "verification_key.json", "public.json", "circom.proof")) {
            Files.copy(source.resolve(name), target.resolve(name));
        }
    }
}
