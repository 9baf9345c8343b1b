package io.fieldforge.formats;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Turns words of text into elements of a prime field, in {@link Encoding#BIG_ENDIAN}. Those with no sign never become host values, which
 * would be most of the cost. Thread-safe.
 */
final class WordEncoder {
    /** So many digits fit in a long, be they decimal or hex. */
    private static final int DIGITS_AT_ONCE = 15;

    private static final byte NO_DIGIT = 16;
    private static final byte[] DIGITS = new byte[256];

    static {
        for (int letter = 0; letter < DIGITS.length; letter++) {
            DIGITS[letter] = HexFormat.isHexDigit(letter) ? (byte) HexFormat.fromHexDigit(letter) : NO_DIGIT;
        }
    }

    private final PrimeField field;
    private final int size;

    /** In limbs of 64 bits, lowest first. */
    private final long[] modulus;

    WordEncoder(PrimeField field) {
        this.field = field;
        size = field.byteLength(Encoding.BIG_ENDIAN);
        modulus = IntStream.range(0, Math.ceilDiv(size, Long.BYTES))
                .mapToLong(limb -> field.modulus().shiftRight(limb * Long.SIZE).longValue())
                .toArray();
    }

    int size() {
        return size;
    }

    /** Writes an element for each word, one after another. */
    void write(List<String> words, byte[] target, int at) {
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            write(word, () -> Numbers.quoted(word), target, at + i * size);
        }
    }

    /** Writes one element. The name stands for the word in a refusal. */
    void write(String word, Supplier<String> name, byte[] target, int at) {
        long[] limbs = new long[modulus.length];
        if (word.length() <= Numbers.MAX_LENGTH && readPlain(word, limbs) && isReduced(limbs)) {
            for (int place = 0; place < size; place++) {
                target[at + size - 1 - place] = (byte) (limbs[place / Long.BYTES] >>> (place * Byte.SIZE));
            }
        } else {
            System.arraycopy(
                    field.element(Numbers.parse(word, name)).toBytes(Encoding.BIG_ENDIAN), 0, target, at, size);
        }
    }

    /** False unless the word is nothing but digits, perhaps after 0x, and its value fits. */
    private static boolean readPlain(String word, long[] limbs) {
        boolean isHex = word.startsWith("0x");
        int radix = isHex ? 16 : 10;
        int first = isHex ? 2 : 0;
        for (int from = first; from < word.length(); from += DIGITS_AT_ONCE) {
            int to = Math.min(word.length(), from + DIGITS_AT_ONCE);
            long value = 0;
            long scale = 1;
            for (int place = from; place < to; place++) {
                char letter = word.charAt(place);
                int digit = letter < DIGITS.length ? DIGITS[letter] : NO_DIGIT;
                if (digit >= radix) {
                    return false;
                }
                value = value * radix + digit;
                scale *= radix;
            }
            if (multiplyAndAdd(limbs, scale, value) != 0) {
                return false;
            }
        }
        return word.length() > first;
    }

    /** Returns the limb that is carried out. */
    private static long multiplyAndAdd(long[] limbs, long factor, long addend) {
        long carry = addend;
        for (int i = 0; i < limbs.length; i++) {
            long high = Math.unsignedMultiplyHigh(limbs[i], factor);
            limbs[i] = limbs[i] * factor + carry;
            carry = high + (Long.compareUnsigned(limbs[i], carry) >>> (Integer.SIZE - 1));
        }
        return carry;
    }

    private boolean isReduced(long[] limbs) {
        int top = limbs.length - 1;
        while (top > 0 && limbs[top] == modulus[top]) {
            top--;
        }
        return Long.compareUnsigned(limbs[top], modulus[top]) < 0;
    }
}
