package io.fieldforge.poly;

import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * Evaluates at n points, and interpolates through them, in time n·log² n, by the transposed method of Bostan, Lecerf and Schost (2003).
 *
 * <p>A node is the product of 1 − x·X over its points x, which is 1 + X·q, and a level holds the q of each node as a row. Row i is paired
 * with the row half a level further on, so that each step is one batch on two slices. Zeros pad the points to a power of two, since
 * their factor is 1. Temporaries are left to the caller's {@link Scope#tidy}.
 */
final class ProductTree {
    private static final long MIN_PIECE = 1 << 16;

    private final long count;
    private final long size;

    /** From the leaves up; level k has rows of 2^k. */
    private final List<FieldVector> levels = new ArrayList<>();

    ProductTree(FieldVector points) {
        count = points.length();
        size = Multiplication.domainSize(count);
        levels.add(points.pad(size).negInPlace());
        for (long row = 1; row < size; row *= 2) {
            FieldVector level = levels.getLast();
            // (1 + X·a)(1 + X·b) = 1 + X·(a + b + X·a·b)
            levels.add(joined(level, Multiplication.rowProducts(lower(level), upper(level), row), row));
        }
    }

    /** A tree of many more points than there are coefficients would only take more memory and time than several smaller ones. */
    static FieldVector evaluateInPieces(FieldVector coefficients, FieldVector points) {
        long step = Math.max(MIN_PIECE, Multiplication.domainSize(coefficients.length()));
        FieldVector values = points.copy();
        for (long from = 0; from < values.length(); from += step) {
            FieldVector piece = values.slice(from, Math.min(values.length(), from + step));
            points.scope().tidy(() -> {
                piece.setInPlace(new ProductTree(piece).evaluate(coefficients));
            });
        }
        return values;
    }

    FieldVector evaluate(FieldVector coefficients) {
        Scope scope = coefficients.scope();
        long length = Math.max(size, coefficients.length());
        FieldVector series =
                LongDivision.reciprocal(root(), coefficients.field().one(), length);
        // A node's row has the top coefficients of the reversed polynomial over the node's product. At a leaf that is
        // the value.
        FieldVector rows = Multiplication.product(coefficients.pad(length).reverse(), series)
                .slice(length - size, length);
        for (int k = levels.size() - 2; k >= 0; k--) {
            long row = 1L << k;
            FieldVector siblings = levels.get(k);
            try (FieldVector parents = rows) {
                rows = scope.tidy(() -> {
                    FieldVector twice = parents.repeat(2);
                    return Multiplication.middleProducts(twice, 2 * row, swapped(siblings), row)
                            .columns(row + 1, 0, row)
                            .addInPlace(twice.columns(2 * row, row, 2 * row));
                });
            }
        }
        return rows.slice(0, count);
    }

    /** Lagrange's sum of y·M/((X − x)·M′(x)), where M is the product of all X − x. */
    FieldVector interpolate(FieldVector values) {
        Scope scope = values.scope();
        FieldVector slopes =
                evaluate(Polynomial.derivativeOf(root().slice(0, count + 1).reverse()));
        FieldVector rows;
        try {
            rows = values.div(slopes).pad(size);
        } catch (ArithmeticException _) {
            throw Interpolation.needsDistinctPoints();
        }
        for (int k = 0; k + 1 < levels.size(); k++) {
            long row = 1L << k;
            FieldVector siblings = levels.get(k);
            try (FieldVector children = rows) {
                rows = scope.tidy(() -> {
                    FieldVector products = Multiplication.rowProducts(children, swapped(siblings), row);
                    return joined(children, lower(products).addInPlace(upper(products)), row);
                });
            }
        }
        return rows.slice(0, count).reverse();
    }

    private FieldVector root() {
        FieldVector q = levels.getLast();
        return q.scope().vector(q.field(), 1).concat(q);
    }

    /** The sum of each pair of rows, plus X times a row that is twice as long. */
    private static FieldVector joined(FieldVector level, FieldVector products, long row) {
        try (products) {
            return level.scope()
                    .tidy(() -> products.columns(2 * row, -1, 2 * row - 1)
                            .addInPlace(lower(level).add(upper(level)).extendRows(row, 2 * row)));
        }
    }

    private static FieldVector swapped(FieldVector level) {
        return upper(level).concat(lower(level));
    }

    private static FieldVector lower(FieldVector level) {
        return level.slice(0, level.length() / 2);
    }

    private static FieldVector upper(FieldVector level) {
        return level.slice(level.length() / 2, level.length());
    }
}
