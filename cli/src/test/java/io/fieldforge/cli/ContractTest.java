package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles our verifiers and snarkjs's with solc, and runs them on an EVM. */
@Tag("slow")
class ContractTest extends CircomTestBase {
    private static final String CIRCUIT = """
            template T(n) {
                signal input a, b, p[n];
                signal square <== a * a;
                square * a === b;
                for (var i = 0; i < n; i++) p[i] * p[i] === square;
            }
            component main {public [p]} = T(%s);
            """;

    @ParameterizedTest
    @CsvSource({"groth16, 1", "groth16, 5", "plonk, 1", "plonk, 5", "groth16, 0", "plonk, 0"})
    void acceptsProofsAndNothingElse(String system, int signals) throws IOException {
        compile(CIRCUIT.formatted(signals), "bn128");
        ceremony(Bn254.PAIRING, 5);
        output(system + " setup @c.r1cs @ptau @" + (system.equals("plonk") ? "zkey" : "first"));
        if (system.equals("groth16")) {
            assertFails(2, "its delta is known", "zkey export solidityverifier @first @ours.sol");
            output("zkey contribute @first @zkey");
        }
        write(
                "input",
                "{\"a\": 3, \"b\": 27"
                        + (signals == 0
                                ? ""
                                : ", \"p\": " + List.of(3, -3, 3, 3, -3).subList(0, signals)) + "}");
        output(system + " fullprove @input @c_js/c.wasm @zkey @proof @public");
        // Without public signals, snarkjs's PLONK prover fails, and its contracts do not compile.
        tool(
                signals == 0
                        ? "cp proof theirs"
                        : "snarkjs " + system + " fullprove input c_js/c.wasm zkey theirs public");
        output("zkey export solidityverifier @zkey @ours.sol");
        String valid = output("generatecall @public @proof");
        List<String> calls = new ArrayList<>(List.of(valid, tool("snarkjs generatecall public theirs")));
        calls.addAll(changed(valid, system.equals("plonk") ? 18 : 8));

        List<String> ours = call("ours.sol", "0", calls);
        assertEquals(
                IntStream.range(0, calls.size()).mapToObj(i -> "" + (i < 2)).toList(),
                ours.stream().skip(1).map(line -> line.split(" ", -1)[0]).toList());

        for (String optimise : signals == 0 ? List.<String>of() : List.of("0", "1")) {
            tool("snarkjs zkey export solidityverifier zkey theirs.sol");
            List<String> theirs = call("theirs.sol", optimise, List.of(valid));
            List<String> same = call("ours.sol", optimise, List.of(valid));
            assertEquals(theirs.getFirst(), same.getFirst());
            assertTrue(gas(same) <= gas(theirs), same + " against " + theirs);
        }
    }

    @Test
    void refusesAnotherCurve() throws IOException {
        try (Engine engine = Engine.open("cpu")) {
            Files.write(
                    folder.resolve("zkey"),
                    SquaringChain.of(engine.scope(), Bls12381.PAIRING, 3, 0).zkey());
        }
        assertFails(2, "BN254 alone", "zkesv @zkey @ours.sol");
    }

    /** Each word is changed, and is moved past its modulus. Each point of G1 is also made its negative, and all words zero. */
    private static List<String> changed(String call, int coordinates) {
        List<BigInteger> words = Pattern.compile("0x(\\p{XDigit}{64})")
                .matcher(call)
                .results()
                .map(word -> new BigInteger(word.group(1), 16))
                .toList();
        List<String> calls = new ArrayList<>(List.of(("0x" + "0".repeat(64)).repeat(words.size())));
        for (int i = 0; i < words.size(); i++) {
            BigInteger modulus = (i < coordinates ? Bn254.FP : Bn254.FR).modulus();
            for (BigInteger other : List.of(
                    words.get(i).add(BigInteger.ONE), words.get(i).add(modulus), modulus.subtract(words.get(i)))) {
                List<BigInteger> copy = new ArrayList<>(words);
                copy.set(i, other);
                calls.add(copy.stream().map("0x%064x"::formatted).collect(Collectors.joining(",")));
            }
        }
        return calls;
    }

    /** The method's signature, and then a verdict and the gas for each call. A warning of the compiler would come first. */
    private List<String> call(String contract, String optimise, List<String> calls) {
        Machine.require(Machine.hasProgram("solcjs"), "solc and @ethereumjs/evm");
        ProcessBuilder node = new ProcessBuilder(Stream.concat(
                        Stream.of(
                                "node",
                                Machine.root()
                                        .resolve("examples/call-verifier.js")
                                        .toString(),
                                contract),
                        calls.stream())
                .toList());
        node.environment()
                .putAll(Map.of(
                        "OPTIMIZE",
                        optimise,
                        "NO_COLOR",
                        "1",
                        "NODE_PATH",
                        Machine.program("solcjs")
                                .orElseThrow()
                                .getParent()
                                .getParent()
                                .toString()));
        List<String> lines =
                Machine.succeed(node.directory(folder.toFile())).lines().toList();
        return contract.equals("ours.sol") ? lines : lines.subList(lines.size() - 1 - calls.size(), lines.size());
    }

    private static int gas(List<String> lines) {
        return Integer.parseInt(lines.getLast().replace("true ", ""));
    }
}
