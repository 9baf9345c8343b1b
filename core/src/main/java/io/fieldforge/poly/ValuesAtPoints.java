package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import java.util.List;

/** Chooses how to evaluate a vector of coefficients at some points. Temporaries are left to the caller's {@link Scope#tidy}. */
final class ValuesAtPoints {
    /** With this many points and coefficients, a product tree overtakes Horner's rule. On a GPU it waits for its many launches. */
    private static final int MIN_TREE = 1 << 11;

    private static final int MIN_TREE_ON_GPU = 1 << 15;
    /** A longer polynomial needs fewer points to gain from a tree, but never fewer than these. */
    private static final int MIN_TREE_POINTS = 1 << 7;
    /** The powers of a point that are tabulated. They stay in the cache. */
    private static final int POWERS = 1 << 12;
    /** So many rows of coefficients repay that table. */
    private static final int MIN_ROWS = 16;

    private ValuesAtPoints() {}

    /** The field of the values: that of the coefficients or of the points, if the other is the same or its prime field. */
    static Field widerOf(Field coefficients, Field points) {
        if (coefficients.equals(points.primeField())) {
            return points;
        }
        if (!points.equals(coefficients) && !points.equals(coefficients.primeField())) {
            throw new InvalidInputException(
                    "a polynomial over " + coefficients + " has no value at a point of " + points);
        }
        return coefficients;
    }

    static FieldVector values(FieldVector coefficients, FieldVector points) {
        Field wider = widerOf(coefficients.field(), points.field());
        FieldVector xs = over(wider, points);
        if (suitsTree(coefficients.length(), xs)) {
            return ProductTree.evaluateInPieces(over(wider, coefficients), xs);
        }
        if (wider.equals(coefficients.field())
                || coefficients.length() < MIN_ROWS * POWERS
                || xs.length() >= MIN_TREE_POINTS) {
            return PolynomialRows.of(over(wider, coefficients), 1).evaluate(xs);
        }
        FieldVector rows = coefficients.pad(Math.ceilDiv(coefficients.length(), POWERS) * POWERS);
        FieldVector values = xs.copy();
        for (long i = 0; i < values.length(); i++) {
            FieldVector value = values.slice(i, i + 1);
            values.scope().tidy(() -> {
                value.setInPlace(inExtension(rows, value.get(0)));
            });
        }
        return values;
    }

    /** Each row meets each coordinate of the point's powers in the prime field. Only the rows' values are then combined in the extension. */
    private static FieldVector inExtension(FieldVector rows, FieldElement point) {
        Scope scope = rows.scope();
        Field field = point.field();
        long count = rows.length() / POWERS;
        FieldVector powers = scope.powers(field.one(), point, POWERS).coefficients();
        FieldVector sums = scope.zeros(field, count);
        for (int k = 0; k < field.degree(); k++) {
            try (FieldVector terms = rows.mulRows(powers.columns(field.degree(), k, k + 1L))) {
                sums.coefficients().addInPlace(terms.rowSums(POWERS).columns(1, -k, field.degree() - k));
            }
        }
        return PolynomialRows.of(sums, 1).evaluate(scope.vector(field, List.of(point.pow(POWERS))));
    }

    private static boolean suitsTree(long length, FieldVector points) {
        boolean isOnGpu = EngineServices.of(points.scope().engine()).traits().needsLargeBatches();
        long least = isOnGpu ? MIN_TREE_ON_GPU : MIN_TREE;
        return length >= least && points.length() >= Math.max(MIN_TREE_POINTS, least * least / length);
    }

    private static FieldVector over(Field field, FieldVector vector) {
        return vector.field().equals(field) ? vector : vector.lift(field);
    }
}
