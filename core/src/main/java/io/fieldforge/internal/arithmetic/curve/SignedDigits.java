package io.fieldforge.internal.arithmetic.curve;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Writes an integer with few digits that are not zero, for groups in which a negative costs nothing. */
public final class SignedDigits {
    private SignedDigits() {}

    /** The digits of a positive integer after its leading 1, highest first: its non-adjacent form, or its bits if that saves nothing. */
    public static int[] afterTheFirst(BigInteger k) {
        BigInteger thrice = k.multiply(BigInteger.valueOf(3));
        boolean isSparser = thrice.xor(k).bitCount() < k.bitCount();
        int[] digits = new int[isSparser ? thrice.bitLength() - 2 : k.bitLength() - 1];
        // Digit i of the non-adjacent form is bit i + 1 of 3k less that of k.
        Arrays.setAll(
                digits,
                i -> isSparser
                        ? bit(thrice, digits.length - i) - bit(k, digits.length - i)
                        : bit(k, digits.length - 1 - i));
        return digits;
    }

    /** k times an element of a group, for any integer k but zero. */
    public static <T> T multiple(
            BigInteger k, T element, UnaryOperator<T> negative, UnaryOperator<T> twice, BinaryOperator<T> sum) {
        T multiple = element;
        for (int digit : afterTheFirst(k.abs())) {
            multiple = twice.apply(multiple);
            if (digit != 0) {
                multiple = sum.apply(multiple, digit > 0 ? element : negative.apply(element));
            }
        }
        return k.signum() < 0 ? negative.apply(multiple) : multiple;
    }

    private static int bit(BigInteger k, int position) {
        return k.testBit(position) ? 1 : 0;
    }
}
