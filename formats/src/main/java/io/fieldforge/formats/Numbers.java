package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import java.math.BigInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Integers as text: decimal, or hex after 0x, with a sign or none. */
public final class Numbers {
    /** A 1,024-bit number has 309 digits, and a compressed point over its extension 514. */
    static final int MAX_LENGTH = 600;

    private static final int SHOWN_LENGTH = 40;
    private static final Pattern INTEGER = Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|(\\d+))");
    private static final Pattern ROUNDED = Pattern.compile("[-+]?[\\d.]*\\d([eE][-+]?\\d+)?");

    private Numbers() {}

    /** Returns the integer that a word stands for. */
    public static BigInteger parse(String word) {
        return parse(word, () -> quoted(word));
    }

    /** For a secret, which a refusal must call by another name than its own text. */
    static BigInteger parse(String word, Supplier<String> name) {
        if (word.length() > MAX_LENGTH) {
            throw tooLong();
        }
        if (hasOnlyDigits(word, 0)) {
            return new BigInteger(word);
        }
        Matcher parts = INTEGER.matcher(word);
        if (!parts.matches()) {
            throw new InvalidInputException(name.get() + " is not an integer: " + advice(word));
        }
        String hex = parts.group(2);
        return hex == null ? new BigInteger(word) : new BigInteger(parts.group(1) + hex, 16);
    }

    /** Whether a word has characters from a place on, and all are decimal digits. A pattern would take five times as long. */
    static boolean hasOnlyDigits(String word, int from) {
        int place = from;
        while (place < word.length() && isDigit(word.charAt(place))) {
            place++;
        }
        return place > from && place == word.length();
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static InvalidInputException tooLong() {
        return new InvalidInputException("a value is longer than the limit of " + MAX_LENGTH + " characters");
    }

    /** Short, and with nothing that a terminal would act on. */
    static String quoted(String word) {
        String shown = word.length() > SHOWN_LENGTH ? word.substring(0, SHOWN_LENGTH) + "..." : word;
        return "'" + shown.replaceAll("\\p{C}", "?") + "'";
    }

    private static String advice(String word) {
        if (ROUNDED.matcher(word).matches()) {
            return "a fraction or an exponent may have lost digits, so write every digit";
        }
        if (word.matches(".*\\p{Cntrl}.*")) {
            return "save the file as UTF-8, or use --format binary for packed bytes";
        }
        return word.matches("\\p{XDigit}+")
                ? "hex needs 0x in front"
                : "use decimal or 0x hex, and put # before a header or a comment";
    }
}
