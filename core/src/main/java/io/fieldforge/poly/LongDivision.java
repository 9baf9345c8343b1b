package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;

/** Division of coefficient vectors. A result is the remainder, as long as the divisor's degree, and then the quotient. */
final class LongDivision {
    private static final int FEW = 8;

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
        if (whole > FEW && length > whole && length - whole <= FEW) {
            // A few coefficients past a power of two would double every transform, so they are divided off first.
            FieldVector upper = divide(dividend.slice(whole, dividend.length()), divisor);
            return divide(dividend.slice(0, whole).concat(upper.slice(0, degree)), divisor)
                    .concat(upper.slice(degree, upper.length()));
        }
        // Reversed, the quotient is the start of a quotient of power series.
        FieldVector top = dividend.slice(degree, dividend.length()).reverse();
        FieldVector quotient = dividend.scope()
                .tidy(() -> PowerSeries.quotient(top, divisor.reverse(), scale).reverse());
        return Multiplication.smallDifference(dividend, quotient, divisor, degree)
                .concat(quotient);
    }

    /** By X^n − c: Horner's rule from the top, yᵢ = aᵢ + c·yᵢ₊ₙ, as a scan. */
    static FieldVector byBinomial(FieldVector dividend, long n, FieldElement c) {
        return dividend.suffixSums(c, n);
    }
}
