package io.fieldforge.formats;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Supplier;

/** Turns words of text into elements of a prime field, in {@link Encoding#BIG_ENDIAN}. The usual ones never become host values, which is most of the cost. */
final class WordEncoder {
    /** Any decimal of so many digits fits in a long. */
    private static final int LONG_DIGITS = 18;

    private final PrimeField field;
    private final int size;
    private final long smallLimit;
    private final byte[] greatest;

    WordEncoder(PrimeField field) {
        this.field = field;
        size = field.byteLength(Encoding.BIG_ENDIAN);
        smallLimit = field.modulus().min(BigInteger.valueOf(Long.MAX_VALUE)).longValueExact();
        greatest = field.element(-1).toBytes(Encoding.BIG_ENDIAN);
    }

    int size() {
        return size;
    }

    /** Writes one element over zeros. The name stands for the word in a refusal. */
    void write(String word, Supplier<String> name, byte[] target, int at) {
        long small = word.length() <= LONG_DIGITS && Numbers.hasOnly(word, 0, Numbers::isDigit)
                ? Long.parseLong(word)
                : smallLimit;
        if (small < smallLimit) {
            for (int place = at + size - 1; small != 0; small >>>= Byte.SIZE) {
                target[place--] = (byte) small;
            }
            return;
        }
        boolean isFullHex = word.length() == 2 + 2 * size
                && word.startsWith("0x")
                && Numbers.hasOnly(word, 2, HexFormat::isHexDigit);
        byte[] bytes = isFullHex ? HexFormat.of().parseHex(word, 2, word.length()) : greatest;
        if (!isFullHex || Arrays.compareUnsigned(bytes, greatest) > 0) {
            bytes = field.element(Numbers.parse(word, name)).toBytes(Encoding.BIG_ENDIAN);
        }
        System.arraycopy(bytes, 0, target, at, size);
    }
}
