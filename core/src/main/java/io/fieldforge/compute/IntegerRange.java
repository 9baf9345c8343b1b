package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import java.util.function.LongBinaryOperator;

/** The integers from {@code min} to {@code max}, both included. Its arithmetic bounds that of any members, and never wraps around. */
public record IntegerRange(long min, long max) {
    /**
     * Checks the ends.
     *
     * @throws InvalidInputException if the range would be empty
     */
    public IntegerRange {
        if (min > max) {
            throw new InvalidInputException("the range from " + min + " to " + max + " is empty");
        }
    }

    /** Returns the range of one integer. */
    public static IntegerRange of(long value) {
        return new IntegerRange(value, value);
    }

    /**
     * Returns the integers of so many bits in two's complement.
     *
     * @throws InvalidInputException unless there are 1 to 64 bits
     */
    public static IntegerRange signed(int bits) {
        if (bits < 1 || bits > Long.SIZE) {
            throw new InvalidInputException("an integer has 1 to 64 bits, not " + bits);
        }
        return new IntegerRange(-1L << (bits - 1), ~(-1L << (bits - 1)));
    }

    /**
     * Returns the range of a sum.
     *
     * @throws ArithmeticException if that could overflow 64 bits
     */
    public IntegerRange add(IntegerRange other) {
        return atCorners(other, "a sum", Math::addExact);
    }

    /**
     * Returns the range of a difference.
     *
     * @throws ArithmeticException if that could overflow 64 bits
     */
    public IntegerRange sub(IntegerRange other) {
        return atCorners(other, "a difference", Math::subtractExact);
    }

    /**
     * Returns the range of a product.
     *
     * @throws ArithmeticException if that could overflow 64 bits
     */
    public IntegerRange mul(IntegerRange other) {
        return atCorners(other, "a product", Math::multiplyExact);
    }

    /**
     * Returns the range of a sum of so many members.
     *
     * @throws ArithmeticException if that could overflow 64 bits
     */
    public IntegerRange sumOf(long terms) {
        return atCorners(of(terms), "a sum", Math::multiplyExact);
    }

    /**
     * Returns the range of a quotient that is rounded down.
     *
     * @throws ArithmeticException unless every divisor is positive
     */
    public IntegerRange floorDiv(IntegerRange divisors) {
        return atCorners(divisors.asDivisors(), "a quotient", Math::floorDiv);
    }

    /**
     * Returns the range of the remainders of division by a member.
     *
     * @throws ArithmeticException unless every member is positive
     */
    public IntegerRange remainders() {
        return new IntegerRange(0, asDivisors().max - 1);
    }

    /** Returns whether every member of the other range is in this one. */
    public boolean contains(IntegerRange other) {
        return min <= other.min && other.max <= max;
    }

    @Override
    public String toString() {
        return min + " to " + max;
    }

    private IntegerRange asDivisors() {
        if (min < 1) {
            throw new ArithmeticException("a divisor must be positive, and " + min + " is not");
        }
        return this;
    }

    private IntegerRange atCorners(IntegerRange other, String result, LongBinaryOperator operation) {
        try {
            long a = operation.applyAsLong(min, other.min);
            long b = operation.applyAsLong(min, other.max);
            long c = operation.applyAsLong(max, other.min);
            long d = operation.applyAsLong(max, other.max);
            return new IntegerRange(Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
        } catch (ArithmeticException _) {
            throw new ArithmeticException("%s could overflow 64 bits: its operands range from %s, and from %s"
                    .formatted(result, this, other));
        }
    }
}
