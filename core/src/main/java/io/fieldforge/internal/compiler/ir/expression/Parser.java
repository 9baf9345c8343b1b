package io.fieldforge.internal.compiler.ir.expression;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an expression from text, with a method for each rule.
 *
 * <pre>
 * sum     = product {("+" | "-") product}
 * product = signed {"*" signed}
 * signed  = {"+" | "-"} power
 * power   = rotated ["^" integer]
 * rotated = atom {"[" ["+" | "-"] integer "]"}
 * atom    = name | integer | "(" sum ")"
 * </pre>
 */
public final class Parser {
    /** The name that stands for the domain's point, unless it is bound. */
    public static final String DOMAIN_POINT = "x";

    public static final int MAX_LENGTH = 1 << 20;
    public static final int MAX_NESTING = 256;

    /** Over twice the digits of the largest modulus. Longer numbers would take quadratic time to read. */
    private static final int MAX_DIGITS = 1024;

    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+");
    private static final Pattern INTEGER = Pattern.compile("0[xX](\\p{XDigit}++)|\\d++");
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\uFEFF]*+");

    private final String text;
    private final Matcher matcher;
    private int position;
    private int nesting;

    private Parser(String text) {
        this.text = text;
        this.matcher = SPACE.matcher(text);
    }

    public static Tree parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new InvalidInputException(
                    "an expression has at most " + MAX_LENGTH + " characters, not " + text.length());
        }
        // The minus sign of typeset text can only mean a hyphen.
        Parser parser = new Parser(text.replace('−', '-'));
        Tree tree = parser.sum();
        if (parser.position < text.length()) {
            throw parser.expected("+, -, * or the end");
        }
        return tree;
    }

    private Tree sum() {
        Tree sum = product();
        while (true) {
            if (accept('+')) {
                sum = Tree.of(Node.Op.ADD, sum, product());
            } else if (accept('-')) {
                sum = Tree.of(Node.Op.SUBTRACT, sum, product());
            } else {
                return sum;
            }
        }
    }

    private Tree product() {
        Tree product = signed();
        while (accept('*')) {
            product = Tree.of(Node.Op.MULTIPLY, product, signed());
        }
        return product;
    }

    private Tree signed() {
        return signsAreNegative() ? Tree.of(Node.Op.NEGATE, power()) : power();
    }

    private Tree power() {
        Tree base = rotated();
        return accept('^')
                ? Tree.of(new Tree.Power(smallInteger("an exponent, which is an integer from 0 up")), base)
                : base;
    }

    private Tree rotated() {
        Tree tree = atom();
        while (accept('[')) {
            long sign = signsAreNegative() ? -1 : 1;
            tree = Tree.of(new Tree.Rotation(sign * smallInteger("a number of rows")), tree);
            require(']');
        }
        return tree;
    }

    private Tree atom() {
        if (accept('(')) {
            if (++nesting > MAX_NESTING) {
                throw refusal(position - 1, "brackets nest at most " + MAX_NESTING + " deep");
            }
            Tree inner = sum();
            require(')');
            nesting--;
            return inner;
        }
        return accept(NAME)
                ? Tree.of(new Tree.Name(matcher.group(), Tree.Role.EITHER))
                : Tree.of(new Tree.Whole(integer("a name, an integer or (")));
    }

    private boolean signsAreNegative() {
        boolean negative = false;
        while (true) {
            if (accept('-')) {
                negative = !negative;
            } else if (!accept('+')) {
                return negative;
            }
        }
    }

    private BigInteger integer(String wanted) {
        if (!accept(INTEGER)) {
            throw expected(wanted);
        }
        if (matcher.group().length() > MAX_DIGITS) {
            throw refusal(matcher.start(), "an integer has at most " + MAX_DIGITS + " digits");
        }
        return matcher.group(1) == null ? new BigInteger(matcher.group()) : new BigInteger(matcher.group(1), 16);
    }

    private long smallInteger(String wanted) {
        BigInteger value = integer(wanted);
        if (value.bitLength() >= Long.SIZE) {
            throw refusal(matcher.start(), "an exponent or a rotation must be under 2^63");
        }
        return value.longValue();
    }

    private void require(char sign) {
        if (!accept(sign)) {
            throw expected(String.valueOf(sign));
        }
    }

    /** Skips spaces, whether or not the sign follows them. */
    private boolean accept(char sign) {
        accept(SPACE);
        boolean found = position < text.length() && text.charAt(position) == sign;
        position += found ? 1 : 0;
        return found;
    }

    private boolean accept(Pattern token) {
        position = matcher.usePattern(SPACE).region(position, text.length()).lookingAt() ? matcher.end() : position;
        boolean found =
                matcher.usePattern(token).region(position, text.length()).lookingAt();
        position = found ? matcher.end() : position;
        return found;
    }

    private InvalidInputException expected(String wanted) {
        return refusal(
                position,
                "expected " + wanted + ", but found "
                        + (position == text.length() ? "the end" : shown(text.codePointAt(position))));
    }

    private static String shown(int character) {
        return character > ' ' && character <= '~' ? "'" + (char) character + "'" : "U+%04X".formatted(character);
    }

    private InvalidInputException refusal(int index, String reason) {
        return new InvalidInputException(
                "at position " + (text.codePointCount(0, index) + 1) + " of the expression: " + reason);
    }
}
