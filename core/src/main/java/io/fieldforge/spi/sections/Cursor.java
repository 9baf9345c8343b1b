package io.fieldforge.spi.sections;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** Reads little-endian values, and refuses to read past the end. */
public final class Cursor {
    public static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private static final int MAX_MODULUS_BYTES = PrimeField.MAX_BITS / Byte.SIZE;

    private final String name;
    private MemorySegment rest;

    public Cursor(MemorySegment bytes, String name) {
        this.rest = bytes;
        this.name = name;
    }

    public boolean has(long length) {
        return length >= 0 && length <= rest.byteSize();
    }

    public MemorySegment take(long length) {
        if (!has(length)) {
            throw new InvalidInputException("%s is truncated or damaged: it should hold %s more bytes, and holds %s"
                    .formatted(name, Long.toUnsignedString(length), rest.byteSize()));
        }
        MemorySegment taken = rest.asSlice(0, length);
        rest = rest.asSlice(length);
        return taken;
    }

    /** All that is left, which must be exactly that many items. */
    public MemorySegment items(long count, int each) {
        MemorySegment taken = take(count * each);
        if (rest.byteSize() > 0) {
            throw new InvalidInputException("%s is damaged: it holds %s bytes more than its %s items take"
                    .formatted(name, rest.byteSize(), count));
        }
        return taken;
    }

    public byte[] bytes(int length) {
        return take(length).toArray(JAVA_BYTE);
    }

    public int count() {
        int count = take(Integer.BYTES).get(INT, 0);
        if (count < 0) {
            throw new InvalidInputException(
                    name + " is damaged: it claims a count of " + Integer.toUnsignedString(count));
        }
        return count;
    }

    public long size() {
        long size = take(Long.BYTES).get(JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), 0);
        if (size < 0) {
            throw new InvalidInputException(name + " is damaged: it claims a size of " + Long.toUnsignedString(size));
        }
        return size;
    }

    /** Its length, and then its bytes. */
    public BigInteger modulus() {
        int length = count();
        if (length > MAX_MODULUS_BYTES) {
            throw new InvalidInputException(name + " is damaged: it claims a modulus of " + length + " bytes");
        }
        return integer(length);
    }

    public BigInteger integer(int length) {
        byte[] bytes = bytes(length);
        BigInteger value = BigInteger.ZERO;
        for (int i = length - 1; i >= 0; i--) {
            value = value.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(Byte.toUnsignedInt(bytes[i])));
        }
        return value;
    }

    public Point point(Curve curve) {
        return curve.fromBytes(bytes(curve.byteLength(Encoding.MONTGOMERY)), Encoding.MONTGOMERY);
    }

    public FieldElement element(Field field) {
        return field.fromBytes(bytes(field.byteLength(Encoding.MONTGOMERY)), Encoding.MONTGOMERY);
    }

    public MemorySegment rest() {
        return take(rest.byteSize());
    }
}
