package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A multilinear polynomial in n variables, as its 2ⁿ values on the Boolean cube. The package's description gives the
 * order of the variables. No method changes the values.
 */
public final class Multilinear implements AutoCloseable {
    private static final int MAX_VARIABLES = 62;
    /** So many variables go in one pass, which then has a third of the launches, and little more traffic than its larger table. */
    private static final int STEP = 3;

    /** For each number of variables, the value of a table whose parts are the columns, at the coordinates that are the parameters. */
    private static final List<Expression> FOLDS = IntStream.rangeClosed(0, STEP)
            .mapToObj(variables -> folded(0, 1 << variables, 0))
            .toList();

    /** The host makes the table of eq for so many variables at a time, and the device multiplies those tables. */
    private static final int EQ_STEP = 4;

    private final FieldVector values;

    private Multilinear(FieldVector values) {
        this.values = values;
    }

    /**
     * Returns the polynomial with these values, which are not copied. Their number must be a power of two.
     *
     * @param values the value at each corner of the cube
     * @throws InvalidInputException if it is not
     */
    public static Multilinear of(FieldVector values) {
        if (Long.bitCount(values.length()) != 1) {
            throw new InvalidInputException(
                    "a multilinear polynomial has a power of two of values, not " + values.length());
        }
        return new Multilinear(values);
    }

    /**
     * Returns the table of eq(point, x) = Π eq(pointᵢ, xᵢ) over all x.
     *
     * @param point a coordinate for each of the variables in question
     * @throws InvalidInputException if there are over 62 coordinates
     */
    public static Multilinear eq(Scope scope, Field field, List<FieldElement> point) {
        if (point.size() > MAX_VARIABLES) {
            throw new InvalidInputException("a table cannot have " + point.size() + " variables");
        }
        List<FieldElement> factors = new ArrayList<>();
        for (int end = point.size(); end > 0 || factors.isEmpty(); end -= EQ_STEP) {
            factors.addAll(eqValues(field, point.subList(Math.max(0, end - EQ_STEP), end)));
        }
        return new Multilinear(scope.tidy(() -> {
            FieldVector all = scope.vector(field, factors);
            FieldVector table = all.slice(0, Math.min(all.length(), 1 << EQ_STEP));
            for (long first = table.length(); first < all.length(); first += 1 << EQ_STEP) {
                table = all.slice(first, Math.min(all.length(), first + (1 << EQ_STEP)))
                        .outer(table);
            }
            return table;
        }));
    }

    /**
     * Returns eq(u, v) = Π eq(uᵢ, vᵢ), on the host, as a verifier needs it.
     *
     * @throws InvalidInputException if the points differ in length
     */
    public static FieldElement eq(Field field, List<FieldElement> u, List<FieldElement> v) {
        if (u.size() != v.size()) {
            throw new InvalidInputException("the points have " + u.size() + " and " + v.size() + " coordinates");
        }
        return IntStream.range(0, u.size())
                .mapToObj(i -> Polynomial.eq(u.get(i), v.get(i)))
                .reduce(field.one(), FieldElement::mul);
    }

    /** Returns the values of {@link #eq(Scope, Field, List)} on the host, as a verifier needs them. */
    public static List<FieldElement> eqValues(Field field, List<FieldElement> point) {
        FieldElement[] table = new FieldElement[Math.toIntExact(1L << Math.min(point.size(), Integer.SIZE))];
        table[0] = field.one();
        int known = 1;
        for (FieldElement coordinate : point.reversed()) {
            FieldElement factor = field.lift(coordinate);
            for (int i = 0; i < known; i++) {
                table[known + i] = table[i].mul(factor);
                table[i] = table[i].sub(table[known + i]);
            }
            known *= 2;
        }
        return List.of(table);
    }

    /** Returns the number of variables. */
    public int variables() {
        return Long.numberOfTrailingZeros(values.length());
    }

    /** Returns the vector of values itself. */
    public FieldVector values() {
        return values;
    }

    /**
     * Returns the polynomial in the other variables, with the first ones set to {@code point}.
     *
     * @param point a coordinate for each of the variables in question
     */
    public Multilinear fixFirst(List<FieldElement> point) {
        return fix(point, VariableOrder.FIRST_TO_LAST);
    }

    /**
     * Returns the polynomial in the other variables, with the last ones set to {@code point}.
     *
     * @param point a coordinate for each of the variables in question
     */
    public Multilinear fixLast(List<FieldElement> point) {
        return fix(point.reversed(), VariableOrder.LAST_TO_FIRST);
    }

    /**
     * Returns the value at a point with a coordinate for each variable. The point may be in an extension of the values' field.
     *
     * @param point a coordinate for each of the variables in question
     * @throws InvalidInputException if there is another number of coordinates
     */
    public FieldElement evaluate(List<FieldElement> point) {
        if (point.size() != variables()) {
            throw new InvalidInputException(
                    "the point has " + point.size() + " coordinates, for " + variables() + " variables");
        }
        return values.withScope(own -> {
            try (Multilinear constant = new Multilinear(own).fixFirst(point)) {
                return constant.values.get(0);
            }
        });
    }

    /** Closes the vector of values. */
    @Override
    public void close() {
        values.close();
    }

    @Override
    public String toString() {
        return "multilinear polynomial in " + variables() + " variables over " + values.field();
    }

    private Multilinear fix(List<FieldElement> challenges, VariableOrder order) {
        if (challenges.size() > variables()) {
            throw new InvalidInputException("cannot fix " + challenges.size() + " of " + variables() + " variables");
        }
        return new Multilinear(values.scope().tidy(() -> {
            FieldVector table = challenges.isEmpty() ? values.copy() : values;
            for (int done = 0, count; done < challenges.size(); done += count) {
                // Two variables take two passes, which spares a GPU a kernel.
                count = challenges.size() - done >= STEP ? STEP : 1;
                Evaluation folding = Evaluation.of(List.of(FOLDS.get(count)));
                List<Table> parts = List.of(Table.of(table));
                for (int k = 0; k < count; k++) {
                    folding.with("point" + k, challenges.get(done + k));
                    parts = parts.stream()
                            .map(part -> part.split(order))
                            .flatMap(halves -> Stream.of(halves.low(), halves.high()))
                            .toList();
                }
                for (int i = 0; i < parts.size(); i++) {
                    parts.get(i).bind(folding, "part" + i);
                }
                table = folding.evaluate();
            }
            return table;
        }));
    }

    private static Expression folded(int first, int parts, int variable) {
        return parts == 1
                ? Expression.column("part" + first)
                : Table.fold(
                        folded(first, parts / 2, variable + 1),
                        folded(first + parts / 2, parts / 2, variable + 1),
                        Expression.parameter("point" + variable));
    }
}
