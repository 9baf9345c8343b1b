package io.fieldforge.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.testing.Machine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    @ParameterizedTest
    @ValueSource(
            classes = {
                Commitment.class,
                Quotient.class,
                Permutation.class,
                MatrixProduct.class,
                BlobCells.class,
                Signatures.class,
                HashChain.class,
                RegisterMachine.class
            })
    void theProgramsOwnCheckHolds(Class<?> program) {
        assertEquals("true\n", run(program, "cpu"));
    }

    @Test
    void theTransformerBlockIsProvedAndIsCloseToFloatingPoint() {
        String report = run(TransformerBlock.class, "cpu");
        assertTrue(
                report.matches("(?s).*is valid: true\n.*agrees: true\n.* 0\\.000\\d+ on average, 0\\.00\\d+ at most\n"),
                report);
    }

    @Test
    void theCustomKernelComputesTwoRounds() {
        Machine.require(Device.list().stream().anyMatch(device -> device.id().equals("opencl:0")), "OpenCL");
        assertEquals(
                List.of((long) Math.pow(2, 7), (long) Math.pow(3, 7), (long) Math.pow(130, 7)) + "\n",
                run(Mimc.class, "opencl"));
    }

    @Test
    void theProverPrintsAProof(@TempDir Path folder) throws IOException {
        try (Engine engine = Engine.open("cpu")) {
            SquaringChain chain = SquaringChain.of(engine.scope(), Bn254.PAIRING, 3, 0);
            Path key = Files.write(folder.resolve("circuit.zkey"), chain.zkey());
            String proof = run(
                    Circom.class,
                    "cpu",
                    key.toString(),
                    Files.write(folder.resolve("witness.wtns"), chain.wtns()).toString());
            assertTrue(ProvingKey.load(engine, key)
                    .verifyingKey()
                    .verify(Proof.fromJson(Bn254.PAIRING, proof, List.of())));
        }
    }

    @Test
    void theServiceProvesEachInput(@TempDir Path folder) throws IOException {
        Machine.require(Machine.hasProgram("circom2"), "circom2");
        Files.writeString(
                folder.resolve("c.circom"),
                "pragma circom 2.0.0; template T() { signal input a; signal output b <== a * a; } component main = T();");
        Machine.succeed(new ProcessBuilder("circom2", "c.circom", "--r1cs", "--wasm").directory(folder.toFile()));
        Path key = folder.resolve("c.zkey");
        ByteArrayOutputStream ceremony = new ByteArrayOutputStream();
        ByteArrayOutputStream first = new ByteArrayOutputStream();
        try (Engine engine = Engine.open("cpu");
                OutputStream out = Files.newOutputStream(key)) {
            KnownCeremony.write(engine, Bn254.PAIRING, 2, ceremony);
            Groth16Setup.firstKey(
                    engine,
                    R1cs.read(folder.resolve("c.r1cs")),
                    Ptau.of(MemorySegment.ofArray(ceremony.toByteArray())),
                    first,
                    _ -> {});
            Groth16Setup.contribute(engine, MemorySegment.ofArray(first.toByteArray()), "", out, _ -> {});
        }
        assertEquals(
                "true\n",
                run(
                        ProofService.class,
                        "cpu",
                        folder.resolve("c_js/c.wasm").toString(),
                        key.toString(),
                        "{\"a\": 2}",
                        "{\"a\": 3}"));
    }

    @Test
    void everyJavaBlockOfTheDocsIsPartOfAProgram() throws IOException {
        String programs = read("examples/src/main").replaceAll("\\s", "");
        List<String> blocks = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(read("README.md") + read("docs"))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertFalse(blocks.isEmpty());
        blocks.forEach(block -> assertTrue(programs.contains(block.replaceAll("\\s", "")), block));
    }

    private static String run(Class<?> program, String device, String... arguments) {
        ProcessBuilder command = Machine.java(program, arguments);
        command.environment().put("FIELDFORGE_DEVICE", device);
        return Machine.succeed(command);
    }

    private static String read(String path) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(Machine.root().resolve(path))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
    }
}
