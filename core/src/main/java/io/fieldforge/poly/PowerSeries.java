package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Quotients of power series, by Newton's iteration. Temporaries are left to the caller's {@link Scope#tidy}. */
final class PowerSeries {
    private PowerSeries() {}

    /**
     * As many coefficients of dividend/divisor as the dividend has. The reciprocal is found to only half that length, and then gives each half
     * of the quotient in turn (Karp and Markstein, 1997).
     *
     * @param first the inverse of the divisor's constant term
     */
    static FieldVector quotient(FieldVector dividend, FieldVector divisor, FieldElement first) {
        long length = dividend.length();
        long half = Math.ceilDiv(length, 2);
        Factor reciprocal = new Factor(reciprocal(divisor, first, half), length);
        FieldVector low = reciprocal.times(dividend.slice(0, half), 0, half);
        FieldVector rest = dividend.slice(half, length).sub(new Factor(low, length).times(divisor, half, length));
        return low.concat(reciprocal.times(rest, 0, length - half));
    }

    /** Each step g ← g − g·(series·g − 1) doubles the coefficients that are known. */
    private static FieldVector reciprocal(FieldVector series, FieldElement first, long length) {
        Scope scope = series.scope();
        if (length == 1) {
            return scope.vector(series.field(), List.of(first));
        }
        return scope.tidy(() -> {
            long half = Math.ceilDiv(length, 2);
            FieldVector known = reciprocal(series, first, half);
            Factor factor = new Factor(known, length);
            FieldVector error = factor.times(series, half, length);
            return known.concat(factor.times(error, 0, length - half).negInPlace());
        });
    }

    /** The lower half of a series of some length. It is transformed once, however many products it is in. */
    private static final class Factor {
        private final FieldVector coefficients;
        private final long length;
        private @Nullable FieldVector spectrum;

        Factor(FieldVector coefficients, long length) {
            this.coefficients = coefficients;
            this.length = length;
        }

        /** Some coefficients from one half of the product. A transform of the series' length will do: what wraps around falls below them. */
        FieldVector times(FieldVector series, long from, long to) {
            FieldVector other = series.slice(0, Math.min(to, series.length()));
            if (!Multiplication.suitsTransform(coefficients, other, length)) {
                FieldVector product = Multiplication.product(coefficients, other);
                return (product.length() < to ? product.pad(to) : product).slice(from, to);
            }
            Spectra spectra = new Spectra(other.field(), Multiplication.domainSize(length));
            if (spectrum == null) {
                spectrum = spectra.of(coefficients, coefficients.length());
            }
            return spectra.invertInPlace(spectra.of(other, other.length()).mulInPlace(spectrum))
                    .slice(from, to);
        }
    }
}
