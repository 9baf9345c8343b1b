package io.fieldforge.poly;

import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * Evaluates at n points, and interpolates through them, in time n·log² n, by Bernstein's scaled remainder tree (2004).
 *
 * <p>A node is the product M of X − x over its points x. A level has a row for each node, and row i is paired with the row half a level
 * further on, so that each step is one batch on two slices. Zeros pad the points to a power of two. Temporaries are left to the caller's
 * {@link Scope#tidy}.
 */
final class ProductTree {
    private static final long MIN_PIECE = 1 << 16;

    private final long count;
    private final long size;

    /** From the leaves up. */
    private final List<Siblings> levels = new ArrayList<>();

    /** The product over the points that were given. */
    private final FieldVector vanishing;

    ProductTree(FieldVector points) {
        Scope scope = points.scope();
        // A tree needs most of a field's kernels, one after another.
        if (Multiplication.hasDomainFor(points.field(), 2 * points.length() + 1)) {
            scope.engine().prepare(points.field());
        }
        count = points.length();
        size = Multiplication.domainSize(count);
        FieldVector signs = scope.vector(points.field(), 1, -1).repeatRows(1, size / 2);
        FieldVector nodes = points.pad(size).negInPlace();
        for (long degree = 1; degree < size; degree *= 2) {
            try (FieldVector children = nodes) {
                levels.add(Siblings.of(children, degree, signs));
            }
            nodes = scope.tidy(levels.getLast()::parents);
        }
        vanishing = nodes.slice(size - count, size).concat(scope.vector(points.field(), 1));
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

    /** A node's row is the start of the fractional part of f/M, in powers of 1/X, with the highest last. At a leaf that is f(x). */
    FieldVector evaluate(FieldVector f) {
        Scope scope = f.scope();
        long length = Math.max(size, f.length());
        FieldVector rows = scope.tidy(() -> PowerSeries.divideInPlace(
                        f.pad(length).reverse(), vanishing.reverse(), f.field().one())
                .slice(length - size, length)
                .reverse());
        for (Siblings level : levels.reversed()) {
            try (FieldVector parents = rows) {
                rows = scope.tidy(() -> level.descend(parents));
            }
        }
        return rows.slice(0, count);
    }

    /** Lagrange's sum of y·M/((X − x)·M′(x)). */
    FieldVector interpolate(FieldVector values) {
        Scope scope = values.scope();
        FieldVector slopes = evaluate(Polynomial.derivativeOf(vanishing));
        FieldVector rows;
        try {
            rows = values.div(slopes).pad(size);
        } catch (ArithmeticException _) {
            throw Interpolation.needsDistinctPoints();
        }
        for (Siblings level : levels) {
            try (FieldVector children = rows) {
                rows = scope.tidy(() -> level.ascend(children));
            }
        }
        // Each zero that padded the points has multiplied the sum by X.
        return rows.slice(size - count, size).copy();
    }
}
