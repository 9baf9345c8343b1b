package io.fieldforge.tensor;

import io.fieldforge.InvalidInputException;
import java.util.function.IntToDoubleFunction;

/**
 * How real numbers become integers: x becomes x·2^fractionBits, rounded to the nearest, with ties to even. A result that does not fit in
 * {@code bits} signed bits is refused, and never clipped.
 */
public record Quantisation(int fractionBits, int bits) {
    /** A double holds every integer of so many bits. */
    private static final int MAX_BITS = 53;

    private static final int MAX_FRACTION_BITS = 64;

    /**
     * Checks the widths.
     *
     * @throws InvalidInputException unless there are 1 to 53 bits, and −64 to 64 fraction bits
     */
    public Quantisation {
        if (bits < 1 || bits > MAX_BITS || fractionBits < -MAX_FRACTION_BITS || fractionBits > MAX_FRACTION_BITS) {
            throw new InvalidInputException("a quantisation has -64 to 64 fraction bits and 1 to 53 bits, not "
                    + fractionBits + " and " + bits);
        }
    }

    /**
     * Returns the integer that stands for a number.
     *
     * @throws InvalidInputException if it does not fit, or the number is NaN
     */
    public long quantise(double value) {
        double rounded = Math.rint(Math.scalb(value, fractionBits));
        double limit = (double) (1L << (bits - 1));
        if (rounded >= -limit && rounded < limit) {
            return (long) rounded;
        }
        throw new InvalidInputException(
                "%s does not fit in %s bits with %s after the point, which hold %s to just under %s"
                        .formatted(
                                value,
                                bits,
                                fractionBits,
                                Math.scalb(-limit, -fractionBits),
                                Math.scalb(limit, -fractionBits)));
    }

    /**
     * Returns the tensor of the numbers that a function gives, in order, for their places from 0.
     *
     * @throws InvalidInputException with the index of the first that does not fit
     */
    public HostTensor quantise(Shape shape, IntToDoubleFunction value) {
        return HostTensor.generate(shape, place -> {
            try {
                return quantise(value.applyAsDouble(place));
            } catch (InvalidInputException e) {
                throw new InvalidInputException(place, e.reason());
            }
        });
    }

    /** Returns the number that an integer stands for. */
    public double value(long integer) {
        return Math.scalb((double) integer, -fractionBits);
    }
}
