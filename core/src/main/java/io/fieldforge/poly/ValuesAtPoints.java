package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.Workers;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses how to evaluate a vector of coefficients at some points. Temporaries are left to the caller's {@link Scope#tidy}. */
final class ValuesAtPoints {
    /** With this many points and coefficients, a product tree overtakes Horner's rule on one thread. More threads help Horner's rule, but not so small a tree. */
    private static final int MIN_TREE = 1 << 10;

    /** On a GPU a tree waits for its many launches. In that time, Horner's rule takes points and coefficients of so many bytes each, in any field. */
    private static final int MIN_TREE_BYTES_ON_GPU = 1 << 18;

    /** A longer polynomial needs fewer points to gain from a tree, but never fewer than these. */
    private static final int MIN_TREE_POINTS = 1 << 7;
    /** A polynomial over a prime field is cut into so many parts for a point of an extension. */
    private static final int PARTS = 16;

    /** A shorter one does not repay the code that joins them. */
    private static final int MIN_PARTED = 1 << 16;

    private static final Expression JOINED = IntStream.range(1, PARTS)
            .mapToObj(part -> Expression.parameter("power" + part).mul(Expression.column("part" + part)))
            .reduce(Expression.column("part0"), Expression::add);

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
                || coefficients.length() < MIN_PARTED
                || xs.length() >= MIN_TREE_POINTS) {
            return PolynomialRows.of(over(wider, coefficients), 1).evaluate(xs);
        }
        FieldVector whole = coefficients.length() % PARTS == 0
                ? coefficients
                : coefficients.pad(Math.ceilDiv(coefficients.length(), PARTS) * PARTS);
        FieldVector values = xs.copy();
        for (long i = 0; i < values.length(); i++) {
            FieldVector value = values.slice(i, i + 1);
            values.scope().tidy(() -> {
                value.setInPlace(inExtension(whole, value));
            });
        }
        return values;
    }

    /** The parts are weighted and added with products in the prime field. Only their sum is then evaluated in the extension. */
    private static FieldVector inExtension(FieldVector coefficients, FieldVector point) {
        long each = coefficients.length() / PARTS;
        FieldElement step = point.get(0).pow(each);
        FieldElement power = step.field().one();
        Evaluation joining = Evaluation.of(List.of(JOINED));
        for (int part = 0; part < PARTS; part++, power = power.mul(step)) {
            joining.with("part" + part, coefficients.slice(part * each, (part + 1) * each))
                    .with("power" + part, power);
        }
        return PolynomialRows.of(joining.evaluate(), 1).evaluate(point);
    }

    private static boolean suitsTree(long length, FieldVector points) {
        long least = Multiplication.isOnGpu(points)
                ? Multiplication.itemsIn(MIN_TREE_BYTES_ON_GPU, points)
                : (long) (MIN_TREE * Math.sqrt(Workers.threads()));
        return length >= least && points.length() >= Math.max(MIN_TREE_POINTS, least * least / length);
    }

    private static FieldVector over(Field field, FieldVector vector) {
        return vector.field().equals(field) ? vector : vector.lift(field);
    }
}
