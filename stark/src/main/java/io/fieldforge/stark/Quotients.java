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
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The device's work on the columns p of extended matrices: their values at a point z, and sums of (p(z) − p(x))/(z − x), which are
 * polynomials only if those values are right. The rows' points are in bit-reversed order, so a lower matrix has the first of them.
 */
final class Quotients implements AutoCloseable {
    /** Columns that are evaluated in one pass. Each takes a running sum for each point. */
    private static final int COLUMNS_AT_ONCE = 8;

    /** By the number of columns and of points. An expression remembers its translation. */
    private static final Map<List<Integer>, List<Expression>> VALUES = new ConcurrentHashMap<>();

    private static final Map<List<Integer>, Expression> SUMS = new ConcurrentHashMap<>();

    private final Fri fri;
    private final Scope scope;
    private final List<Source> sources;
    private final FieldVector rowPoints;

    /** For each point z, 1/(z − x) in as many rows as the highest matrix that is opened there has. */
    private final Map<FieldElement, FieldVector> inverseDistances = new HashMap<>();

    /** An extended matrix, and where it is opened. */
    record Source(Matrix extended, List<FieldElement> points) {
        long height() {
            return extended.shape().height();
        }

        List<FieldVector> columns() {
            FieldVector all = extended.columns();
            return LongStream.range(0, extended.shape().width())
                    .mapToObj(i -> all.slice(i * height(), (i + 1) * height()))
                    .toList();
        }
    }

    /** The columns of all sources that agree in this are evaluated together. */
    private record Kind(long height, List<FieldElement> points) {}

    Quotients(Fri fri, Scope scope, List<Source> sources) {
        this.fri = fri;
        this.scope = scope;
        this.sources = sources;
        Map<FieldElement, Long> heights = new HashMap<>();
        sources.forEach(source -> source.points.forEach(point -> heights.merge(point, source.height(), Math::max)));
        long most = Collections.max(heights.values());
        rowPoints = scope.tidy(() -> scope.powers(
                        fri.field().generator(), Domain.of(fri.field(), most).root(), most)
                .bitReverse());
        heights.forEach((point, height) -> {
            try {
                inverseDistances.put(point, Distances.inverses(point, rowPoints.slice(0, height)));
            } catch (ArithmeticException _) {
                throw new InvalidInputException("cannot open at " + point + ", which is one of the committed points");
            }
        });
    }

    /** The values of each source. */
    List<Fri.Evaluations> evaluate() {
        Map<Kind, List<FieldVector>> columns = new HashMap<>();
        sources.forEach(
                source -> columns.computeIfAbsent(new Kind(source.height(), source.points), _ -> new ArrayList<>())
                        .addAll(source.columns()));
        Map<Kind, List<Iterator<FieldElement>>> values = new HashMap<>();
        columns.forEach((kind, all) -> values.put(
                kind, evaluate(kind, all).stream().map(List::iterator).toList()));
        return sources.stream()
                .map(source -> {
                    int width = source.extended.shape().width();
                    List<List<FieldElement>> own =
                            Objects.requireNonNull(values.get(new Kind(source.height(), source.points))).stream()
                                    .map(atPoint -> IntStream.range(0, width)
                                            .mapToObj(_ -> atPoint.next())
                                            .toList())
                                    .toList();
                    return new Fri.Evaluations(
                            new Matrix.Shape(source.height() >> fri.parameters().logBlowup(), width),
                            source.points,
                            own);
                })
                .toList();
    }

    /** By log₂ of each height, the sum of the quotients of its sources, points and columns, weighted by 1, α, α² and so on. */
    NavigableMap<Integer, FieldVector> sums(List<Fri.Evaluations> values, FieldElement alpha) {
        NavigableMap<Integer, FieldVector> sums = new TreeMap<>();
        Map<Long, FieldElement> weights = new HashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            int width = source.extended.shape().width();
            int points = source.points.size();
            FieldVector total = sums.computeIfAbsent(
                    Long.numberOfTrailingZeros(source.height()), _ -> scope.zeros(fri.extension(), source.height()));
            Evaluation sum = SUMS.computeIfAbsent(List.of(width, points), _ -> weightedQuotients(width, points))
                    .with("total", total)
                    .with("alpha", alpha);
            for (int point = 0; point < points; point++) {
                FieldElement weight =
                        weights.getOrDefault(source.height(), fri.extension().one());
                sum.with("weight" + point, weight)
                        .with(
                                "value" + point,
                                Combination.of(values.get(i).values().get(point), alpha));
                weights.put(source.height(), weight.mul(alpha.pow(width)));
            }
            bind(sum, source.columns(), source.height(), source.points).evaluateInto(List.of(total));
        }
        return sums;
    }

    @Override
    public void close() {
        rowPoints.close();
        inverseDistances.values().forEach(FieldVector::close);
    }

    /** For each point, by the barycentric formula on the first n rows, which are the coset g·H: p(z) = (zⁿ/gⁿ − 1)/n · Σ p(x)·x/(z − x). */
    private List<List<FieldElement>> evaluate(Kind kind, List<FieldVector> columns) {
        long n = kind.height >> fri.parameters().logBlowup();
        Field extension = fri.extension();
        List<FieldElement> points = kind.points;
        List<FieldElement> scales = points.stream()
                .map(z -> z.div(extension.lift(fri.field().generator()))
                        .pow(n)
                        .sub(extension.one())
                        .div(extension.element(n)))
                .toList();
        List<List<FieldElement>> values = Stream.<List<FieldElement>>generate(ArrayList::new)
                .limit(points.size())
                .toList();
        for (List<FieldVector> some :
                columns.stream().gather(Gatherers.windowFixed(COLUMNS_AT_ONCE)).toList()) {
            Evaluation sums = Evaluation.of(VALUES.computeIfAbsent(
                    List.of(some.size(), points.size()), _ -> weightedColumns(some.size(), points.size())));
            List<FieldElement> results = bind(sums, some, n, points)
                    .with("row", rowPoints.slice(0, n))
                    .sums();
            for (int i = 0; i < results.size(); i++) {
                values.get(i / some.size()).add(results.get(i).mul(scales.get(i / some.size())));
            }
        }
        return values;
    }

    private Evaluation bind(Evaluation evaluation, List<FieldVector> columns, long rows, List<FieldElement> points) {
        for (int column = 0; column < columns.size(); column++) {
            evaluation.with("column" + column, columns.get(column).slice(0, rows));
        }
        for (int point = 0; point < points.size(); point++) {
            evaluation.with(
                    "inverse" + point,
                    Objects.requireNonNull(inverseDistances.get(points.get(point)))
                            .slice(0, rows));
        }
        return evaluation;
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
