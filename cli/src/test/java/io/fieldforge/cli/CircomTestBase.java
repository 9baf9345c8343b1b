package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.compute.Engine;
import io.fieldforge.testing.Circom;
import io.fieldforge.testing.Machine;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;

/** Compiles circuits with circom, and runs snarkjs as the outside checker. */
abstract class CircomTestBase extends CommandTestBase {
    /** It has a public input, an array, a linear constraint, an assertion in an inner template, and a log. */
    static final String SMALL = """
            template Weighted(n) {
                signal input v[n];
                signal output sum;
                var total = 0;
                for (var i = 0; i < n; i++) total += v[i] * (i + 2);
                sum <== total * v[0];
                assert(v[1] != 13);
            }
            template Small() {
                signal input a;
                signal input b[2][3];
                signal input selector;
                signal output out;
                component weighted = Weighted(6);
                for (var k = 0; k < 6; k++) weighted.v[k] <== b[k \\ 3][k % 3];
                signal product <== (a + selector + b[0][0] + 5) * (a - selector + b[1][1]);
                out <== weighted.sum * product + a;
                selector * selector === selector;
                log("twice", 2 * b[1][2]);
            }
            component main {public [a]} = Small();
            """;

    static final String SMALL_INPUT = "{\"a\": \"-7\", \"b\": [[1, 2, 3], [\"0x10\", 5, 6]], \"selector\": 1}";

    /** Makes c.r1cs, c.sym and c_js/c.wasm. */
    void compile(String source, String prime) throws IOException {
        Circom.compile(folder, "circom2", source, prime);
    }

    void copyCircomlib() throws IOException {
        Circom.copyLibrary(folder);
    }

    /** Writes a prepared ceremony to ptau. */
    void ceremony(Pairing pairing, int power) throws IOException {
        try (Engine engine = Engine.open("cpu");
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(folder.resolve("ptau")))) {
            KnownCeremony.write(engine, pairing, power, out);
        }
    }

    String tool(String line) {
        String[] words = line.split(" ");
        Machine.require(Machine.hasProgram(words[0]), words[0]);
        return Machine.succeed(new ProcessBuilder(words).directory(folder.toFile()));
    }

    /** Runs one command here and in snarkjs, with the output's name last, and compares the two files. */
    void assertSameAsSnarkjs(String line) throws IOException {
        output(line);
        tool("snarkjs " + line.replace("@", "") + ".snarkjs");
        String name = line.substring(line.lastIndexOf('@') + 1);
        assertEquals(-1, Files.mismatch(folder.resolve(name), folder.resolve(name + ".snarkjs")), line);
    }
}
