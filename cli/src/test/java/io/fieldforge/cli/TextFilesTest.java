package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest extends CommandTestBase {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "10\n11\n16\n",
                "\ufeff10\r\n11\r\n16",
                "# values\n\n0xA # ten\n\n0X0B\n-1\n",
                "10,11,16",
                "10; 11; 16;",
                "10\t11\t16",
                "[10, \"11\", \"0x10\"]",
                "10\r11\r16\r"
            })
    void everyWayOfSavingGivesTheSameResult(String text) throws IOException {
        write("a", text);
        standardInput = text;
        assertEquals("0x03\n0x05\n0x0f\n", output("poly add --field 17 @a -"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1/1.6E+60|a:2: '1.6E+60'",
                "1//17|a:3: the value is past the modulus",
                "value/1|a:1: 'value'",
                "1,2/3,4|several columns",
                "1,,2|missing",
                "1/#REF!/2|a:2: '#REF!'",
                "[1,/2|not valid JSON",
                "[1.5]|a:1: '1.5'"
            })
    void whatIsAmbiguousIsRefusedAndLeavesTheOldOutput(String text, String message) throws IOException {
        write("a", text.replace('/', '\n'));
        write("out", "old");
        assertFails(2, message, "ntt --field 17 @a -o @out");
        assertEquals("old", read("out"));
    }

    @Test
    void inputPastALimitIsRefusedUnderASmallHeap() throws IOException {
        write("long", "1".repeat(50 << 20));
        write("deep", "[".repeat(1 << 20));
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("large").toFile(), "rw")) {
            sparse.setLength(2L << 30);
        }
        Map.of("long", "600 characters", "deep", "a depth of 8", "large", "--format binary")
                .forEach((name, message) -> {
                    ProcessBuilder command = Machine.java(
                            Main.class,
                            "ntt",
                            "--device",
                            "cpu",
                            "--field",
                            "17",
                            folder.resolve(name).toString());
                    command.command().add(1, "-Xmx24m");
                    Machine.Outcome outcome = Machine.run(command);
                    assertTrue(outcome.status() == 2 && outcome.output().contains(message), outcome.output());
                });
    }

    @Test
    void aLongTextKeepsItsOrder() throws IOException {
        Random random = new Random(1);
        List<BigInteger> values = Stream.generate(() -> new BigInteger(random.nextInt(254), random))
                .limit(40_000)
                .toList();
        write(
                "a",
                values.stream()
                        .map(value -> random.nextBoolean() ? value.toString() : "0x" + value.toString(16))
                        .collect(Collectors.joining("\n")));
        assertEquals(
                values.stream().map("0x%064x\n"::formatted).collect(Collectors.joining()),
                output("eval --field bn254-fr a a=@a"));
    }

    @Test
    void theFirstBadLineOfALongTextIsTheOneRefused() throws IOException {
        write("a", "1\n".repeat(9000) + "17\n" + "1\nx\n".repeat(1000) + "1,,2\n");
        assertFails(2, "a:9001: the value is past the modulus", "eval --field 17 a a=@a");
        write("p", "1 2\n" + "00".repeat(32) + "\n1 y\nx\n");
        assertFails(2, "p:3: 'y'", "ec-fft --curve bn254-g1 @p");
    }

    @Test
    void aValueThatOverflowsTheFieldsWordsIsNotCutShort() throws IOException {
        BigInteger past = BigInteger.ONE.shiftLeft(256).add(BigInteger.ONE);
        for (String word : List.of(
                past.toString(), "0x" + past.toString(16), Bn254.FR.modulus().toString())) {
            write("a", word);
            assertFails(2, "a:1: the value is past the modulus", "eval --field bn254-fr a a=@a");
        }
    }

    @Test
    void everySpellingOfAValueAtTheModulusIsReadAlike() throws IOException {
        write("a", "2013265920\n0x78000000\n0X78000000\n002013265920\n+2013265920\n-1\n");
        assertEquals("0x78000000\n".repeat(6), output("eval --field babybear a a=@a"));
        for (String past : List.of("2013265921", "0x78000001", "999999999999999999", "9999999999999999999")) {
            write("a", "1\n" + past + "\n");
            assertFails(2, "a:2: ", "eval --field babybear a a=@a");
        }
    }
}
