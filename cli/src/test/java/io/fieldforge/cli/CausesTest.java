package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.command.Streams;
import io.fieldforge.formats.Spool;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary files that must be taken, and mistakes whose cause must be named. */
class CausesTest extends CommandTestBase {
    private static final String PROVE = "stark prove @air @trace @proof --public 0,1,1";

    @BeforeEach
    void writeAir() throws IOException {
        Files.copy(Machine.root().resolve("examples/data/fibonacci.json"), folder.resolve("air"));

        write("trace", "LEFT,Right\n0,1\n1,1\n");
    }

    @Test
    void aVerifierMustSayHowManyRowsItMeans() throws IOException {
        output(PROVE);
        String verify = "stark verify @air @proof --public 0,1,1";
        assertFails(2, "give --rows N", verify);
        assertFails(1, "the proof is of 2^1 rows, not of 8", verify + " --rows 8");
        assertFails(2, "a power of two", verify + " --rows 3");
        assertEquals(new Result(0, "OK\n", ""), run(verify + " --rows 2"));
        assertEquals(new Result(0, "OK\n", "proof: the proof is of 2 rows\n"), run(verify + " --rows any"));
        write("air", read("air").replaceFirst("\\{", "{\"rows\": 8,"));
        assertFails(1, "not of 8", verify);
        assertFails(1, "not of 8", verify + " --rows any");
        assertFails(2, "the AIR has 8 rows", PROVE);
    }

    @Test
    void aTraceIsRefusedByItsPlaceAndNeverItsValue() throws IOException {
        for (String trace : List.of("0,1\n1,31337x\n", "0,1\n1,31337313373133731337\n", "[[0,1],\n[1,x31337]]")) {
            write("trace", trace);
            assertFails(2, "trace:2: ", PROVE);
            assertFalse(run(PROVE).err().contains("31337"));
        }
        for (String header : List.of(",left,right", "Unnamed: 0,left,right", "index,left,right")) {
            write("trace", header + "\n0,0,1\n1,1,1\n");
            assertFails(2, "pandas' index", PROVE);
        }
    }

    @Test
    void aConstraintMayBeAsLongAsAnExpression() throws IOException {
        String constraint = "a * (a - 1)" + " ".repeat((1 << 20) - 11);
        write("air", "{\"field\": \"babybear\", \"columns\": [\"a\"], \"constraints\": [\"" + constraint + "\"]}");
        write("trace", "1\n");
        output("stark prove @air @trace @proof");
        assertEquals("OK\n", output("stark verify @air @proof --rows 1"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "merkle commit --field babybear --columns 2",
                "hash --field bn254-fr --function poseidon --inputs 2"
            })
    void aTableOfTheStatedColumnsIsItsRows(String command) throws IOException {
        write("list", "1\n234\n5\n6\n");
        for (String table : List.of("1,234\n5,6\n", "1\t234\r\n5\t6", "[[1, 234], [5, 6]]")) {
            write("table", table);
            assertEquals(output(command + " @list"), output(command + " @table"));
        }
        write("table", "1,2\n3,4,5\n6\n");
        assertFails(2, "table:2: a row has 2 values, but here are 3", command + " @table");
        write("table", "1\n3,4\n");
        assertFails(2, "table:2: a row has 2 values, but an earlier line has another number", command + " @table");
        write("table", "1,234\n5,678\n");
        assertFails(2, "groups of three digits", command + " @table");
    }

    @Test
    void anEmptyRootIsBadInput() throws IOException {
        write("values", "1\n2\n");
        write("root", "");
        output("merkle open --field babybear --columns 1 --index 0 @values -o @opening");
        assertFails(
                2,
                "root: 0 values are not a digest",
                "merkle verify --field babybear --columns 1 --rows 2 @root @opening");
    }

    @Test
    void aWitnessIsForItsOwnerAloneAndTheRightFileIsBlamed() throws IOException {
        Path cases = PublicVectors.unpacked("circom-cases");
        Files.copy(cases.resolve("number-forms/area.wasm"), folder.resolve("wasm"));
        Files.copy(cases.resolve("circom-1-wasm/area.wasm"), folder.resolve("old"));
        write("input", "{\"side\": 7}");
        write("wtns", "readable");
        output("wtns calculate @wasm @input @wtns -v");
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("wtns"))));
        assertFails(2, "old: this is from circom 1", "wtns calculate @old @input @wtns");
        assertFails(
                2,
                "input: this is JSON, not WebAssembly: are the files INPUT and WASM swapped?",
                "groth16 fullprove @wasm @input @zkey @a @b");
    }

    @Test
    void fflonkIsNamed() throws IOException {
        write("vk", "{\"protocol\": \"fflonk\", \"curve\": \"bn128\"}");
        Files.write(
                folder.resolve("zkey"),
                SectionWriter.toBytes("zkey", 1, 1, file -> file.section(1, SectionWriter.ints(10))));
        assertFails(2, "FFLONK, which is not supported", "plonk verify @vk @vk @vk");
        assertFails(2, "FFLONK, which is not supported", "zkey export verificationkey @zkey -");
    }

    @Test
    void aFaultOfTheProgramIsNoFailedProof() {
        InputStream broken = new InputStream() {
            @Override
            public int read() {
                throw new IllegalStateException("planted");
            }
        };
        Streams streams = new Streams(
                broken, OutputStream.nullOutputStream(), new PrintStream(OutputStream.nullOutputStream()), false);
        assertEquals(3, Main.run(streams, "groth16", "verify", "-", "public", "proof"));
    }

    @Test
    void aLongSecretFromAPipeStaysOffTheDisk() {
        try (Spool spool = new Spool(true)) {
            IntStream.range(0, 9 << 10)
                    .forEach(
                            i -> spool.write(ByteBuffer.allocate(1024).putInt(i).array()));
            MemorySegment content = spool.content();
            assertFalse(content.isMapped());
            assertEquals(9 << 20, content.byteSize());
            assertEquals(9000, content.asByteBuffer().getInt(9000 << 10));
        }
    }
}
