package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import java.math.BigInteger;
import java.util.List;

/** Prints one term of a polynomial briefly. */
final class TermText {
    private static final int MAX_DECIMAL_BITS = 40;
    private static final int HEX_DIGITS_AT_EACH_END = 4;

    private TermText() {}

    static String of(FieldElement coefficient, long power) {
        List<String> parts =
                coefficient.coefficients().stream().map(TermText::brief).toList();
        String factor = parts.size() == 1 ? parts.getFirst() : "(" + String.join(", ", parts) + ")";
        if (power == 0) {
            return factor;
        }
        String variable = power == 1 ? "X" : "X^" + power;
        return switch (factor) {
            case "1" -> variable;
            case "-1" -> "-" + variable;
            default -> factor + "*" + variable;
        };
    }

    private static String brief(FieldElement value) {
        BigInteger positive = value.toBigInteger();
        BigInteger magnitude = positive.min(value.neg().toBigInteger());
        if (magnitude.bitLength() <= MAX_DECIMAL_BITS) {
            return (magnitude.equals(positive) ? "" : "-") + magnitude;
        }
        String hex = positive.toString(16);
        return "0x" + hex.substring(0, HEX_DIGITS_AT_EACH_END) + ".."
                + hex.substring(hex.length() - HEX_DIGITS_AT_EACH_END);
    }
}
