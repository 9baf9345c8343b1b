package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashCommandsTest extends CommandTestBase {
    private static final String AIR =
            Machine.root().resolve("examples/data/fibonacci.json").toString();

    @Test
    void hashGivesThePublishedAnswers() throws IOException {
        write("state", numbers(16));
        assertTrue(output("hash --field babybear --function poseidon2 --width 16 @state")
                .startsWith("0x%08x\n0x%08x\n".formatted(1906786279, 1737026427)));
        write("pair", "1\n2\n");
        assertEquals(
                "0x115cc0f5e7d690413df64c6b9662e9cf2a3617f2743245519e19607a4417189a\n",
                output("hash --field bn254-fr --function poseidon --inputs 2 @pair"));
        assertFails(2, "pair: a length of 2 is not a whole number of rows of 16", "hash --field babybear @pair");
        assertFails(2, "no instance for babybear at width 8", "hash --field babybear --width 8 @pair");
        assertFails(2, "poseidon is over bn254-fr", "hash --field babybear --function poseidon --inputs 2 @pair");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "koalabear",
                "goldilocks",
                "bn254-fr --function poseidon",
                "babybear --function keccak256",
                "bn254-fr --function sha256"
            })
    void anOpeningIsVerifiedAgainstItsRoot(String kind) throws IOException {
        String tree = " --columns 3 --field " + kind;
        write("values", numbers(24));
        output("merkle commit @values -o @root" + tree);
        output("merkle commit @values --expect @root" + tree);
        write("opening", output("merkle open --index 5,1 @values" + tree));
        assertEquals("OK\n", output("merkle verify --rows 8 @root @opening" + tree));
        assertFails(1, "do not match", "merkle verify --rows 16 @root @opening" + tree);
        write("opening", read("opening").replace("0f\"", "0e\""));
        assertFails(1, "do not match", "merkle verify --rows 8 @root @opening" + tree);
        write("values", numbers(21));
        assertFails(2, "values: a matrix has a power of two of rows", "merkle commit @values" + tree);
    }

    @Test
    void aTraceIsProvedHoweverItWasSaved() throws IOException {
        String trace = Files.readString(Machine.root().resolve("examples/data/fibonacci.csv"));
        write("trace", trace);
        output("stark prove " + AIR + " @trace @proof --public 0,1,21");
        assertEquals("OK\n", output("stark verify " + AIR + " @proof --public 0,1,21 --rows 8"));
        assertFails(1, "not valid", "stark verify " + AIR + " @proof --public 0,1,22 --rows 8");
        assertFails(2, "--public needs a value for each of [a, b, x]", "stark verify " + AIR + " @proof");
        write(
                "saved",
                "\ufeff" + trace.replace("left,right\n", "").replace(",", "; ").replace("\n", "\r\n"));
        output("stark prove " + AIR + " @saved @again --public 0,1,21");
        assertEquals(read("proof"), read("again"));
        assertFails(2, "trace: row 7 breaks constraint 4", "stark prove " + AIR + " @trace @none --public 0,1,20");
        write("swapped", trace.replaceAll("(.+),(.+)", "$2,$1"));
        output("stark prove " + AIR + " @swapped @reordered --public 0,1,21");
        assertEquals(read("proof"), read("reordered"));
        for (String header : List.of("left,LEFT", "left,left", "left", "left,right,note")) {
            write("trace", trace.replace("left,right", header));
            assertFails(
                    2,
                    "trace:1: the header must name each of [left, right] once",
                    "stark prove " + AIR + " @trace @none --public 0,1,21");
        }
        write("trace", trace.replace("3,5", "3"));
        assertFails(2, "trace:6: the AIR has 2 columns", "stark prove " + AIR + " @trace @none --public 0,1,21");
        assertFalse(Files.exists(folder.resolve("none")));
    }

    @Test
    void plonky3sProofIsAcceptedWithAWordOnItsParameters() throws IOException {
        String proof = PublicVectors.unpacked("plonky3-vectors")
                .resolve("proofs/babybear-fib8-pow0.json")
                .toString();
        String air = Files.readString(Path.of(AIR))
                .replace("\"field\"", "\"fri\": {\"num_queries\": 10, \"query_proof_of_work_bits\": 0}, \"field\"");
        write("air", air);
        assertEquals(
                new Result(0, "OK\n", "air: with 8 rows, these parameters give only 9 bits of conjectured security\n"),
                run("stark verify @air " + proof + " --public 0,1,21 --rows 8"));
        write("air", air.replace("num_queries", "queries"));
        assertFails(2, "but here is 'queries'", "stark verify @air " + proof + " --public 0,1,21");
        write("air", air.replace("\"babybear\"", "null"));
        assertFails(2, "must be the name of a field", "stark verify @air " + proof + " --public 0,1,21");
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(i -> i + "\n").collect(Collectors.joining());
    }

    @Test
    void theBenchmarkOfAnExtensionFreesEachResult() {
        assertTrue(output("bench lde/babybear/4x2^12 --memory-budget 2").contains("verified"));
    }
}
