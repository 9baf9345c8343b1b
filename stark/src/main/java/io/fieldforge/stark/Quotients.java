package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The device's work on the columns p of extended matrices: their values at a point z, and sums of (p(z) − p(x))/(z − x), which are
 * polynomials only if those values are right. The rows' points are in bit-reversed order, so a lower matrix has the first of them.
 */
final class Quotients {
    /** Columns that are evaluated in one pass. Each takes a running sum for each point. */
    private static final int COLUMNS_AT_ONCE = 8;

    /** By the number of columns and of points. An expression remembers its translation. */
    private static final Map<List<Integer>, List<Expression>> VALUES = new ConcurrentHashMap<>();

    private static final Map<List<Integer>, Expression> SUMS = new ConcurrentHashMap<>();

    private final Fri fri;
    private final FieldVector rowPoints;
    private final Map<FieldElement, FieldVector> inverseDistances = new HashMap<>();

    Quotients(Fri fri, Scope scope, long mostRows) {
        this.fri = fri;
        rowPoints = scope.tidy(() -> scope.powers(
                        fri.field().generator(),
                        Domain.of(fri.field(), mostRows).root(),
                        mostRows)
                .bitReverse());
    }

    /** By the barycentric formula on the first n rows, which are the coset g·H: p(z) = (zⁿ/gⁿ − 1)/n · Σ p(x)·x/(z − x). */
    Fri.Evaluations evaluate(Matrix extended, List<FieldElement> points) {
        long n = extended.shape().height() >> fri.parameters().logBlowup();
        int width = extended.shape().width();
        Field extension = fri.extension();
        List<FieldElement> scales = points.stream()
                .map(z -> z.div(extension.lift(fri.field().generator()))
                        .pow(n)
                        .sub(extension.one())
                        .div(extension.element(n)))
                .toList();
        List<List<FieldElement>> values = Stream.<List<FieldElement>>generate(ArrayList::new)
                .limit(points.size())
                .toList();
        for (int first = 0; first < width; first += COLUMNS_AT_ONCE) {
            int count = Math.min(COLUMNS_AT_ONCE, width - first);
            Evaluation sums = Evaluation.of(
                    VALUES.computeIfAbsent(List.of(count, points.size()), _ -> weightedColumns(count, points.size())));
            Iterator<FieldElement> results = bind(sums, extended, first, count, n, points)
                    .with("row", rowPoints.slice(0, n))
                    .sums()
                    .iterator();
            for (int point = 0; point < points.size(); point++) {
                for (int column = 0; column < count; column++) {
                    values.get(point).add(results.next().mul(scales.get(point)));
                }
            }
        }
        return new Fri.Evaluations(new Matrix.Shape(n, width), points, values);
    }

    /** Adds the quotients of all points and columns to a total, weighted by {@code weight}, weight·α and so on. Returns the next weight. */
    FieldElement addTo(
            FieldVector total, Matrix extended, Fri.Evaluations claim, FieldElement alpha, FieldElement weight) {
        int width = claim.shape().width();
        List<FieldElement> points = claim.points();
        Evaluation sum = SUMS.computeIfAbsent(
                        List.of(width, points.size()), _ -> weightedQuotients(width, points.size()))
                .with("total", total)
                .with("alpha", alpha);
        FieldElement next = weight;
        for (int point = 0; point < points.size(); point++) {
            sum.with("weight" + point, next)
                    .with("value" + point, Combination.of(claim.values().get(point), alpha));
            next = next.mul(alpha.pow(width));
        }
        bind(sum, extended, 0, width, total.length(), points).evaluateInto(List.of(total));
        return next;
    }

    private Evaluation bind(
            Evaluation evaluation, Matrix extended, int first, int count, long rows, List<FieldElement> points) {
        FieldVector columns = extended.columns();
        for (int column = 0; column < count; column++) {
            long start = (first + column) * extended.shape().height();
            evaluation.with("column" + column, columns.slice(start, start + rows));
        }
        for (int point = 0; point < points.size(); point++) {
            evaluation.with(
                    "inverse" + point,
                    inverseDistances
                            .computeIfAbsent(points.get(point), this::invertDistances)
                            .slice(0, rows));
        }
        return evaluation;
    }

    private FieldVector invertDistances(FieldElement point) {
        try {
            return Distances.inverses(point, rowPoints);
        } catch (ArithmeticException _) {
            throw new InvalidInputException("cannot open at " + point + ", which is one of the committed points");
        }
    }

    private static List<Expression> weightedColumns(int columns, int points) {
        return IntStream.range(0, points)
                .mapToObj(point -> Expression.column("inverse" + point).mul(Expression.column("row")))
                .flatMap(weight -> IntStream.range(0, columns)
                        .mapToObj(column -> weight.mul(Expression.column("column" + column))))
                .toList();
    }

    private static Expression weightedQuotients(int columns, int points) {
        Expression combined = Combination.of(
                IntStream.range(0, columns)
                        .mapToObj(i -> Expression.column("column" + i))
                        .toList(),
                "alpha");
        return IntStream.range(0, points)
                .mapToObj(point -> Expression.parameter("value" + point)
                        .sub(combined)
                        .mul(Expression.column("inverse" + point))
                        .mul(Expression.parameter("weight" + point)))
                .reduce(Expression.column("total"), Expression::add);
    }
}
