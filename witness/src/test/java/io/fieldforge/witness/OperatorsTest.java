package io.fieldforge.witness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.testing.Circom;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each prime's field library against our arithmetic, which is what entitles {@code FieldLibrary} to know it. */
class OperatorsTest {
    private static final List<String> BINARY = List.of(
            "+", "-", "*", "/", "**", "\\", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "&&",
            "||");

    /** The library holds a value as a short integer, a long one, or in Montgomery's form, and has code for each pair. */
    private static final List<String> FORMS = List.of("%s", "(%s | 0)", "(%s ** 1)");

    @ParameterizedTest
    @ValueSource(strings = {"bn128", "goldilocks"})
    void everyOperatorAgreesOnSomeEdges(String prime, @TempDir Path folder) throws IOException {
        Differential circuit = compile(prime, folder);
        circuit.checkRandom(300, circuit.modulus());
        circuit.assertProgramServedAll();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"bn128", "goldilocks", "bls12381", "bls12377", "grumpkin", "pallas", "vesta", "secq256r1"})
    void everyOperatorAgreesOnEveryPairOfEdges(String prime, @TempDir Path folder) throws IOException {
        Differential circuit = compile(prime, folder);
        List<BigInteger> edges = Differential.edges(circuit.modulus());
        edges.forEach(a -> edges.forEach(b -> assertTrue(circuit.check(List.of(a, b)), a + ", " + b)));
        circuit.assertProgramServedAll();
    }

    private static Differential compile(String prime, Path folder) throws IOException {
        List<String> expressions = new ArrayList<>();
        for (String left : FORMS) {
            Stream.of("-", "~", "!").forEach(operator -> expressions.add(operator + left.formatted("x")));
            for (String right : FORMS) {
                for (String operator : BINARY) {
                    String result = left.formatted("x") + " " + operator + " " + right.formatted("y");
                    // A power is slow on the module, and its code converts both operands first.
                    if (!operator.equals("**") || left.equals(right)) {
                        expressions.add(operator.matches("[\\\\%]") ? "y != 0 ? " + result + " : 0" : result);
                    }
                }
            }
        }
        for (String constant : List.of("1", "2", "3", "64", "2**40", "2**62", "(0 - 1)", "(0 - 2**62)")) {
            for (String operator : BINARY) {
                expressions.add("x " + operator + " (" + constant + ")");
            }
            expressions.add("(x >> (" + constant + ")) & 1");
            expressions.add("(" + constant + ") - x");
        }
        // The library changes the form of its operands, and a call gives each expression copies of its own.
        StringBuilder functions = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < expressions.size(); i++) {
            functions.append("function f%s(x, y) { return %s; }\n".formatted(i, expressions.get(i)));
            calls.append("out[%1$s] <-- f%1$s(a, b);\n".formatted(i));
        }
        Differential circuit = new Differential(
                Circom.compile(folder, "circom2", """
                %s template All() { signal input a, b; signal output out[%s]; %s }
                component main = All();
                """.formatted(functions, expressions.size(), calls), prime));
        assertTrue(circuit.check(Differential.numbers(3, 5)));
        return circuit;
    }
}
