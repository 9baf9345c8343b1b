package io.fieldforge.poly;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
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

    /**
     * Coefficients bRow − 1 up to aRow of the product of each row of a with the shorter one of b: those that every coefficient of b has a
     * part in. A transform need only be as long as a's rows, since what wraps around falls below them.
     */
    static FieldVector middleProducts(FieldVector a, long aRow, FieldVector b, long bRow) {
        return a.scope().tidy(() -> {
            if (hasDomainFor(a.field(), aRow)) {
                return byTransform(a, aRow, b, bRow, domainSize(aRow)).columns(domainSize(aRow), bRow - 1, aRow);
            }
            return rowProducts(a, b.extendRows(bRow, aRow), aRow).columns(2 * aRow, bRow - 1, aRow);
        });
    }

    /** The first {@code count} coefficients of c − a·b, for when all the others are zero. So all three can be taken modulo X^size − 1. */
    static FieldVector smallDifference(FieldVector c, FieldVector a, FieldVector b, long count) {
        if (Math.min(a.length(), b.length()) <= SCHOOLBOOK_LENGTH || !hasDomainFor(a.field(), count)) {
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
        // The root is named, as any will do, whichever the coefficients came from.
        Domain domain = Domain.ofRoot(Domain.of(a.field(), size).root(), size);
        FieldVector values = a.paddedNtt(aRow, domain, Ordering.NATURAL_TO_REVERSED);
        try (FieldVector other = b.paddedNtt(bRow, domain, Ordering.NATURAL_TO_REVERSED)) {
            values.mulInPlace(other);
        }
        return values.inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL);
    }

    private static boolean hasDomainFor(Field field, long length) {
        return Long.numberOfTrailingZeros(domainSize(length))
                <= field.primeField().twoAdicity();
    }

    /** The least power of two that holds so many. */
    static long domainSize(long length) {
        return Long.highestOneBit(2 * length - 1);
    }
}
