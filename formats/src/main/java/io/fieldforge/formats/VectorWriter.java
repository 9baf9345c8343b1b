package io.fieldforge.formats;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.spi.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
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
            new Form(binary, each, field.degree(), false).write(bytes, out);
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
            new Form(binary, curve.byteLength(encoding), words, !encoding.isCompressed()).write(bytes, out);
        }
    }

    private static <V extends DeviceVector<V>> V piece(V vector, long from) {
        return vector.slice(from, Math.min(vector.length(), from + PIECE));
    }

    /** Items of so many bytes, as they are, or each as a line of so many words. */
    private record Form(boolean binary, int itemBytes, int words, boolean zerosAreInfinity) {
        private static final int ITEMS_PER_PART = 1 << 11;
        private static final byte[] INFINITY = "infinity\n".getBytes(US_ASCII);

        void write(byte[] items, OutputStream out) throws IOException {
            if (binary) {
                out.write(items);
                return;
            }
            int step = ITEMS_PER_PART * itemBytes;
            for (byte[] text : Workers.map(
                    Math.ceilDiv(items.length, step),
                    1,
                    part -> lines(items, part * step, Math.min(items.length, (part + 1) * step)))) {
                out.write(text);
            }
        }

        private byte[] lines(byte[] items, int from, int to) {
            byte[] digits = HexFormat.of().formatHex(items, from, to).getBytes(US_ASCII);
            ByteBuffer text = ByteBuffer.allocate(digits.length + (to - from) / itemBytes * words * "0x ".length());
            byte[] zeros = new byte[itemBytes];
            int wordBytes = itemBytes / words;
            for (int item = from; item < to; item += itemBytes) {
                int end = item + itemBytes;
                if (zerosAreInfinity && Arrays.equals(items, item, end, zeros, 0, itemBytes)) {
                    text.put(INFINITY);
                    continue;
                }
                for (int at = item; at < end; at += wordBytes) {
                    text.put((byte) '0').put((byte) 'x').put(digits, 2 * (at - from), 2 * wordBytes);
                    text.put((byte) (at + wordBytes < end ? ' ' : '\n'));
                }
            }
            return Arrays.copyOf(text.array(), text.position());
        }
    }
}
