package io.fieldforge.witness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Circuits whose course depends on their inputs, specialised and plain. */
class ControlFlowTest {
    private static final BigInteger P = Bn254.FR.modulus();

    @TempDir
    Path folder;

    private Differential template(String compiler, String functions, String body) throws IOException {
        return Differential.of(folder, compiler, """
                %s
                template Square() { signal input in; signal output out; out <== in * in; }
                template Main() {
                    signal input a; signal input b; signal output out; signal output last;
                    %s
                    component squares[3];
                    for (var k = 0; k < 3; k++) { squares[k] = Square(); squares[k].in <== out + k; }
                    last <== squares[2].out;
                }
                component main = Main();
                """.formatted(functions, body));
    }

    static Stream<Arguments> shapes() {
        String table = "var t[4] = [5, b, a * b, 9];";
        return Stream.of(
                        Arguments.of("a branch", 0, "", "out <-- a != 0 ? b / a : 0;"),
                        Arguments.of("a division that fails", 0, "", "out <-- a \\ b + b % (a - 1);"),
                        Arguments.of(
                                "an assertion in a branch", 0, "", "if (a > 2) { log(a); assert(b != 3); } out <-- a;"),
                        Arguments.of("a table", 0, "", table + "out <-- t[a % 4];"),
                        Arguments.of(
                                "a table of signals", 0, "", "signal s[2]; s[0] <== a; s[1] <== b; out <-- s[a < b];"),
                        Arguments.of(
                                "a table of rows",
                                0,
                                "",
                                "var t[2][3] = [[1, a, 3], [b, 5, 6]]; var r[3] = t[a & 1]; out <-- t[b & 1][a % 3] + r[1];"),
                        Arguments.of(
                                "a write by index",
                                0,
                                "",
                                table
                                        + "var s = 0; for (var i = 0; i < 3; i++) { t[(a + i) % 4] += i; s += t[i]; } out <-- s;"),
                        Arguments.of(
                                "a signal that is written by index",
                                0,
                                "",
                                "signal s[4]; s[a % 4] <-- b; out <-- s[1] + s[b & 3];"),
                        Arguments.of(
                                "a table of components",
                                0,
                                "",
                                "component c[3]; for (var i = 0; i < 3; i++) { c[i] = Square(); c[i].in <== a + i; } out <-- c[b % 3].out;"),
                        Arguments.of(
                                "a table of unlike components",
                                0,
                                "template Scale(n) { signal input in; signal output out[n]; for (var i = 0; i < n; i++) { out[i] <== in * (n + i); } }",
                                "component c[3]; for (var i = 0; i < 3; i++) { c[i] = Scale(2 + i); c[i].in <== a; } out <-- c[b % 3].out[1];"),
                        Arguments.of(
                                "a loop in a template",
                                1,
                                "",
                                "var x = a; var s = 0; while (x > 0) { x = x \\ 1000; s += b; log(s); } out <-- s;"),
                        Arguments.of(
                                "early returns",
                                0,
                                "function f(x) { for (var i = 0; i < 9; i++) { if (x >> i == 1) { return i; } assert(x != 6); } return x; }",
                                "out <-- f(a) + f(b);"),
                        Arguments.of(
                                "a loop in a function",
                                1,
                                "function f(x, y) { while (y != 0) { var r = x % y; x = y; y = r; } return x; }",
                                "out <-- f(a, b) + f(12, 18);"),
                        Arguments.of(
                                "a loop that seldom runs",
                                1,
                                "function f(t) { var k = 4; while (t[k - 1] == 0) { k--; assert(k > 0); }"
                                        + " var s = 0; for (var i = 0; i < k; i++) { s = 3 * s + t[i]; } return s; }",
                                "out <-- f([a, b, a & 1, b & 1]);"),
                        Arguments.of(
                                "recursion",
                                1,
                                "function f(n) { if (n < 2) { return n; } return f(n - 1) + f(n - 2); }",
                                "out <-- f(a & 7) + f(5);"),
                        Arguments.of(
                                "an arm that never ends",
                                1,
                                "function f(x) { if (x == 12345) { var i = 1; while (i > 0) { i = 3 - i; } } return x; }",
                                "out <-- f(a);"))
                .flatMap(shape -> Stream.of("circom2", "circom-2.0.3")
                        // The older compiler itself crashes on this one.
                        .filter(compiler -> compiler.equals("circom2")
                                || !shape.get()[0].equals("a signal that is written by index"))
                        .map(compiler -> Arguments.of(
                                shape.get()[0], compiler, shape.get()[1], shape.get()[2], shape.get()[3])));
    }

    @ParameterizedTest(name = "{0}, by {1}")
    @MethodSource("shapes")
    void itIsRightForEveryInputAndCostsOnlyItsOwnPart(
            String name, String compiler, int regions, String functions, String body) throws IOException {
        Differential circuit = template(compiler, functions, body);
        circuit.checkRandom(150, P);
        circuit.assertProgramServedAll();
        assertEquals(regions, circuit.regions());
    }

    /** The module reads whatever lies there, and so only it can say what the witness is. */
    @Test
    void anIndexOutsideItsTableIsLeftToTheModule() throws IOException {
        Differential circuit = template("circom2", "", "var t[2] = [5, b]; out <-- t[a];");
        assertTrue(circuit.check(Differential.numbers(1, 7)));
        assertEquals(0, circuit.leftToModule);
        assertTrue(circuit.check(Differential.numbers(100, 7)));
        assertEquals(1, circuit.leftToModule);
        circuit.checkRandom(50, P);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 3, 5})
    void aGeneratedCircuitAgrees(long seed) throws IOException {
        Differential circuit =
                Differential.of(folder, seed % 3 == 0 ? "circom-2.0.3" : "circom2", RandomCircuit.source(seed));
        circuit.checkRandom(100, P);
        circuit.assertProgramServedAll();
    }

    static LongStream moreSeeds() {
        return LongStream.rangeClosed(6, Long.getLong("fieldforge.test.circuits", 30));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("moreSeeds")
    void moreGeneratedCircuitsAgree(long seed) throws IOException {
        aGeneratedCircuitAgrees(seed);
    }
}
