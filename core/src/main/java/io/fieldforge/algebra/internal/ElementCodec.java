package io.fieldforge.algebra.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.PrimeArithmetic;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Converts elements in two steps, so that a device can take the second: between encoded bytes and packed
 * little-endian words, and between those words and limbs.
 */
public final class ElementCodec {
    private static final ValueLayout.OfLong LITTLE = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong BIG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private final Field field;
    private final FieldArithmetic arithmetic;
    private final PrimeArithmetic prime;
    private final boolean bigEndian;
    private final boolean montgomery;
    private final boolean highFirst;
    private final int integerBytes;

    public ElementCodec(Field field, Encoding encoding) {
        this.field = field;
        arithmetic = Representation.host().arithmetic(field);
        prime = arithmetic.prime();
        bigEndian = encoding.order().equals(ByteOrder.BIG_ENDIAN);
        montgomery = encoding == Encoding.MONTGOMERY;
        highFirst = field.degree() == 2
                && switch (encoding) {
                    case EVM, ZCASH, ZCASH_UNCOMPRESSED, GNARK -> true;
                    default -> false;
                };
        integerBytes =
                montgomery ? prime.bytes() : Math.ceilDiv(field.primeField().bits(), 8);
    }

    public int length() {
        return integerBytes * field.degree();
    }

    public int packedLength() {
        return arithmetic.bytes();
    }

    public boolean isBigEndian() {
        return bigEndian;
    }

    public boolean isMontgomery() {
        return montgomery;
    }

    /** Whether the encoded bytes are the packed words already, but for the byte order of each integer. */
    public boolean isPacked() {
        return !highFirst && integerBytes == prime.bytes();
    }

    /** Copies the element at byte {@code offset} to element {@code index} of {@code words}. */
    public void pack(MemorySegment bytes, long offset, MemorySegment words, long index) {
        for (int i = 0; i < field.degree(); i++) {
            long target = index * packedLength() + (long) i * prime.bytes();
            copyInteger(bytes, offset + position(i), words, target);
            for (int padding = integerBytes; padding < prime.bytes(); padding++) {
                words.set(JAVA_BYTE, target + padding, (byte) 0);
            }
        }
    }

    public void unpack(MemorySegment words, long index, MemorySegment bytes, long offset) {
        for (int i = 0; i < field.degree(); i++) {
            copyInteger(words, index * packedLength() + (long) i * prime.bytes(), bytes, offset + position(i));
        }
    }

    /** The limbs of packed element {@code index}; throws if it is past the modulus. */
    public long[] read(MemorySegment words, long index) {
        int limbs = prime.radix().limbs();
        long[] element = arithmetic.element();
        long[] coefficient = prime.element();
        for (int i = 0; i < field.degree(); i++) {
            if (!prime.loadChecked(coefficient, words, index * field.degree() + i)) {
                throw new InvalidInputException(pastModulus(field));
            }
            prime.fromEncoded(coefficient, montgomery);
            System.arraycopy(coefficient, 0, element, i * limbs, limbs);
        }
        return element;
    }

    /** As {@link #read}, for what a device computed: there, a value past the modulus is the device's fault. */
    public long[] readResult(MemorySegment words, long index) {
        try {
            return read(words, index);
        } catch (InvalidInputException e) {
            throw new DeviceException("the device returned a value that is not in " + field, e);
        }
    }

    public void write(MemorySegment words, long index, long[] element) {
        int limbs = prime.radix().limbs();
        for (int i = 0; i < field.degree(); i++) {
            long[] coefficient = Arrays.copyOfRange(element, i * limbs, (i + 1) * limbs);
            prime.toEncoded(coefficient, montgomery);
            prime.store(words, index * field.degree() + i, coefficient);
        }
    }

    public long[] decode(MemorySegment bytes) {
        if (bytes.byteSize() != length()) {
            throw new InvalidInputException(
                    "an element of " + field + " has " + length() + " bytes, not " + bytes.byteSize());
        }
        MemorySegment words = MemorySegment.ofArray(new byte[packedLength()]);
        pack(bytes, 0, words, 0);
        return read(words, 0);
    }

    public byte[] encode(long[] element) {
        MemorySegment words = MemorySegment.ofArray(new byte[packedLength()]);
        byte[] bytes = new byte[length()];
        write(words, 0, element);
        unpack(words, 0, MemorySegment.ofArray(bytes), 0);
        return bytes;
    }

    public static String pastModulus(Field field) {
        return "the value is past the modulus of " + field.primeField();
    }

    private long position(int coefficient) {
        return (long) (highFirst ? 1 - coefficient : coefficient) * integerBytes;
    }

    private void copyInteger(MemorySegment from, long fromOffset, MemorySegment to, long toOffset) {
        if (!bigEndian) {
            MemorySegment.copy(from, fromOffset, to, toOffset, integerBytes);
            return;
        }
        long end = fromOffset + integerBytes;
        int done = 0;
        for (; done + 8 <= integerBytes; done += 8) {
            to.set(LITTLE, toOffset + done, from.get(BIG, end - done - 8));
        }
        for (; done < integerBytes; done++) {
            to.set(JAVA_BYTE, toOffset + done, from.get(JAVA_BYTE, end - done - 1));
        }
    }
}
