package io.fieldforge.algebra.internal;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.PrimeArithmetic;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Converts elements in two steps, so that a device can take the second: between encoded bytes and packed
 * little-endian words, and between those words and limbs.
 */
public final class ElementCodec {
    private static final int EVM_WORD_BYTES = 32;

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
        int fewest = Math.ceilDiv(field.primeField().bits(), Byte.SIZE);
        integerBytes = switch (encoding) {
            case MONTGOMERY -> prime.bytes();
            case EIP_2537 -> Math.ceilDiv(fewest, EVM_WORD_BYTES) * EVM_WORD_BYTES;
            default -> fewest;
        };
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

    /** Whether the encoded bytes are the packed words already, but for the byte order of each integer. */
    public boolean isPacked() {
        return !highFirst && integerBytes == prime.bytes();
    }

    /** Copies the element at byte {@code offset} to element {@code index} of {@code words}, which must be zeros there. */
    public void pack(byte[] bytes, int offset, byte[] words, int index) {
        int padding = Math.max(0, integerBytes - prime.bytes());
        for (int i = 0; i < field.degree(); i++) {
            int source = offset + position(i);
            int target = index * packedLength() + i * prime.bytes();
            copyInteger(bytes, source + padding, words, target);
            if (!isZero(bytes, source, padding)) {
                // This is past every modulus, so the range check refuses it.
                Arrays.fill(words, target, target + prime.bytes(), (byte) -1);
            }
        }
    }

    /** Copies element {@code index} of {@code words} to byte {@code offset}, where there must be zeros. */
    public void unpack(byte[] words, int index, byte[] bytes, int offset) {
        int padding = Math.max(0, integerBytes - prime.bytes());
        for (int i = 0; i < field.degree(); i++) {
            copyInteger(words, index * packedLength() + i * prime.bytes(), bytes, offset + position(i) + padding);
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

    public long[] decode(byte[] bytes) {
        if (bytes.length != length()) {
            throw new InvalidInputException(
                    "an element of " + field + " has " + length() + " bytes, not " + bytes.length);
        }
        byte[] words = new byte[packedLength()];
        pack(bytes, 0, words, 0);
        return read(MemorySegment.ofArray(words), 0);
    }

    public byte[] encode(long[] element) {
        byte[] words = new byte[packedLength()];
        byte[] bytes = new byte[length()];
        write(MemorySegment.ofArray(words), 0, element);
        unpack(words, 0, bytes, 0);
        return bytes;
    }

    public static String pastModulus(Field field) {
        return "the value is past the modulus of " + field.primeField();
    }

    /** Reverses the order of {@code count} bytes in place. */
    public static void reverse(byte[] bytes, int offset, int count) {
        for (int low = offset, high = offset + count - 1; low < high; low++, high--) {
            byte first = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = first;
        }
    }

    static boolean isZero(byte[] bytes, int offset, int count) {
        for (int i = offset; i < offset + count; i++) {
            if (bytes[i] != 0) {
                return false;
            }
        }
        return true;
    }

    private int position(int coefficient) {
        return (highFirst ? 1 - coefficient : coefficient) * integerBytes;
    }

    private void copyInteger(byte[] from, int fromOffset, byte[] to, int toOffset) {
        int count = Math.min(integerBytes, prime.bytes());
        System.arraycopy(from, fromOffset, to, toOffset, count);
        if (bigEndian) {
            reverse(to, toOffset, count);
        }
    }
}
