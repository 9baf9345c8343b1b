package io.fieldforge.poly;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Products of coefficient vectors. Each method leaves its temporaries to the caller's {@link Scope#tidy}. */
final class Multiplication {
    /** Three transforms cost about this many products for each coefficient. */
    private static final int SCHOOLBOOK_LENGTH = 32;
    /** On a GPU, transforms take some eight launches. In that time, one launch of the schoolbook method multiplies factors of so many bytes in all. */
    private static final long SCHOOLBOOK_BYTES_ON_GPU = 1 << 27;
    /** A thread adds up the products of one coefficient, so fewer coefficients than these take no less time. */
    private static final long MIN_THREADS_ON_GPU = 1 << 16;

    /** Karatsuba's three halves run as one batch up to this size, and one after another above it, to bound memory. */
    private static final long MAX_BATCH = 1 << 20;

    /** A shorter product is not worth the calls that cutting it into pieces takes. */
    private static final long MIN_CUT = 1 << 12;
    /** The passes through memory around a piece's transform cost about as much as this many of its stages. */
    private static final int STAGES_OF_PASSES = 6;
    /** Wrapping a vector halves the transforms, which pays for the pass over it only up to so many of their lengths. */
    private static final int MAX_WRAPS = 16;

    private Multiplication() {}

    static FieldVector product(FieldVector a, FieldVector b) {
        if (a.length() < b.length()) {
            return product(b, a);
        }
        long length = a.length() + b.length() - 1;
        if (b.length() == 0) {
            return b.copy();
        }
        if (suitsSchoolbook(a, b.length())) {
            return schoolbook(a, b, 1);
        }
        long n = b.length();
        if (!hasDomainFor(a.field(), 2 * n - 1)) {
            long rows = Math.ceilDiv(a.length(), n);
            return overlapped(rowProducts(a.pad(rows * n), b.repeat(rows), n), 2 * n, n)
                    .slice(0, length);
        }
        long size = length <= MIN_CUT && hasDomainFor(a.field(), length)
                ? domainSize(length)
                : quickestTransform(a.field(), a.length(), n);
        return (size >= length ? byTransform(a, a.length(), b, n, size) : inPieces(a, b, size)).slice(0, length);
    }

    /** Cuts the longer factor into pieces whose products fill a transform of that size. This takes time n·log m, where one transform takes n·log n. */
    private static FieldVector inPieces(FieldVector longer, FieldVector shorter, long size) {
        long step = size - shorter.length() + 1;
        Spectra spectra = new Spectra(longer.field(), size);
        FieldVector products = longer.scope()
                .tidy(() -> spectra.of(longer.pad(Math.ceilDiv(longer.length(), step) * step), step)
                        .mulRows(spectra.of(shorter, shorter.length())));
        return overlapped(spectra.invertInPlace(products), size, step);
    }

    /** The sum of some rows, each a step higher than the one before. A row is at most two steps long. */
    private static FieldVector overlapped(FieldVector rows, long rowLength, long step) {
        FieldVector sum = rows.columns(rowLength, 0, step).pad((rows.length() / rowLength + 1) * step);
        sum.slice(step, sum.length()).addInPlace(rows.columns(rowLength, step, 2 * step));
        return sum;
    }

    /** Each piece takes two transforms, and the shorter factor one. */
    private static long quickestTransform(Field field, long longer, long shorter) {
        ToLongFunction<Long> cost = size -> (2 * Math.ceilDiv(longer, size - shorter + 1) + 1)
                * size
                * (Long.numberOfTrailingZeros(size) + STAGES_OF_PASSES);
        long whole = domainSize(longer + shorter - 1);
        return Stream.iterate(
                        domainSize(2 * shorter - 1),
                        size -> size <= whole && hasDomainFor(field, size),
                        size -> 2 * size)
                .min(Comparator.comparingLong(cost))
                .orElseThrow();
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
                long size = domainSize(2 * n - 1);
                FieldVector products = byTransform(a, n, b, n, size);
                return size == 2 * n ? products : products.columns(size, 0, 2 * n);
            }
            Kronecker kronecker = new Kronecker(a.field());
            return kronecker.suits(a.scope().engine(), n) ? kronecker.rowProducts(a, b, n) : karatsuba(a, b, n);
        });
    }

    /** The first {@code count} coefficients of c − a·b, for when all the others are zero. So all three can be taken modulo X^size − 1. */
    static FieldVector smallDifference(FieldVector c, FieldVector a, FieldVector b, long count) {
        FieldVector low = a.slice(0, Math.min(count, a.length()));
        if (!suitsTransform(low, b.length(), count) || c.length() > MAX_WRAPS * count) {
            return c.slice(0, count).sub(product(low, b).slice(0, count));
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

    /** Whether a transform of at least that length exists, and is the quicker way to multiply a factor by one of the other length. */
    static boolean suitsTransform(FieldVector factor, long otherLength, long length) {
        return !suitsSchoolbook(factor, otherLength) && hasDomainFor(factor.field(), length);
    }

    private static boolean suitsSchoolbook(FieldVector factor, long otherLength) {
        long shorter = Math.min(factor.length(), otherLength);
        long threads = Math.max(factor.length() + otherLength, MIN_THREADS_ON_GPU);
        return shorter <= SCHOOLBOOK_LENGTH
                || (isOnGpu(factor) && shorter <= itemsIn(SCHOOLBOOK_BYTES_ON_GPU, factor) / threads);
    }

    static boolean isOnGpu(FieldVector vector) {
        return EngineServices.of(vector.scope().engine()).traits().needsLargeBatches();
    }

    /** How many of the vector's elements take so many bytes. */
    static long itemsIn(long bytes, FieldVector vector) {
        return bytes / vector.field().byteLength(Encoding.MONTGOMERY);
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
