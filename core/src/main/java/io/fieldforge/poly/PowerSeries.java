package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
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
        Factor reciprocal = new Factor(reciprocal(divisor, first, block), block, Math.min(length, 2 * block));
        for (long from = 0; from < length; from += block) {
            FieldVector part = series.slice(from, Math.min(length, from + block));
            FieldVector next = series.slice(from + part.length(), Math.min(length, from + block + reach));
            series.scope().tidy(() -> {
                part.setInPlace(reciprocal.times(part, 0, part.length()));
                if (next.length() > 0) {
                    next.subInPlace(carry(part.slice(block - reach, block), divisor, next.length()));
                }
            });
        }
        return series;
    }

    private static long blockFor(FieldVector divisor) {
        return Multiplication.domainSize(Math.max(
                Multiplication.isOnGpu(divisor)
                        ? Multiplication.itemsIn(MIN_BLOCK_BYTES_ON_GPU, divisor)
                        : MIN_BLOCK_FOR_EACH_THREAD * Workers.threads(),
                DIVISORS_IN_BLOCK * (divisor.length() - 1)));
    }

    /** The first coefficients that the end of a quotient, times the divisor, carries past that end. */
    private static FieldVector carry(FieldVector end, FieldVector divisor, long count) {
        long length = end.length() + count;
        return new Factor(end, Math.min(length, divisor.length()), length).times(divisor, end.length(), length);
    }

    private static FieldVector reciprocal(FieldVector series, FieldElement first, long length) {
        FieldVector reciprocal =
                series.scope().vector(series.field(), List.of(first)).pad(length);
        complete(reciprocal, series);
        return reciprocal;
    }

    /** Fills in a reciprocal g, which has its constant term and then zeros. Each step g ← g − g·(series·g − 1) doubles what is known of it. */
    private static void complete(FieldVector reciprocal, FieldVector series) {
        long length = reciprocal.length();
        if (length == 1) {
            return;
        }
        long half = Math.ceilDiv(length, 2);
        FieldVector known = reciprocal.slice(0, half);
        complete(known, series);
        long degree = series.length() - 1;
        series.scope().tidy(() -> {
            // A short series has an error that is no longer, and that comes from the last known coefficients alone.
            boolean isShort = 2 * degree <= half;
            Factor factor = new Factor(known, isShort ? degree : half, length);
            FieldVector error = isShort
                    ? carry(known.slice(half - degree, half), series, degree)
                    : factor.times(series, half, length);
            reciprocal.slice(half, length).subInPlace(factor.times(error, 0, length - half));
        });
    }

    /** The lower half of a series of some length. It is transformed once, however many products it is in. */
    private static final class Factor {
        private final FieldVector coefficients;
        private final long length;
        private final @Nullable FieldVector spectrum;

        Factor(FieldVector coefficients, long otherLength, long length) {
            this.coefficients = coefficients;
            this.length = length;
            spectrum = Multiplication.suitsTransform(coefficients, otherLength, length)
                    ? spectra().of(coefficients, coefficients.length())
                    : null;
        }

        /** Some coefficients from one half of the product. A transform of the series' length will do: what wraps around falls below them. */
        FieldVector times(FieldVector series, long from, long to) {
            FieldVector other = series.slice(0, Math.min(to, series.length()));
            if (spectrum == null || !Multiplication.suitsTransform(coefficients, other.length(), length)) {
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
