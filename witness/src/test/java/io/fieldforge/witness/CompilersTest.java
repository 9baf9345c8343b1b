package io.fieldforge.witness;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.testing.Circom;
import io.fieldforge.testing.PublicVectors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Modules of each interface that circom has had, against snarkjs's witnesses. */
class CompilersTest {
    private static Path file(String name) {
        return PublicVectors.unpacked("circom-cases").resolve(name);
    }

    @ParameterizedTest
    @CsvSource({
        "circom-2.0.3-wasm/area,input,",
        "old-log-lost/area,input,49",
        "log-blank-splits/area,input,left   right",
        "bus-as-nested-arrays/box,input,",
        "number-forms/area,binary,",
        "number-forms/area,octal,",
        "number-forms/area,exponent,",
        "number-forms/area,whole-float,"
    })
    void witnessesAndLogsAreThoseOfSnarkjs(String circuit, String input, String logged) throws IOException {
        Path wasm = file(circuit + ".wasm");
        List<String> lines = new ArrayList<>();
        Wtns witness = WitnessCalculator.load(wasm)
                .withLog(lines::add)
                .calculate(Files.readString(wasm.resolveSibling(input + ".json")));
        assertEquals(
                -1,
                witness.bytes()
                        .mismatch(
                                Wtns.read(wasm.resolveSibling(input + ".wtns")).bytes()));
        assertEquals(Stream.ofNullable(logged).toList(), lines);
    }

    /** circom 2.0.0 differs from 2.0.3 in lacking one export, and 2.2.0 from later ones in one import. */
    @Test
    void theInterfacesOfCompilersThatNpmLacksAreTaken() throws IOException {
        assertTakenWhenPatched("circom-2.0.3-wasm", "getInputSize", "getInputNone");
        // Lengths that are written with spare bytes keep the size of the section.
        assertTakenWhenPatched(
                "log-blank-splits", "\7runtime\20exceptionHandler", "\207\200\200\0runtime\212\200\200\0printDebug");
    }

    private static void assertTakenWhenPatched(String folder, String old, String replacement) throws IOException {
        String module = Files.readString(file(folder + "/area.wasm"), StandardCharsets.ISO_8859_1);
        assertTrue(module.contains(old));
        Wtns witness = WitnessCalculator.of(module.replace(old, replacement).getBytes(StandardCharsets.ISO_8859_1))
                .calculate("{\"side\": 7}");
        assertEquals(
                -1,
                witness.bytes().mismatch(Wtns.read(file(folder + "/input.wtns")).bytes()));
    }

    @Test
    void circom1IsRefusedByName() {
        assertRefused("this is from circom 1; compile", () -> WitnessCalculator.load(file("circom-1-wasm/area.wasm")));
    }

    @Test
    void anOldModuleDoesNotSpillOneSignalIntoTheNext(@TempDir Path folder) throws IOException {
        WitnessCalculator circuit = WitnessCalculator.load(Circom.compile(folder, "circom-2.0.3", """
                template Sum() { signal input a[2]; signal input b; signal output c; c <== a[0] * a[1] + b; assert(b != 9); }
                component main = Sum();
                """, "bn128"));
        assertRefused("'a' takes 2 values, and is given more", () -> circuit.calculate("{\"a\": [1, 2, 3]}"));
        assertRefused("missing: give 'b'", () -> circuit.calculate("{\"a\": [1, 2]}"));
        assertRefused(
                "an assertion failed: Error in template Sum", () -> circuit.calculate("{\"a\": [1, 2], \"b\": 9}"));
        assertEquals(17, circuit.calculate("{\"b\": 2, \"a\": [3, 5]}").bytes().get(JAVA_BYTE, 76 + 32));
    }

    @Test
    void aLogKeepsUtf8(@TempDir Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        WitnessCalculator.load(Circom.compile(folder, "circom2", """
                template Say() { signal input a; log("größe", a); log(); log("", "x"); }
                component main = Say();
                """, "bn128"))
                .withLog(lines::add)
                .calculate("{\"a\": 1}");
        assertEquals(List.of("größe 1", "", "x"), lines);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"hunter2\"",
                "hunter2",
                "{\"hunter\": hunter2}",
                "31337.5",
                "31337e30",
                "\"31337 hunter2\"",
                "031337"
            })
    void aRefusalNeverQuotesAValue(String value) throws IOException {
        WitnessCalculator circuit = WitnessCalculator.load(file("number-forms/area.wasm"));
        String message = assertThrows(InvalidInputException.class, () -> circuit.calculate("{\"side\": " + value + "}"))
                .getMessage();
        assertFalse(message.contains("hunter2") || message.contains("31337"), message);
        assertTrue(message.contains("'side'") || message.contains("line 1"), message);
    }

    @Test
    void anEndlessArrayIsRefusedAsItIsRead() throws IOException {
        InputStream ones = new InputStream() {
            private int count;

            @Override
            public int read() {
                assertTrue(count < 1 << 16);
                return "1,".charAt(count++ % 2);
            }
        };
        Reader text = new InputStreamReader(
                new SequenceInputStream(new ByteArrayInputStream("{\"side\": [".getBytes(UTF_8)), ones), UTF_8);
        WitnessCalculator circuit = WitnessCalculator.load(file("number-forms/area.wasm"));
        assertRefused("'side' takes 1 values", () -> circuit.calculate(text));
    }

    private static void assertRefused(String cause, Executable work) {
        String message = assertThrows(InvalidInputException.class, work).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
