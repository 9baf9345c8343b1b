package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each side continues and verifies what the other wrote. */
class CeremonyTest extends CircomTestBase {
    private static final String BEACON = " 0102fe 10";

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"bn128", "bls12381"})
    void goesBackAndForthWithSnarkjs(String curve) throws IOException {
        compile(SMALL, curve);
        assertSameAsSnarkjs("powersoftau new " + curve + " 4 @0.ptau");
        output("ptc @0.ptau @1.ptau --name=Zoë -e=text");
        tool("snarkjs ptc 1.ptau 2.ptau --name=second -e=text");
        String hash =
                run("ptb @2.ptau @3.ptau" + BEACON + " -n=end").err().strip().replace("contribution hash: ", "");
        assertTrue(tool("snarkjs ptb 2.ptau theirs.ptau" + BEACON + " -n=end")
                .replaceAll("\\s", "")
                .contains(hash));
        // The files differ in the unused end of a partial hash's buffer.
        assertEquals(output("ptv @theirs.ptau"), output("ptv @3.ptau"));
        output("pt2 @3.ptau @ptau");
        tool("snarkjs powersoftau verify ptau");
        assertTrue(output("powersoftau verify @ptau")
                .matches("(?s)contribution 1: \\w+ Zoë\n.* second\ncontribution 3: " + hash + " end\n.*0102fe.*OK\n"));
        tool("snarkjs powersoftau truncate ptau");
        assertEquals(output("ptv @ptau"), output("ptv @_02.ptau"));
        assertFails(2, "cut from a larger ceremony", "ptc @_02.ptau @never");

        output("zkey new @c.r1cs @ptau @0.zkey");
        output("zkc @0.zkey @1.zkey -n=first");
        // A key that went through Bellman's format has other H points.
        tool("snarkjs zkey export bellman 1.zkey challenge");
        tool("snarkjs zkey bellman contribute " + curve + " challenge response -e=text");
        tool("snarkjs zkey import bellman 1.zkey response 2.zkey");
        output("zkey beacon @2.zkey @3.zkey" + BEACON + " -n=end");
        tool("snarkjs zkey beacon 2.zkey theirs.zkey" + BEACON + " -n=end");
        assertEquals(-1, Files.mismatch(folder.resolve("3.zkey"), folder.resolve("theirs.zkey")));
        tool("snarkjs zkey verify c.r1cs ptau 3.zkey");
        assertEquals(5, output("zkey verify @c.r1cs @ptau @3.zkey").lines().count());
        assertEquals(output("zkv @c.r1cs @ptau @3.zkey"), output("zkvi @0.zkey @3.ptau @3.zkey"));
    }

    @Test
    void aChangeToAnySectionOfACeremonyIsNamed() throws IOException {
        makeCeremony();
        for (int section : List.of(2, 3, 4, 5, 6, 12, 13, 14, 15)) {
            assertNamesChanges("ptau", section, section % 10 == 3 || section == 6 ? Bn254.G2 : Bn254.G1, "ptv @bad");
        }
        int size = (int) new Sections(MemorySegment.ofArray(Files.readAllBytes(folder.resolve("ptau"))), "ptau", 1)
                .whole(7)
                .byteSize();
        // These are in the points, the proofs, the hashes and the beacon of both contributions.
        for (int at : List.of(4, 500, 1100, 1440, 1600, size - 150, size - 60, size - 1)) {
            change("ptau", 7, bytes -> bytes.put(at, (byte) (bytes.get(at) ^ 1)));
            assertTrue(run("ptv @bad").err().contains("the contributions section"), "at " + at);
        }
        change("ptau", 7, bytes -> negate(bytes, 4, Bn254.G1));
        assertFails(1, "contribution 1: its tau does not follow", "ptv @bad");
        change("ptau", 1, bytes -> bytes.put(40, (byte) 4));
        assertFails(1, "contribution 1", "ptv @bad");
        // The history of so large a ceremony would take minutes.
        change("ptau", 1, bytes -> bytes.put(40, (byte) 28));
        Files.move(folder.resolve("bad"), folder.resolve("large.ptau"));
        change("large.ptau", 2, bytes -> bytes.put(70, (byte) ~bytes.get(70)));
        assertFails(2, "the tauG1 section (2): at index 1", "ptv @bad");
        change("ptau", 1, bytes -> bytes.put(40, (byte) 99));
        assertFails(2, "the header section", "ptv @bad");
        assertFails(1, "no contribution", "ptv @0.ptau");
    }

    @Test
    void aChangeToAnySectionOfAKeyIsNamed() throws IOException {
        makeCeremony();
        Files.write(folder.resolve("r1cs"), new SquaringCircuit(Bn254.FR, 4, 1).r1cs());
        Files.write(folder.resolve("other"), new SquaringCircuit(Bn254.FR, 3, 1).r1cs());
        output("zkey new @r1cs @ptau @0.zkey");
        assertEquals(
                "No contribution is secret yet, so anyone can forge proofs.\nOK\n",
                output("zkey verify @r1cs @ptau @0.zkey"));
        output("zkey contribute @0.zkey @1.zkey");
        output("zkey beacon @1.zkey @zkey" + BEACON);
        output("zkey verify @r1cs @ptau @zkey");
        assertFails(1, "the header section (2)", "zkey verify @other @ptau @zkey");
        String verify = "zkey verify @r1cs @ptau @bad";
        for (int section : List.of(3, 5, 6, 7, 8, 9)) {
            assertNamesChanges("zkey", section, section == 7 ? Bn254.G2 : Bn254.G1, verify);
        }
        Map<Integer, Curve> header =
                Map.of(84, Bn254.G1, 148, Bn254.G1, 212, Bn254.G2, 340, Bn254.G2, 468, Bn254.G1, 532, Bn254.G2);
        for (Map.Entry<Integer, Curve> point : header.entrySet()) {
            change("zkey", 2, bytes -> negate(bytes, point.getKey(), point.getValue()));
            assertFails(1, "the header section (2)", verify);
        }
        change("zkey", 4, bytes -> bytes.put(20, (byte) 7));
        assertFails(1, "(4)", verify);
        List<Consumer<ByteBuffer>> ofHistory = List.of(
                bytes -> bytes.put(0, (byte) ~bytes.get(0)),
                bytes -> negate(bytes, 68, Bn254.G1),
                bytes -> negate(bytes, 260, Bn254.G2),
                bytes -> bytes.put(400, (byte) ~bytes.get(400)),
                bytes -> bytes.put(bytes.limit() - 1, (byte) 0));
        for (Consumer<ByteBuffer> each : ofHistory) {
            change("zkey", 10, each);
            assertFails(1, "the contributions section (10)", verify);
        }
    }

    @Test
    void badArgumentsLeaveNoFile() throws IOException {
        makeCeremony();
        change("1.ptau", 5, bytes -> bytes.put(70, (byte) ~bytes.get(70)));
        Map.of(
                        "ptn bn128 0 @new",
                        "from 1 to 28",
                        "ptn bn128 29 @new",
                        "from 1 to 28",
                        "ptn pallas 3 @new",
                        "bn128 or bls12381",
                        "ptb @1.ptau @new 012 10",
                        "even number",
                        "ptb @1.ptau @new 01 63",
                        "from 10 to 36",
                        "ptc @bad @new",
                        "betaTauG1 section (5): at index 1",
                        "ptc @1.ptau @1.ptau",
                        "would be lost",
                        "fflonk setup a b",
                        "for FFLONK",
                        "--device cpu zkey export bellman a",
                        "for Bellman's files")
                .forEach((line, cause) -> assertFails(2, cause, line));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(
                    List.of("0.ptau", "1.ptau", "2.ptau", "bad", "ptau"),
                    files.map(file -> file.getFileName().toString()).sorted().toList());
        }
    }

    @Test
    void showsCircuitsAndWitnessesAsSnarkjsDoes() throws IOException {
        compile(SMALL, "bn128");
        write("input", SMALL_INPUT);
        output("wc @c_js/c.wasm @input @wtns");
        assertSameAsSnarkjs("wtns export json @wtns @wires");
        assertEquals(tool("snarkjs ri c.r1cs").replaceAll("(?m)^.*snarkJS[^:]*: ", ""), output("r1cs info @c.r1cs"));
        output("r1cs export json @c.r1cs");
        tool("snarkjs rej c.r1cs theirs.json");
        assertEquals(read("theirs.json").replaceAll("\\s", ""), read("c.json").replaceAll("\\s", ""));
        compile(
                "template T() { signal input a, b; signal output c <== (a + 5) * b - 3 * a; } component main = T();",
                "bn128");
        assertEquals("[ -5 -main.a ] * [ main.b ] - [ -main.c -3main.a ] = 0\n", output("r1cs print @c.r1cs"));
        assertFails(2, ":1: expected a label", "r1cs print @c.r1cs @input");
    }

    private void makeCeremony() {
        output("ptn bn128 3 @0.ptau");
        output("ptc @0.ptau @1.ptau");
        output("ptb @1.ptau @2.ptau" + BEACON);
        output("pt2 @2.ptau @ptau");
        output("ptv @ptau");
    }

    /** Each point in turn becomes another point of its group. */
    private void assertNamesChanges(String file, int section, Curve curve, String command) throws IOException {
        int each = curve.byteLength(Encoding.MONTGOMERY);
        long size = new Sections(MemorySegment.ofArray(Files.readAllBytes(folder.resolve(file))), file, 1)
                .whole(section)
                .byteSize();
        for (int at : IntStream.of(0, each, (int) size / each / 2 * each, (int) size - each)
                .filter(at -> at < size)
                .distinct()
                .toArray()) {
            change(
                    file,
                    section,
                    bytes -> bytes.put(
                            at, pointAt(bytes, at, curve).add(curve.generator()).toBytes(Encoding.MONTGOMERY)));
            assertFails(1, "(" + section + ")", command);
        }
    }

    /** Writes a changed copy to the file bad. */
    private void change(String file, int section, Consumer<ByteBuffer> change) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(file));
        change.accept(new Sections(MemorySegment.ofArray(bytes), file.substring(file.length() - 4), 1)
                .whole(section)
                .asByteBuffer()
                .slice());
        Files.write(folder.resolve("bad"), bytes);
    }

    private static void negate(ByteBuffer bytes, int at, Curve curve) {
        bytes.put(at, pointAt(bytes, at, curve).neg().toBytes(Encoding.MONTGOMERY));
    }

    private static Point pointAt(ByteBuffer bytes, int at, Curve curve) {
        byte[] point = new byte[curve.byteLength(Encoding.MONTGOMERY)];
        bytes.get(at, point);
        return curve.fromBytes(point, Encoding.MONTGOMERY);
    }
}
