package io.fieldforge.witness.graph;

/**
 * Arithmetic on elements that are within 2^62 of zero, as most of a circuit's are. Each has one such form, since every prime of circom's
 * is above 2^63. An operation gives {@link #WIDE} where it cannot give a small result.
 */
public final class Small {
    /** The first number that is not small. */
    public static final long WIDE = 1L << 62;

    private Small() {}

    public static boolean fits(long value) {
        return value + WIDE >= 0;
    }

    public static long add(long a, long b) {
        return ((a + WIDE) | (b + WIDE) | (a + b + WIDE)) >= 0 ? a + b : WIDE;
    }

    public static long subtract(long a, long b) {
        return ((a + WIDE) | (b + WIDE) | (a - b + WIDE)) >= 0 ? a - b : WIDE;
    }

    public static long multiply(long a, long b) {
        long product = a * b;
        return ((a + WIDE) | (b + WIDE) | (product + WIDE)) >= 0 && Math.multiplyHigh(a, b) == product >> 63
                ? product
                : WIDE;
    }

    public static long apply(Op op, long a, long b) {
        if (a == WIDE || b == WIDE) {
            return WIDE;
        }
        return switch (op) {
            case ADD -> add(a, b);
            case SUBTRACT -> subtract(a, b);
            case MULTIPLY -> multiply(a, b);
            case EQUAL -> a == b ? 1 : 0;
            case LESS -> a < b ? 1 : 0;
            case TO_INT -> (int) a;
            // The bits of a negative value are those of p less its size.
            default -> a < 0 || b < 0 ? WIDE : onBits(op, a, b);
        };
    }

    private static long onBits(Op op, long a, long b) {
        return switch (op) {
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case BIT -> a >> Math.min(b, 63) & 1;
            case SHIFT_RIGHT -> a >> Math.min(b, 63);
            case SHIFT_LEFT -> b < 62 ? multiply(a, 1L << b) : WIDE;
            case QUOTIENT -> b == 0 ? 0 : a / b;
            case REMAINDER -> b == 0 ? 0 : a % b;
            default -> WIDE;
        };
    }
}
