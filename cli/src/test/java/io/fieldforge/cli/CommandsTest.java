package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest extends CommandTestBase {
    private static final String CURVE = "{\"p\": 97, \"a\": 2, \"b\": 14, \"gx\": 3, \"gy\": 12, \"r\": 101}";

    @Test
    void nttEvaluatesOnACosetAndUndoesThat() throws IOException {
        write("f", "1\n2\n3\n4\n");
        // Modulo 17 the least non-residue is 3, so the root is 3⁴ = 13.
        assertEquals("0x0a\n0x06\n0x0f\n0x07\n", output("ntt --field 17 @f"));
        assertEquals("0x0f\n0x0d\n0x0b\n0x10\n", output("ntt --field 17 --root 4 --coset 2 @f"));
        output("ntt --field bn254-fr --coset 5 @f -o @values");
        output("ntt --field bn254-fr --coset 5 --inverse @values --expect @f");
        assertFails(1, "differs at index 0", "ntt --field bn254-fr @f --expect @f");
        assertFails(2, "not a root of unity", "ntt --field 17 --root 2 @f");
        assertFails(2, "no root of unity of order 4", "ntt --field secp256k1-fp @f");
        assertFails(2, "odd prime", "ntt --field 15 @f");
    }

    @Test
    void binaryFilesArePackedBigEndian() throws IOException {
        Files.write(folder.resolve("f"), new byte[] {0, 0, 1, 2, 0, 0, 0, 1});
        output("ntt --field babybear --format binary @f -o @out");
        assertArrayEquals(new byte[] {0, 0, 1, 3, 0, 0, 1, 1}, Files.readAllBytes(folder.resolve("out")));
        assertFails(2, "whole number", "ntt --field bn254-fr --format binary @f");
    }

    @Test
    void msmAndPointFftTakeEveryFormOfPoint() throws IOException {
        Point g = Bn254.G1.generator();
        write(
                "points",
                "1 2\ninfinity\n0x" + HexFormat.of().formatHex(g.doubled().toBytes(Encoding.GNARK)));
        write("scalars", "5 9 -1");
        write("none", "");
        assertEquals(g.mul(3) + "\n", output("msm --curve bn254-g1 @points @scalars"));
        assertEquals("infinity\n", output("msm --curve bn254-g1 @none @none"));
        assertEquals((g.mul(3) + "\n" + g.neg() + "\n").repeat(2), output("ec-fft --curve bn254-g1 --size 4 @points"));
        assertFails(2, "has 3 points", "msm --curve bn254-g1 @points @none");
        write("points", "1 2\n\n1 3\n1 2");
        assertFails(2, "points:3: ", "msm --curve bn254-g1 @points @scalars");
    }

    @Test
    void aCurveMayComeFromAFile() throws IOException {
        write("curve.json", CURVE);
        write("points", "3 12");
        write("scalars", "10");
        assertEquals("0x4e 0x02\n", output("msm --curve @curve.json @points @scalars"));
    }

    @ParameterizedTest
    @CsvSource({
        "add @a @b,0x00 0x01 0x01",
        "sub @a @a,0x00",
        "mul @a @b,0x10 0x10 0x01 0x01",
        "div @a @b,0x10 0x01",
        "rem @a @b,0x00",
        "eval --at 3 @a,0x08"
    })
    void polyPrintsNoZerosOnTop(String operation, String expected) throws IOException {
        write("a", "-1 0 1 0 0");
        write("b", "1 1");
        assertEquals(expected, output("poly --field 17 " + operation).strip().replace('\n', ' '));
    }

    @Test
    void fk20ProvesEachCoset() throws IOException {
        write("f", "1 2 3 4");
        // The quotient of f by any X² − c is 3 + 4X.
        assertEquals(
                (Bls12381.G1.generator().mul(3 + 4 * 10) + "\n").repeat(4),
                output("fk20 --insecure-secret 10 --coset-size 2 @f"));
    }

    @Test
    void cellsAreVerifiedAndRecovered() throws IOException {
        Files.copy(Machine.root().resolve("examples/data/blob.hex"), folder.resolve("blob"));
        String whole = output("kzg cells @blob");
        ObjectNode json = (ObjectNode) new JsonMapper().readTree(whole);
        Files.write(folder.resolve("raw"), HexFormat.of().parseHex(read("blob").replace("\n", "")));
        assertEquals(
                json.get("commitment"),
                new JsonMapper().readTree(output("kzg commit @raw")).get("commitment"));
        IntStream.range(10, 74)
                .forEach(i -> Stream.of("cells", "proofs")
                        .forEach(key -> json.withArrayProperty(key).setNull(i)));
        write("half", json.toString());
        assertTrue(output("kzg verify @half").endsWith("64 cells are valid\n"));
        assertEquals(whole, output("kzg recover @half"));
        json.withArrayProperty("cells").set(0, json.get("cells").get(1));
        write("wrong", json.toString());
        assertFails(1, "does not match", "kzg verify @wrong");
        assertFails(2, "a beacon node's reply", "kzg cells @half");
    }

    @Test
    void generatePrintsSourceAndCompilesAFatbin() throws IOException {
        write("mine.cl", "KERNEL void f(GLOBAL Fq* x) { *x = Fq_sqr(*x); }");
        String line = "generate --field Fq=babybear --fft goldilocks --append @mine.cl --target cuda";
        String source = output(line);
        assertTrue(source.contains("goldilocks_radix_fft") && source.strip().endsWith(read("mine.cl")));
        assumeTrue(Machine.hasProgram("nvcc"), "needs nvcc");
        output(line + " --fatbin @out --arch sm_80,sm_90");
        assertEquals(
                0x50ed55ba,
                ByteBuffer.wrap(Files.readAllBytes(folder.resolve("out"))).getInt());
    }

    @Test
    void devicesSelftestAndBenchReport() throws IOException {
        assertTrue(output("devices").contains("cpu       Java"));
        assertFails(3, "cuda", "devices --device cuda:99");
        assertTrue(output("selftest babybear planted")
                .matches("(?s).*PASS +\\d+ ms  planted error in ntt.*\n(\\d+) of \\1 checks passed\n"));
        JsonNode result = new JsonMapper()
                .readTree(output("bench --json msm/bn254-g1/3x50"))
                .get("results")
                .get(0);
        assertTrue(result.get("verified").asBoolean() && result.get("median_ms").asDouble() > 0);
        assertFails(2, "not a benchmark", "bench nothing");
    }
}
