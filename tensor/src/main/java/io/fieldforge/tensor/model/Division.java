package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.IntegerRange;
import java.util.ArrayList;
import java.util.List;

/** Rounded quotients. The prover commits to one, and range checks on it and on its remainder leave no choice. */
final class Division {
    private static final int MAX_SHIFT = Long.SIZE - 2;

    private Division() {}

    /** As {@link Layer#rescale(int, int)}. */
    static Layer byPowerOfTwo(Layer dividend, int shift, IntegerRange limit) {
        if (shift < 0 || shift > MAX_SHIFT) {
            throw new InvalidInputException("a shift is from 0 to " + MAX_SHIFT + " bits, not " + shift);
        }
        long divisor = 1L << shift;
        Layer raised = dividend.affine(1, divisor / 2);
        IntegerRange possible = raised.range().floorDiv(IntegerRange.of(divisor));
        IntegerRange range = limit.contains(possible) ? possible : limit;
        List<Layer> constraints = new ArrayList<>();
        Layer quotient = dividend;
        if (shift > 0) {
            quotient = Layer.hint(
                    dividend.shape(), possible, entries -> entries.getFirst().floorDiv(divisor), raised);
            constraints.addAll(Digits.areUnsigned(raised.addMultiple(-divisor, quotient), shift));
        }
        constraints.addAll(Digits.areIn(quotient, range));
        return quotient.checked("a rescaled tensor", range, constraints);
    }

    /**
     * The quotients by positive divisors, rounded to the nearest: 2n + d = 2d·q + r, with r from 0 to 2d − 1.
     *
     * @param range holds every true quotient
     */
    static Layer rounded(Layer dividends, Layer divisors, IntegerRange range) {
        Layer raised = divisors.addMultiple(2, dividends);
        Layer doubled = divisors.affine(2, 0);
        Layer quotient = Layer.hint(
                raised.shape(), range, entries -> entries.getFirst().floorDiv(entries.getLast()), raised, doubled);
        Layer remainder = raised.sub(quotient.mul(doubled));
        int bits = Digits.bitsOf(new IntegerRange(0, doubled.range().max() - 1));
        List<Layer> constraints = new ArrayList<>(Digits.areIn(quotient, range));
        constraints.addAll(Digits.areUnsigned(remainder, bits));
        constraints.addAll(Digits.areUnsigned(doubled.affine(1, -1).sub(remainder), bits));
        return quotient.checked("a quotient", range, constraints);
    }
}
