package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MachineCommandTest extends CommandTestBase {
    private static final String PROVE = "stark prove @machine.json @ @proof --public @public.json";
    private static final String VERIFY = "stark verify @machine.json @proof --key @key --public @public.json";

    @BeforeEach
    void copyTheExample() throws IOException {
        try (Stream<Path> files = Files.list(Machine.root().resolve("examples/data/sums"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1-one-table",
                "2-two-heights",
                "3-preprocessed",
                "4-periodic",
                "5-range-check",
                "6-buses",
                "7-machine",
                "8-no-next-one-row",
                "9-local"
            })
    void plonky3sProofsAreAcceptedAndOursAreTheSameBytes(String name) throws IOException {
        Path theirs = PublicVectors.unpacked("plonky3-batch-vectors").resolve(name);
        String air = theirs + "/air.json ";
        String values = " --public " + theirs + "/public.json";
        for (String device : Machine.devices()) {
            output("stark prove " + air + theirs + " @proof --device " + device + values);
            assertEquals(Files.readString(theirs.resolve("proof.json")).strip(), read("proof"));
        }
        output("stark setup " + air + theirs + " @key");
        JsonNode transcript =
                new JsonMapper().readTree(theirs.resolve("transcript.json").toFile());
        assertEquals(
                transcript.get("preprocessed_commitment").valueStream().toList(),
                new JsonMapper()
                        .readTree(read("key"))
                        .get("commitment")
                        .valueStream()
                        .toList());
        String rows = transcript
                .get("tables")
                .valueStream()
                .map(table -> table.get("name").asText() + "="
                        + (1 << table.get("log_rows").asInt()))
                .collect(Collectors.joining(","));
        assertEquals("OK\n", output("stark verify " + air + theirs + "/proof.json --key @key --rows " + rows + values));

        output("stark prove " + air + theirs + " @proof.postcard" + values);
        assertEquals("OK\n", output("stark verify " + air + "@proof.postcard --key @key --rows any" + values));
        if (name.startsWith("5")) {
            assertEquals(-1, Files.mismatch(theirs.resolve("proof.postcard"), folder.resolve("proof.postcard")));
        }
    }

    @Test
    void theHeightsTheKeyAndTheValuesArePartOfTheClaim() throws IOException {
        output("stark setup @machine.json @ @key");
        output(PROVE);
        assertEquals(new Result(0, "OK\n", ""), run(VERIFY + " --rows sums=8"));
        assertEquals(
                new Result(0, "OK\n", "proof: the proof is of {sums=8, digits=4} rows\n"), run(VERIFY + " --rows any"));
        assertFails(1, "not of {sums=16, digits=4}", VERIFY + " --rows sums=16");
        assertFails(2, "the rows of 'sums' must be given", VERIFY);
        assertFails(2, "NAME=N once", VERIFY + " --rows 8");
        assertFails(2, "no table 'sum' among", VERIFY + " --rows sum=8");
        assertFails(2, "needs the --key", VERIFY.replace("--key @key ", "") + " --rows any");
        assertFails(2, "--public needs one JSON file", VERIFY.replace(" --public @public.json", " --rows any"));
        write("proof", read("proof").replace("\"degree_bits\":[3,", "\"degree_bits\":[40,"));
        assertFails(1, "not valid", VERIFY + " --rows any");
        output(PROVE);
        write("public.json", "{\"sums\": [\"0x20\"], \"digits\": []}");
        assertFails(1, "not valid", VERIFY + " --rows any");
        write("public.json", "{\"sums\": [31]}");
        write("digits.fixed.csv", "0\n1\n2\n4\n");
        output("stark setup @machine.json @ @key");
        assertFails(1, "not valid", VERIFY + " --rows any");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "sums.csv | 3,24 | 3,23 | table 'sums': row 4 breaks constraint 1, is_transition",
                "digits.csv | 3 | 2 | the bus 'digits' does not balance: (3) is sent once too often. It is sent once by lookup 0 in row 0 of 'sums'",
                "digits.csv | 3 | 3,1 | digits.csv:5: the AIR has 1 columns",
                "machine.json | \"name\": \"digits\" | \"name\": \"../digits\" | cannot name a table",
                "machine.json | [\"value\"], \"count\" | [\"value\", \"1\"], \"count\" | tuples of width 1, and lookup 0 of 'digits' has one of width 2",
                "machine.json | \"count\": \"1\" | \"count\": \"weight\" | table 'sums': lookup 0 reads a selector or a periodic column",
                "machine.json | \"count_bound\": 1 | \"count_bound\": 251658241 | could wrap around",
                "machine.json | , \"count_bound\": 1 | `` | lookup 0: a lookup needs each of",
                "machine.json | [1, 3] | [1, 3, 1] | must be a power of two",
                "machine.json | \"babybear\", | \"babybear\", \"fri\": {\"cap_height\": 4}, | would leave out the table 'digits'",
                "machine.json | \"babybear\", | \"babybear\", \"fri\": {\"log_final_poly_len\": 2}, | table 'digits': these parameters take",
                "public.json | 31 | 31, 1 | 'sums' needs a value for each of [checksum], but has 2",
                "public.json | 31 | 31.0 | may have lost digits"
            })
    void aMistakeIsNamed(String file, String old, String changed, String message) throws IOException {
        write(file, read(file).replace(old, changed));
        assertFails(2, message, PROVE);
        assertFalse(Files.exists(folder.resolve("proof")));
    }

    @Test
    void noOutputReplacesATrace() {
        assertFails(2, "digits.csv", PROVE.replace("@proof", "@digits.csv"));
        assertFails(2, "digits.fixed.csv", "stark setup @machine.json @ @digits.fixed.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "postcard"})
    void theStoredFilesOfVersionOneStillVerify(String form) {
        String stored = Machine.root()
                .resolve("cli/src/test/resources/format-1/machine")
                .toString();
        assertEquals(
                "OK\n",
                output(
                        "stark verify %1$s.json %1$s-proof.%2$s --key %1$s-key.json --public %1$s-public.json --rows sums=8"
                                .formatted(stored, form)));
    }
}
