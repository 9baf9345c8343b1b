package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.TensorFile;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Quantisation;
import io.fieldforge.tensor.Shape;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The headers are as NumPy and safetensors write them. */
class TensorFileTest {
    static final String HEADER = """
            {"__metadata__":{"format":"pt"},"a":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]},\
            "b":{"dtype":"I8","shape":[1,3],"data_offsets":[4,7]}}   \
            """;

    static final String DATA = "c03f20c0" + "80007f";
    private static final Quantisation QUARTERS = new Quantisation(2, 8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "|b1, 0100, 1, 0",
        "|i1, ff7f, -1, 127",
        "|u1, ff7f, 255, 127",
        "<i2, feff0001, -2, 256",
        ">i2, fffe0100, -2, 256",
        ">u2, fffe0100, 65534, 256",
        "<u4, ffffffff01000000, 4294967295, 1",
        ">i8, ffffffffffffff000000000000000009, -256, 9",
        "<f2, 003e00c1, 6, -10",
        ">f4, 3fc00000c0200000, 6, -10",
        "<f8, 000000000000e43f000000000000ec3f, 2, 4"
    })
    void readsEachTypeOfNpy(String type, String hex, long first, long second) throws IOException {
        assertEquals(
                HostTensor.of(Shape.of(2), first, second),
                file(npy(type, "False", "(2,)", hex)).quantised(QUARTERS).read());
    }

    @Test
    void readsFortranOrderAndScalars() throws IOException {
        assertEquals(
                HostTensor.of(Shape.of(2, 3), 1, 2, 3, 4, 5, 6),
                file(npy("|i1", "True", "(2, 3)", "010402050306")).read());
        assertEquals(
                HostTensor.of(Shape.of(), 7),
                file(npy("|i1", "False", "()", "07")).read());
    }

    @Test
    void readsSafetensorsByName() throws IOException {
        TensorFile file = file(safetensors(HEADER, DATA));
        assertEquals(List.of("a", "b"), file.names());
        assertEquals(
                HostTensor.of(Shape.of(2), 6, -10), file.quantised(QUARTERS).read("a"));
        assertEquals(HostTensor.of(Shape.of(1, 3), -128, 0, 127), file.read("b"));
    }

    @Test
    void namesWhatIsWrong() throws IOException {
        TensorFile file = file(safetensors(HEADER, DATA));
        assertRefused("state a quantisation", () -> file.read("a"));
        assertRefused(
                "-2.5 does not fit in 4 bits",
                () -> file.quantised(new Quantisation(2, 4)).read("a"));
        assertRefused("no tensor 'c'", () -> file.read("c"));
        assertRefused("2 tensors; name one", file::read);
        assertRefused(
                "cut short", () -> file(safetensors(HEADER, DATA.substring(2))).read("b"));
        assertRefused(
                "'F8_E4M3' is none of",
                () -> file(safetensors(HEADER.replace("I8", "F8_E4M3"), DATA)).read("b"));
        assertRefused(
                "takes 4 bytes, and has 3",
                () -> file(npy("<i2", "False", "(2,)", "010203")).read());
        assertRefused(
                "integers or floats", () -> file(npy("|O", "False", "(2,)", "")).read());
        assertRefused(
                "64 signed bits",
                () -> file(npy("<u8", "False", "(1,)", "ff".repeat(8))).read());
        assertRefused(
                "unpack a .npz", () -> file("PK\3\4 and so on".getBytes(UTF_8)).read());
    }

    static byte[] npy(String type, String isFortran, String shape, String hex) {
        String header = "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }".formatted(type, isFortran, shape);
        return SectionWriter.join(
                "\u0093NUMPY\1\0v\0%-117s\n".formatted(header).getBytes(StandardCharsets.ISO_8859_1),
                HexFormat.of().parseHex(hex));
    }

    static byte[] safetensors(String header, String hex) {
        return SectionWriter.join(
                new byte[] {(byte) header.length(), 0, 0, 0, 0, 0, 0, 0},
                header.getBytes(UTF_8),
                HexFormat.of().parseHex(hex));
    }

    private TensorFile file(byte[] content) throws IOException {
        return TensorFile.of(InputFile.named(Files.write(Files.createTempFile(folder, "weights", ""), content)
                .toString()));
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains("weights") && message.contains(cause), message);
    }
}
