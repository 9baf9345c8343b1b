package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;

/** Division of coefficient vectors. A result is the remainder, as long as the divisor's degree, and then the quotient. */
final class LongDivision {
    private static final int FEW = 8;
    /** A shorter dividend does not repay the code that a {@link ShortDivision} needs. */
    private static final int MIN_SCANNED = 1 << 10;

    private LongDivision() {}

    /** The divisor's top coefficient is not zero. */
    static FieldVector divide(FieldVector dividend, FieldVector divisor) {
        long degree = divisor.length() - 1;
        long length = dividend.length() - degree;
        if (length <= 0) {
            return dividend.copy();
        }
        FieldElement scale = divisor.get(degree).inverse();
        if (degree == 0) {
            return dividend.mul(scale);
        }
        if (degree == 1) {
            FieldVector both = byBinomial(dividend, 1, divisor.get(0).mul(scale).neg());
            both.slice(1, both.length()).mulInPlace(scale);
            return both;
        }
        long whole = Long.highestOneBit(length);
        if (whole > FEW && length > whole && length - whole <= FEW && degree >= whole / (2 * FEW)) {
            // A few coefficients past a power of two would double every transform, so they are divided off first.
            FieldVector upper = divide(dividend.slice(whole, dividend.length()), divisor);
            return divide(dividend.slice(0, whole).concat(upper.slice(0, degree)), divisor)
                    .concat(upper.slice(degree, upper.length()));
        }
        FieldVector quotient = dividend.scope().tidy(() -> quotient(dividend, divisor, scale));
        return Multiplication.smallDifference(dividend, quotient, divisor, degree)
                .concat(quotient);
    }

    private static FieldVector quotient(FieldVector dividend, FieldVector divisor, FieldElement inverseOfTop) {
        long degree = divisor.length() - 1;
        if (degree <= ShortDivision.MAX_DEGREE && dividend.length() >= MIN_SCANNED) {
            return ShortDivision.quotient(dividend, divisor.toList(), inverseOfTop);
        }
        // Reversed, the quotient is the start of a quotient of power series.
        FieldVector top = dividend.slice(degree, dividend.length()).reverse();
        return PowerSeries.divideInPlace(top, divisor.reverse(), inverseOfTop).reverse();
    }

    /** By X^n − c: Horner's rule from the top, yᵢ = aᵢ + c·yᵢ₊ₙ, as a scan. */
    static FieldVector byBinomial(FieldVector dividend, long n, FieldElement c) {
        return dividend.suffixSums(c, n);
    }
}
