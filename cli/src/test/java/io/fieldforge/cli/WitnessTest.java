package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WitnessTest extends CircomTestBase {
    private static final String CALCULATE = "wtns calculate @c_js/c.wasm @input @";

    @Test
    void inputsAreTakenAsPeopleWriteThemOrNamed() throws IOException {
        compile(SMALL, "bn128");
        write("input", SMALL_INPUT);
        assertEquals(new Result(0, "", "twice 12\n"), run(CALCULATE + "plain"));
        write(
                "input",
                "\uFEFF{\"selector\": true,\r\n\"b\": [1, \" 2\", \"+3\", 16, \"0X5\", 6], \"a\": "
                        + Bn254.FR.element(-7).toBigInteger().add(Bn254.FR.modulus()) + "}");
        output(CALCULATE + "other");
        assertEquals(-1, Files.mismatch(folder.resolve("plain"), folder.resolve("other")));
        for (Map.Entry<String, String> mistake : Map.of(
                        SMALL_INPUT.replace(", \"selector\": 1", ""), "missing: give 'selector'",
                        SMALL_INPUT.replace("selector", "selecter"), "no input signal 'selecter'",
                        SMALL_INPUT.replace(", 3]", "]").replace(", 6]", "]"), "'b' takes 6 values, not 4",
                        SMALL_INPUT.replace(", 3], [", "], [3, "), "the rows of the signal 'b' differ",
                        SMALL_INPUT.replace("\"-7\"", "1e30"), "the signal 'a' must be an integer",
                        SMALL_INPUT.replace(" 2,", " 13,"), "an assertion failed: Error in template Weighted",
                        SMALL_INPUT.replace("}", ", \"a\": 1}"), "Duplicate field 'a'")
                .entrySet()) {
            write("input", mistake.getKey());
            assertFails(2, mistake.getValue(), CALCULATE + "none");
        }
        assertFalse(Files.exists(folder.resolve("none")));
    }

    @Test
    void aBusIsAnObject() throws IOException {
        compile("""
                bus Point() { signal x; signal y[2]; }
                template Cross() { input Point() p[2]; output signal out <== p[0].x * p[1].y[1] + p[0].y[0]; }
                component main = Cross();
                """, "bn128");
        write("input", "{\"p\": [{\"x\": 2, \"y\": [3, 5]}, {\"x\": 7, \"y\": [11, 13]}]}");
        output(CALCULATE + "wtns");
        tool("node c_js/generate_witness.js c_js/c.wasm input expected");
        assertEquals(-1, Files.mismatch(folder.resolve("wtns"), folder.resolve("expected")));
        assertEquals(29, Files.readAllBytes(folder.resolve("wtns"))[76 + 32]);
    }

    @Test
    void aRunHasLimitedMemoryAndCanBeCancelled() throws IOException, InterruptedException {
        compile("""
                function spin(n) { var i = 0; while (i != n) i++; return i; }
                template Spin() { signal input n; signal output out; log("started"); out <-- spin(n); out === n; }
                component main = Spin();
                """, "bn128");
        WitnessCalculator circuit = WitnessCalculator.load(folder.resolve("c_js/c.wasm"));
        assertTrue(assertThrows(
                        InvalidInputException.class,
                        () -> circuit.withMemoryLimit(1000).calculate("{\"n\": 1}"))
                .getMessage()
                .contains("the limit is 1000"));
        CountDownLatch started = new CountDownLatch(1);
        FutureTask<?> endless =
                new FutureTask<>(() -> circuit.withLog(_ -> started.countDown()).calculate("{\"n\": -1}"));
        Thread thread = Thread.ofPlatform().daemon().start(endless);
        started.await();
        thread.interrupt();
        assertInstanceOf(
                CancellationException.class,
                assertThrows(ExecutionException.class, endless::get).getCause());
    }

    @Test
    void aDamagedModuleIsTakenOrRefused() throws IOException {
        compile(SMALL, "bn128");
        byte[] wasm = Files.readAllBytes(folder.resolve("c_js/c.wasm"));
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 30; i++) {
            byte[] damaged = wasm.clone();
            damaged[random.nextInt(i % 2 == 0 ? 600 : wasm.length)] = (byte) random.nextInt();
            try {
                WitnessCalculator.of(damaged);
            } catch (InvalidInputException _) {
                refused++;
            }
        }
        assertTrue(refused > 0);
    }

    @Test
    void aServiceProvesAndVerifiesManyOnOneKey() throws IOException {
        compile(SMALL, "bn128");
        ceremony(Bn254.PAIRING, 5);
        output("groth16 setup @c.r1cs @ptau @first");
        output("zkey contribute @first @groth16");
        output("plonk setup @c.r1cs @ptau @plonk");
        WitnessCalculator circuit = WitnessCalculator.load(folder.resolve("c_js/c.wasm"));
        List<String> inputs = IntStream.range(0, 7)
                .mapToObj(i -> SMALL_INPUT.replace("-7", String.valueOf(i)))
                .toList();
        try (Engine engine = Engine.open("cpu");
                ProvingKey key = ProvingKey.load(engine, folder.resolve("groth16"));
                PlonkProvingKey plonk = PlonkProvingKey.load(engine, folder.resolve("plonk"))) {
            List<Proof> proofs = new ArrayList<>(key.fullProveAll(circuit, inputs));
            assertEquals(
                    IntStream.range(0, 7).mapToObj(Bn254.FR::element).toList(),
                    proofs.stream().map(proof -> proof.publicInputs().getLast()).toList());
            assertEquals(
                    proofs.stream().map(Proof::publicInputs).toList(),
                    plonk.fullProveAll(circuit, inputs).stream()
                            .map(proof -> proof.publicInputs())
                            .toList());
            assertTrue(key.verifyingKey().verifyAll(proofs));
            // The two errors cancel in a sum without random weights.
            Proof one = proofs.get(1);
            Proof two = proofs.get(2);
            proofs.set(1, new Proof(one.a(), one.b(), two.c(), one.publicInputs()));
            proofs.set(2, new Proof(two.a(), two.b(), one.c(), two.publicInputs()));
            assertFalse(key.verifyingKey().verifyAll(proofs));
            assertTrue(assertThrows(
                            InvalidInputException.class, () -> key.fullProveAll(circuit, List.of(SMALL_INPUT, "{}")))
                    .getMessage()
                    .contains("index 1"));
        }
    }
}
