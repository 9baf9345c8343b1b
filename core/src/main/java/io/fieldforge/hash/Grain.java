package io.fieldforge.hash;

import io.fieldforge.algebra.PrimeField;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The shift register that gives the constants of Poseidon and Poseidon2, from appendix E of Grassi et al. (2019). */
final class Grain {
    private static final int LENGTH = 80;
    private static final int[] TAPS = {0, 13, 23, 38, 51, 62};

    private final boolean[] bits = new boolean[LENGTH];
    private final PrimeField field;

    /** Where the oldest bit is, and where the next goes. */
    private int oldest;

    /** For a prime field and a power as the S-box. */
    Grain(PrimeField field, int width, int fullRounds, int partialRounds) {
        this.field = field;
        append(1, 2);
        append(0, 4);
        append(field.bits(), 12);
        append(width, 12);
        append(fullRounds, 10);
        append(partialRounds, 10);
        append(-1, 30);
        IntStream.range(0, 2 * LENGTH).forEach(_ -> step());
    }

    /** The next integers that are under the modulus. */
    List<BigInteger> elements(int count) {
        List<BigInteger> elements = new ArrayList<>();
        while (elements.size() < count) {
            BigInteger candidate = integer();
            if (candidate.compareTo(field.modulus()) < 0) {
                elements.add(candidate);
            }
        }
        return elements;
    }

    /** An integer of as many bits as the modulus. Of each two bits, the first says whether the second counts. */
    BigInteger integer() {
        StringBuilder digits = new StringBuilder();
        while (digits.length() < field.bits()) {
            boolean counts = step();
            boolean bit = step();
            if (counts) {
                digits.append(bit ? '1' : '0');
            }
        }
        return new BigInteger(digits.toString(), 2);
    }

    private boolean step() {
        boolean next = false;
        for (int tap : TAPS) {
            next ^= bits[(oldest + tap) % LENGTH];
        }
        append(next ? 1 : 0, 1);
        return next;
    }

    private void append(int value, int length) {
        for (int bit = length - 1; bit >= 0; bit--) {
            bits[oldest] = (value >> bit & 1) != 0;
            oldest = (oldest + 1) % LENGTH;
        }
    }
}
