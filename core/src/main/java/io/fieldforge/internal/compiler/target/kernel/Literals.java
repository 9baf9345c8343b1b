package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** C initialisers for constants. */
final class Literals {
    private Literals() {}

    static String word(long bits, int wordBits) {
        return wordBits == 32 ? "0x%08xu".formatted((int) bits) : "0x%016xUL".formatted(bits);
    }

    static String array(long[] words, int wordBits) {
        return Arrays.stream(words).mapToObj(word -> word(word, wordBits)).collect(Collectors.joining(", ", "{", "}"));
    }

    /** An exponent as 32-bit words, lowest first. */
    static String exponent(BigInteger value) {
        return array(new Radix(value, 32, value.bitLength() / 32 + 1).split(value), 32);
    }

    /** An element of the prime field {@code type} that holds {@code value} as it is, for either limb width. */
    static String integer(String type, PrimeField field, BigInteger value) {
        return words(type, Radix.packed(field.modulus(), 64), value);
    }

    /** An element of the field {@code type}, in Montgomery form. */
    static String element(String type, FieldElement element) {
        PrimeField prime = element.field().primeField();
        Radix radix = Radix.packed(prime.modulus(), 64);
        List<String> coefficients = element.coefficients().stream()
                .map(coefficient -> integer(type, prime, radix.toMontgomery(coefficient.toBigInteger())))
                .toList();
        return coefficients.size() == 1 ? coefficients.getFirst() : "{" + String.join(", ", coefficients) + "}";
    }

    /** An integer as an element of the field {@code type}. Coefficients that an initialiser leaves out are zero. */
    static String constant(String type, FieldType field, BigInteger value) {
        Radix radix = Radix.packed(field.modulus(), 64);
        String lowest = words(type, radix, radix.toMontgomery(value));
        return field.degree() == 1 ? lowest : "{" + lowest + "}";
    }

    private static String words(String type, Radix radix, BigInteger value) {
        return Arrays.stream(radix.split(value))
                .mapToObj(word -> type + "_WORD(" + word(word, radix.limbBits()) + ")")
                .collect(Collectors.joining(", ", "{{", "}}"));
    }

    static int flag(boolean condition) {
        return condition ? 1 : 0;
    }
}
