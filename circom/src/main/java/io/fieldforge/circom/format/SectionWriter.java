package io.fieldforge.circom.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Streams a file that {@link Sections} reads. A section's size comes before it, so it must be known ahead. */
public final class SectionWriter {
    private static final int PIECE_BYTES = 1 << 20;

    private final OutputStream out;

    /** What the open section still has to get. */
    private long missing;

    public SectionWriter(OutputStream out, String tag, int version, int sections) throws IOException {
        this.out = out;
        out.write(tag.getBytes(UTF_8));
        out.write(ints(version, sections));
    }

    /** Writes the sections of a file. */
    public interface Content {
        void writeTo(SectionWriter file) throws IOException;
    }

    /** A file that is small enough for an array. */
    public static byte[] toBytes(String tag, int version, int sections, Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            content.writeTo(new SectionWriter(bytes, tag, version, sections));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    /** What {@link Cursor#modulus} reads. It fills whole words of 8 bytes. */
    public static byte[] modulus(PrimeField field) {
        byte[] bytes = Arrays.copyOf(
                field.element(-1).toBytes(Encoding.LITTLE_ENDIAN), Math.ceilDiv(field.bits(), Long.SIZE) * Long.BYTES);
        bytes[0]++;
        return join(ints(bytes.length), bytes);
    }

    /** Both moduli, as a key's header starts. */
    public static byte[] moduli(Pairing pairing) {
        return join(modulus(pairing.g1().baseField().primeField()), modulus(pairing.scalarField()));
    }

    public static byte[] points(List<Point> points) {
        return join(
                points.stream().map(point -> point.toBytes(Encoding.MONTGOMERY)).toArray(byte[][]::new));
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    public SectionWriter begin(int number, long bytes) throws IOException {
        if (missing != 0) {
            throw new IllegalStateException("the section before " + number + " lacks " + missing + " bytes");
        }
        out.write(ints(number, (int) bytes, (int) (bytes >>> Integer.SIZE)));
        missing = bytes;
        return this;
    }

    public void section(int number, byte[]... parts) throws IOException {
        section(number, MemorySegment.ofArray(join(parts)));
    }

    public void section(int number, MemorySegment content) throws IOException {
        begin(number, content.byteSize());
        for (long done = 0; done < content.byteSize(); done += PIECE_BYTES) {
            write(content.asSlice(done, Math.min(PIECE_BYTES, content.byteSize() - done))
                    .toArray(JAVA_BYTE));
        }
    }

    public void section(int number, PointVector points) throws IOException {
        begin(number, points.length() * points.curve().byteLength(Encoding.MONTGOMERY))
                .write(points);
    }

    public void write(byte[] bytes) throws IOException {
        missing -= bytes.length;
        out.write(bytes);
    }

    /** In Montgomery form. */
    public void write(PointVector points) throws IOException {
        for (PointVector piece : pieces(points)) {
            write(piece.toBytes(Encoding.MONTGOMERY));
        }
    }

    /** In Montgomery form. */
    public void write(FieldVector elements) throws IOException {
        for (FieldVector piece : pieces(elements)) {
            write(piece.toBytes(Encoding.MONTGOMERY));
        }
    }

    /** Views that are small enough for the heap. */
    public static <V extends DeviceVector<V>> List<V> pieces(V vector) {
        long step = 1 << 16;
        return LongStream.range(0, Math.ceilDiv(vector.length(), step))
                .mapToObj(i -> vector.slice(i * step, Math.min(vector.length(), (i + 1) * step)))
                .toList();
    }
}
