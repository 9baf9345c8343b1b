package io.fieldforge.internal.values;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Converts elements in two steps, so that a device can take the second: between encoded bytes and packed
 * little-endian words, and between those and Montgomery form.
 */
public final class ElementCodec {
    private static final int EVM_WORD_BYTES = 32;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Field field;
    private final FieldArithmetic arithmetic;
    private final PrimeArithmetic prime;
    private final IntegerForm form;
    private final boolean highFirst;
    private final int integerBytes;

    public ElementCodec(Field field, Encoding encoding) {
        this.field = field;
        arithmetic = HostField.of(field).arithmetic();
        prime = arithmetic.prime();
        form = IntegerForm.of(encoding);
        highFirst = field.degree() > 1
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
        return form == IntegerForm.BIG_ENDIAN;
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

    /** Some packed elements from index {@code first} on, as rows in Montgomery form. It throws if one is past the modulus. */
    public Rows read(byte[] words, int first, int count) {
        int coefficients = count * field.degree();
        Rows integers = prime.rows(coefficients);
        prime.load(MemorySegment.ofArray(words), (long) first * field.degree(), coefficients, integers);
        for (int i = 0; i < coefficients; i++) {
            if (!prime.isReduced(integers, i)) {
                throw new InvalidInputException(pastModulus(field));
            }
        }
        if (form != IntegerForm.MONTGOMERY) {
            prime.fromIntegers(coefficients, integers, integers);
        }
        return new Rows(integers.words(), 0, arithmetic.words());
    }

    /** As {@link #read}, for what a device computed: there, a value past the modulus is the device's fault. */
    public Rows readResult(byte[] words, int first, int count) {
        try {
            return read(words, first, count);
        } catch (InvalidInputException e) {
            throw new DeviceException("the device returned a value that is not in " + field, e);
        }
    }

    /** Packs the words of one or more elements, from index {@code first} on. */
    public void write(byte[] words, int first, long[] elements) {
        int coefficients = elements.length / prime.words();
        Rows integers = new Rows(elements, 0, prime.words());
        if (form != IntegerForm.MONTGOMERY) {
            integers = prime.rows(coefficients);
            prime.toIntegers(coefficients, integers, new Rows(elements, 0, prime.words()));
        }
        prime.store(MemorySegment.ofArray(words), (long) first * field.degree(), coefficients, integers);
    }

    /** The packed words of host elements. It throws if one is in another field. */
    public byte[] packAll(List<FieldElement> elements) {
        HostField host = HostField.of(field);
        byte[] words = new byte[Math.multiplyExact(elements.size(), packedLength())];
        int index = 0;
        for (FieldElement element : elements) {
            write(words, index++, host.words(element));
        }
        return words;
    }

    public long[] decode(byte[] bytes) {
        if (bytes.length != length()) {
            throw new InvalidInputException(
                    "an element of " + field + " has " + length() + " bytes, not " + bytes.length);
        }
        byte[] words = new byte[packedLength()];
        pack(bytes, 0, words, 0);
        return read(words, 0, 1).words();
    }

    public byte[] encode(long[] element) {
        byte[] words = new byte[packedLength()];
        byte[] bytes = new byte[length()];
        write(words, 0, element);
        unpack(words, 0, bytes, 0);
        return bytes;
    }

    public static String pastModulus(Field field) {
        return "the value is past the modulus of " + field.primeField();
    }

    /** Reverses the order of {@code count} bytes in place. */
    private static void reverse(byte[] bytes, int offset, int count) {
        int low = offset;
        int high = offset + count;
        for (; high - low >= 2 * Long.BYTES; low += Long.BYTES, high -= Long.BYTES) {
            long first = (long) WORD.get(bytes, low);
            WORD.set(bytes, low, Long.reverseBytes((long) WORD.get(bytes, high - Long.BYTES)));
            WORD.set(bytes, high - Long.BYTES, Long.reverseBytes(first));
        }
        for (high--; low < high; low++, high--) {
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
        return (highFirst ? field.degree() - 1 - coefficient : coefficient) * integerBytes;
    }

    private void copyInteger(byte[] from, int fromOffset, byte[] to, int toOffset) {
        int count = Math.min(integerBytes, prime.bytes());
        System.arraycopy(from, fromOffset, to, toOffset, count);
        if (isBigEndian()) {
            reverse(to, toOffset, count);
        }
    }
}
