package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A multilinear polynomial in n variables, as its 2ⁿ values on the Boolean cube. The package's description gives the
 * order of the variables. No method changes the values.
 */
public final class Multilinear implements AutoCloseable {
    private static final int MAX_VARIABLES = 62;
    private static final Expression FOLD =
            Table.fold(Expression.column("low"), Expression.column("high"), Expression.parameter("point"));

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
        return new Multilinear(scope.tidy(() -> {
            FieldVector table = scope.vector(field, 1).pad(1L << point.size());
            long half = 1;
            for (FieldElement coordinate : point.reversed()) {
                FieldVector low = table.slice(0, half);
                low.subInPlace(table.slice(half, 2 * half).addScaledInPlace(low, coordinate));
                half *= 2;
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
            for (FieldElement challenge : challenges) {
                Table.Halves halves = Table.of(table).split(order);
                Evaluation folding = FOLD.with("point", challenge);
                table = halves.high()
                        .bind(halves.low().bind(folding, "low"), "high")
                        .evaluate();
            }
            return table;
        }));
    }
}
