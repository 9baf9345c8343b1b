package io.fieldforge.formats;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;

/** Prints vectors a piece at a time, as packed bytes or as lines of fixed-width hex. */
public final class VectorWriter {
    private static final int PIECE = 1 << 15;

    private VectorWriter() {}

    /**
     * Writes the elements of a vector.
     *
     * @throws IOException if the stream fails
     */
    public static void elements(FieldVector vector, boolean binary, OutputStream out) throws IOException {
        for (long from = 0; from < vector.length(); from += PIECE) {
            elements(
                    vector.field(),
                    MemorySegment.ofArray(piece(vector, from).toBytes(Encoding.BIG_ENDIAN)),
                    binary,
                    out);
        }
    }

    /**
     * Writes elements that are on the host.
     *
     * @throws IOException if the stream fails
     */
    public static void elements(Field field, MemorySegment bigEndian, boolean binary, OutputStream out)
            throws IOException {
        int each = field.byteLength(Encoding.BIG_ENDIAN);
        long step = (long) PIECE * each;
        for (long from = 0; from < bigEndian.byteSize(); from += step) {
            byte[] bytes = bigEndian
                    .asSlice(from, Math.min(step, bigEndian.byteSize() - from))
                    .toArray(JAVA_BYTE);
            out.write(binary ? bytes : lines(bytes, each, field.degree(), false));
        }
    }

    /**
     * Writes the points of a vector in that encoding.
     *
     * @throws IOException if the stream fails
     */
    public static void points(PointVector vector, Encoding encoding, boolean binary, OutputStream out)
            throws IOException {
        Curve curve = vector.curve();
        int words = encoding.isCompressed() ? 1 : 2 * curve.baseField().degree();
        for (long from = 0; from < vector.length(); from += PIECE) {
            byte[] bytes = piece(vector, from).toBytes(encoding);
            out.write(binary ? bytes : lines(bytes, curve.byteLength(encoding), words, !encoding.isCompressed()));
        }
    }

    private static <V extends DeviceVector<V>> V piece(V vector, long from) {
        return vector.slice(from, Math.min(vector.length(), from + PIECE));
    }

    private static byte[] lines(byte[] items, int itemBytes, int words, boolean zerosAreInfinity) {
        StringBuilder text = new StringBuilder();
        byte[] zeros = new byte[itemBytes];
        int wordBytes = itemBytes / words;
        for (int item = 0; item < items.length; item += itemBytes) {
            if (zerosAreInfinity && Arrays.equals(items, item, item + itemBytes, zeros, 0, itemBytes)) {
                text.append("infinity");
            } else {
                for (int at = item; at < item + itemBytes; at += wordBytes) {
                    HexFormat.of().formatHex(text.append(at == item ? "0x" : " 0x"), items, at, at + wordBytes);
                }
            }
            text.append('\n');
        }
        return text.toString().getBytes(UTF_8);
    }
}
