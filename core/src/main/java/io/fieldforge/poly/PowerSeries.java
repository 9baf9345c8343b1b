package io.fieldforge.poly;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Workers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Quotients of power series, by Newton's iteration. Temporaries are left to the caller's {@link Scope#tidy}. */
final class PowerSeries {
    /** Shorter blocks would spend more on their calls than they save in their transforms. */
    private static final long MIN_BLOCK_FOR_EACH_THREAD = 1 << 12;

    private static final long MIN_BLOCK_BYTES_ON_GPU = 16 << 20;
    /** A block has this many times the divisor's degree, so that what it carries into the next costs little. */
    private static final int DIVISORS_IN_BLOCK = 8;

    private PowerSeries() {}

    /**
     * Replaces the start of a series by as much of its quotient, and returns it. The divisor's reciprocal is found only to the length of a block,
     * and then gives each block of the quotient in turn. A long divisor takes two blocks (Karp and Markstein, 1997). A short one takes many,
     * whose transforms are short.
     *
     * @param first the inverse of the divisor's constant term
     */
    static FieldVector divideInPlace(FieldVector series, FieldVector divisor, FieldElement first) {
        long length = series.length();
        long block = Math.min(Math.ceilDiv(length, 2), blockFor(divisor));
        long reach = Math.min(block, divisor.length() - 1);
        Factor reciprocal = new Factor(reciprocal(divisor, first, block), Math.min(length, 2 * block));
        for (long from = 0; from < length; from += block) {
            FieldVector part = series.slice(from, Math.min(length, from + block));
            FieldVector next = series.slice(from + part.length(), Math.min(length, from + block + reach));
            series.scope().tidy(() -> {
                part.setInPlace(reciprocal.times(part, 0, part.length()));
                if (next.length() > 0) {
                    Factor last = new Factor(part.slice(block - reach, block), reach + next.length());
                    next.subInPlace(last.times(divisor, reach, reach + next.length()));
                }
            });
        }
        return series;
    }

    private static long blockFor(FieldVector divisor) {
        boolean isOnGpu = EngineServices.of(divisor.scope().engine()).traits().needsLargeBatches();
        return Multiplication.domainSize(Math.max(
                isOnGpu
                        ? MIN_BLOCK_BYTES_ON_GPU / divisor.field().byteLength(Encoding.MONTGOMERY)
                        : MIN_BLOCK_FOR_EACH_THREAD * Workers.threads(),
                DIVISORS_IN_BLOCK * (divisor.length() - 1)));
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
        private final @Nullable FieldVector spectrum;

        Factor(FieldVector coefficients, long length) {
            this.coefficients = coefficients;
            this.length = length;
            spectrum = Multiplication.suitsTransform(coefficients, length)
                    ? spectra().of(coefficients, coefficients.length())
                    : null;
        }

        /** Some coefficients from one half of the product. A transform of the series' length will do: what wraps around falls below them. */
        FieldVector times(FieldVector series, long from, long to) {
            FieldVector other = series.slice(0, Math.min(to, series.length()));
            if (spectrum == null || !Multiplication.suitsTransform(other, length)) {
                FieldVector product = Multiplication.product(coefficients, other);
                return (product.length() < to ? product.pad(to) : product).slice(from, to);
            }
            Spectra spectra = spectra();
            return spectra.invertInPlace(spectra.of(other, other.length()).mulInPlace(spectrum))
                    .slice(from, to);
        }

        private Spectra spectra() {
            return new Spectra(coefficients.field(), Multiplication.domainSize(length));
        }
    }
}
