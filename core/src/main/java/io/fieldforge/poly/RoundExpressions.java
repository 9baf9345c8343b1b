package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one row of a round of sumcheck computes. A row has a line through each table: its values with the round's variable at 0 and at
 * 1. The round's polynomial at 0, 1, 2, ... is the sum over all rows of the products along those lines.
 */
final class RoundExpressions {
    static final String CHALLENGE = "challenge";

    /** The columns of a table: two in the first round, and later four, which fold into two. */
    private static final int PARTS = 4;

    private final SumOfProducts sum;
    private final Function<List<Expression>, Expression> summand;
    private final List<String> names;
    private final Set<Integer> usedTables;
    private final List<Expression> first;
    private final List<Expression> firstWithoutOne;
    private final List<Expression> later;
    private final Interpolation interpolation;

    /** The summand is given an expression for each table. */
    RoundExpressions(SumOfProducts sum, Function<List<Expression>, Expression> summand) {
        this.summand = summand;
        this.sum = sum;
        names = IntStream.range(0, PARTS * sum.tables())
                .mapToObj(part -> "table" + part / PARTS + "_" + part % PARTS)
                .toList();
        usedTables =
                sum.terms().stream().flatMap(term -> term.factors().stream()).collect(Collectors.toSet());
        List<Expression> ends = new ArrayList<>();
        List<Expression> folded = new ArrayList<>();
        for (int table = 0; table < sum.tables(); table++) {
            for (int end = 0; end < 2; end++) {
                ends.add(Expression.column(name(table, end)));
                folded.add(Table.fold(
                        ends.getLast(), Expression.column(name(table, 2 + end)), Expression.parameter(CHALLENGE)));
            }
        }
        interpolation = new Interpolation(IntStream.rangeClosed(0, sum.degree())
                .mapToObj(sum.field()::element)
                .toList());
        first = alongLines(ends);
        firstWithoutOne = withoutOne(first);
        later = Stream.concat(folded.stream(), withoutOne(alongLines(folded)).stream())
                .toList();
    }

    /** The first round's polynomial at 0 up to its degree. Parts 0 and 1 of a table are the ends of its lines. */
    List<Expression> first() {
        return first;
    }

    /** The same without the value at 1, which follows from the claim. */
    List<Expression> firstWithoutOne() {
        return firstWithoutOne;
    }

    /** Both ends of each table's line, folded from parts 0 and 2 and from parts 1 and 3; then as {@link #firstWithoutOne}. */
    List<Expression> later() {
        return later;
    }

    /** A round's polynomial, from its values at 0 up to its degree. */
    Polynomial through(List<FieldElement> values) {
        return interpolation.through(values);
    }

    String name(int table, int part) {
        return names.get(PARTS * table + part);
    }

    /** The first round does not read a table that is in no product. */
    boolean isInAProduct(int table) {
        return usedTables.contains(table);
    }

    private List<Expression> alongLines(List<Expression> ends) {
        List<Expression> low = IntStream.range(0, sum.tables())
                .mapToObj(table -> ends.get(2 * table))
                .toList();
        List<Expression> high = IntStream.range(0, sum.tables())
                .mapToObj(table -> ends.get(2 * table + 1))
                .toList();
        List<Expression> slopes = zip(high, low, Expression::sub);
        return Stream.concat(
                        Stream.of(low),
                        Stream.iterate(high, values -> zip(values, slopes, Expression::add))
                                .limit(sum.degree()))
                .map(summand)
                .toList();
    }

    private static List<Expression> zip(List<Expression> a, List<Expression> b, BinaryOperator<Expression> operation) {
        return IntStream.range(0, a.size())
                .mapToObj(i -> operation.apply(a.get(i), b.get(i)))
                .toList();
    }

    /** Its first expression is a new object, so that each list keeps a translation of its own. */
    private static List<Expression> withoutOne(List<Expression> values) {
        return Stream.concat(
                        Stream.of(values.getFirst().rotate(0)), values.stream().skip(2))
                .toList();
    }
}
