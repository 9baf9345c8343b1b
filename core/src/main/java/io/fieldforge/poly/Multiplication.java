package io.fieldforge.poly;

import io.fieldforge.algebra.Field;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.stream.LongStream;

/** Products of coefficient vectors. Each method leaves its temporaries to the caller's {@link Scope#tidy}. */
final class Multiplication {
    /** Three transforms cost about this many products for each coefficient. */
    private static final int SCHOOLBOOK_LENGTH = 32;
    /** Karatsuba's three halves run as one batch up to this size, and one after another above it, to bound memory. */
    private static final long MAX_BATCH = 1 << 20;

    private Multiplication() {}

    static FieldVector product(FieldVector a, FieldVector b) {
        if (a.length() < b.length()) {
            return product(b, a);
        }
        long length = a.length() + b.length() - 1;
        if (b.length() == 0) {
            return b.copy();
        }
        if (b.length() <= SCHOOLBOOK_LENGTH) {
            return schoolbook(a, b, 1);
        }
        if (hasDomainFor(a.field(), length)) {
            return byTransform(a, a.length(), b, b.length(), domainSize(length)).slice(0, length);
        }
        // Rows of a, each as long as b; their products overlap by half.
        long n = b.length();
        long rows = Math.ceilDiv(a.length(), n);
        FieldVector products = rowProducts(a.pad(rows * n), b.repeat(rows), n);
        FieldVector sum = products.columns(2 * n, 0, n).pad((rows + 1) * n);
        sum.slice(n, sum.length()).addInPlace(products.columns(2 * n, n, 2 * n));
        return sum.slice(0, length);
    }

    /** The product of each row of n coefficients of a with that of b, as rows of 2n. */
    static FieldVector rowProducts(FieldVector a, FieldVector b, long n) {
        long rows = a.length() / n;
        return a.scope().tidy(() -> {
            if (n == 1) {
                return a.mul(b).columns(1, 0, 2);
            }
            // A short row's loops cost more than its products, where a batch of transforms has none.
            if (n <= SCHOOLBOOK_LENGTH && !hasDomainFor(a.field(), 2 * n - 1)) {
                return schoolbook(a, b, rows).columns(2 * n - 1, 0, 2 * n);
            }
            if (hasDomainFor(a.field(), 2 * n - 1)) {
                return byTransform(a, n, b, n, domainSize(2 * n - 1)).columns(domainSize(2 * n - 1), 0, 2 * n);
            }
            return karatsuba(a, b, n);
        });
    }

    /** The first {@code count} coefficients of c − a·b, for when all the others are zero. So all three can be taken modulo X^size − 1. */
    static FieldVector smallDifference(FieldVector c, FieldVector a, FieldVector b, long count) {
        if (!suitsTransform(a, b, count)) {
            return c.slice(0, count)
                    .sub(product(a.slice(0, Math.min(count, a.length())), b).slice(0, count));
        }
        long size = domainSize(count);
        return wrapped(c, size)
                .subInPlace(byTransform(wrapped(a, size), size, wrapped(b, size), size, size))
                .slice(0, count);
    }

    /** Modulo X^size − 1. */
    private static FieldVector wrapped(FieldVector a, long size) {
        return a.length() <= size
                ? a.pad(size)
                : a.suffixSums(a.field().one(), size).slice(0, size);
    }

    private static FieldVector karatsuba(FieldVector a, FieldVector b, long n) {
        long half = Math.ceilDiv(n, 2);
        FieldVector left = halvesAndSum(a, n, half);
        FieldVector right = halvesAndSum(b, n, half);
        long third = left.length() / 3;
        FieldVector batch = left.length() <= MAX_BATCH ? rowProducts(left, right, half) : null;
        List<FieldVector> parts = LongStream.of(0, third, 2 * third)
                .mapToObj(from -> batch == null
                        ? rowProducts(left.slice(from, from + third), right.slice(from, from + third), half)
                        : batch.slice(2 * from, 2 * (from + third)))
                .toList();
        FieldVector middle = parts.get(2).subInPlace(parts.get(0)).subInPlace(parts.get(1));
        return parts.get(0)
                .columns(2 * half, 0, 2 * n)
                .addInPlace(middle.columns(2 * half, -half, 2 * n - half))
                .addInPlace(parts.get(1).columns(2 * half, -2 * half, 2 * n - 2 * half));
    }

    private static FieldVector halvesAndSum(FieldVector rows, long n, long half) {
        return rows.scope().tidy(() -> {
            FieldVector low = rows.columns(n, 0, half);
            FieldVector high = rows.columns(n, half, 2 * half);
            return low.concat(high).concat(low.addInPlace(high));
        });
    }

    private static FieldVector schoolbook(FieldVector a, FieldVector b, long rows) {
        return PolynomialRows.of(a, rows).schoolbookProduct(PolynomialRows.of(b, rows));
    }

    /** The products of rows modulo X^size − 1, as rows of that size. */
    private static FieldVector byTransform(FieldVector a, long aRow, FieldVector b, long bRow, long size) {
        Spectra spectra = new Spectra(a.field(), size);
        FieldVector values = spectra.of(a, aRow);
        try (FieldVector other = spectra.of(b, bRow)) {
            values.mulInPlace(other);
        }
        return spectra.invertInPlace(values);
    }

    /** Whether a transform of at least that length exists, and is the quicker way to these factors' product. */
    static boolean suitsTransform(FieldVector a, FieldVector b, long length) {
        return Math.min(a.length(), b.length()) > SCHOOLBOOK_LENGTH && hasDomainFor(a.field(), length);
    }

    static boolean hasDomainFor(Field field, long length) {
        return Long.numberOfTrailingZeros(domainSize(length))
                <= field.primeField().twoAdicity();
    }

    /** The least power of two that holds so many. */
    static long domainSize(long length) {
        return Long.highestOneBit(2 * length - 1);
    }
}
