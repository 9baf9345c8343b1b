package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that releases wrote, which must open, and come out the same, in every later one. */
class StoredFormatsTest extends CommandTestBase {
    private static final Path STORED = Machine.root().resolve("cli/src/test/resources/format-1");

    @Test
    void cellsVerifyRecoverAndAreWrittenAlike() throws IOException {
        String cells;
        try (InputStream packed = new GZIPInputStream(Files.newInputStream(STORED.resolve("cells.json.gz")))) {
            cells = new String(packed.readAllBytes(), UTF_8);
        }
        write("cells", cells);
        assertTrue(output("kzg verify @cells").endsWith("128 cells are valid\n"));
        assertEquals(cells, output("kzg recover @cells"));
    }

    @ParameterizedTest
    @CsvSource({
        "ntt --field bls12-381-fr, --format binary, elements.bin, values.bin",
        "ntt --field bn254-fp2, --format text, pairs.txt, pair-values.txt",
        "ec-fft --curve bn254-g2, --format binary, points.bin, point-values.bin",
        "ec-fft --curve bls12-381-g1, --compressed, points.txt, point-values.txt"
    })
    void vectorsAreReadAndWrittenAlike(String command, String format, String input, String result) throws IOException {
        output(command + " " + format + " " + STORED.resolve(input) + " -o @out");
        assertEquals(-1, Files.mismatch(STORED.resolve(result), folder.resolve("out")));
    }

    @ParameterizedTest
    @CsvSource({"bn254-fr, FIRST_TO_LAST", "bls12-381-fp2, LAST_TO_FIRST"})
    void aSumcheckProofVerifiesAndIsMadeAlike(String name, VariableOrder order) throws IOException {
        Field field = Catalogue.field(name);
        byte[] stored = Files.readAllBytes(STORED.resolve("sumcheck-" + name + ".bin"));
        SumOfProducts sum = SumOfProducts.productCheck(field).plus(field.element(5), 1, 1);
        try (Engine engine = Engine.open("cpu")) {
            List<FieldVector> t = LongStream.range(0, 4)
                    .mapToObj(seed -> engine.scope().random(field, 16, seed).share())
                    .toList();
            Scope scope = engine.scope();
            FieldVector a = t.get(1).in(scope);
            FieldElement claim = a.mul(t.get(2))
                    .sub(t.get(3))
                    .innerProduct(t.get(0))
                    .add(a.innerProduct(a).mul(field.element(5)));
            assertTrue(Sumcheck.verify(
                            sum, 4, claim, order, SumcheckProof.fromBytes(field, stored), Transcript.sha256("stored"))
                    .isPresent());
            List<Multilinear> tables =
                    t.stream().map(table -> Multilinear.of(table.in(scope))).toList();
            assertArrayEquals(
                    stored,
                    Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("stored"))
                            .proof()
                            .toBytes());
        }
    }

    @Test
    void aStarkProofVerifiesAndIsMadeAlike() throws IOException {
        output(stored("stark prove $air.json $trace.csv @proof --public 0,1,21"));
        assertWrittenAlike("stark-proof.json", "proof");
        assertEquals("OK\n", output(stored("stark verify $air.json $stark-proof.json --public 0,1,21 --rows 8")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"poseidon2", "keccak256"})
    void aMerkleOpeningVerifiesAndIsMadeAlike(String function) throws IOException {
        String tree = " --field babybear --columns 2 --function " + function;
        output(stored("merkle open" + tree + " --index 1,6 $leaves.txt -o @opening"));
        assertWrittenAlike(function + "-opening.json", "opening");
        assertEquals(
                "OK\n",
                output(stored("merkle verify" + tree + " --rows 8 $" + function + "-root.txt $" + function
                        + "-opening.json")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"groth16", "plonk"})
    void keysProveAndProofsVerify(String system) throws IOException {
        String verify = system + " verify $" + system + "-key.json $public.json ";
        assertEquals("OK\n", output(stored(verify + "$" + system + "-proof.json")));
        output(stored(system + " prove $" + system + ".zkey $circuit.wtns @proof @public"));
        assertEquals("OK\n", output(stored(verify + "@proof")));
        assertWrittenAlike("public.json", "public");
        output(stored("zkey export verificationkey $" + system + ".zkey @key"));
        assertWrittenAlike(system + "-key.json", "key");
        output(stored("plonk setup $circuit.r1cs $prepared.ptau @zkey"));
        assertWrittenAlike("plonk.zkey", "zkey");
    }

    /** $name is that stored file. */
    private static String stored(String line) {
        return line.replace("$", STORED + "/");
    }

    private void assertWrittenAlike(String stored, String written) throws IOException {
        assertEquals(-1, Files.mismatch(STORED.resolve(stored), folder.resolve(written)));
    }
}
