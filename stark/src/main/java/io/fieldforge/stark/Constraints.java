package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An {@link Air}'s constraints at work: on the device for the prover, and at one point for the verifier. */
final class Constraints {
    /** No column or public value can have this name. */
    private static final String ALPHA = "";

    private final Air air;
    private final Map<String, Integer> columnNumbers;

    /** The first constraint has the highest power of α, as in Plonky3. */
    private final Expression combined;

    Constraints(Air air) {
        this.air = air;
        columnNumbers =
                IntStream.range(0, air.columns().size()).boxed().collect(Collectors.toMap(air.columns()::get, i -> i));
        combined = Combination.of(air.constraints().reversed(), ALPHA);
    }

    /** The combination over xⁿ − 1 on a coset of the rows, given each column there. */
    FieldVector quotient(
            IntFunction<FieldVector> columns,
            Domain coset,
            Domain rows,
            Map<String, FieldElement> publicValues,
            FieldElement alpha) {
        return bind(combined, columns, coset, rows, publicValues)
                .with(ALPHA, alpha)
                .evaluate()
                .mulInPlace(alpha.field()
                        .lift(Selector.vanishing(coset.shift(), rows).inverse()));
    }

    /** The combination at a point, given each column there and in the next row. */
    FieldElement at(
            FieldElement point,
            Domain rows,
            List<FieldElement> local,
            List<FieldElement> next,
            Map<String, FieldElement> publicValues,
            FieldElement alpha) {
        Field extension = point.field();
        List<FieldElement> values =
                Expression.interpret(air.constraints(), air.field(), new Expression.Interpreter<>() {
                    @Override
                    public FieldElement name(String name, long rotation) {
                        Integer column = columnNumbers.get(name);
                        if (column != null) {
                            return (rotation == 0 ? local : next).get(column);
                        }
                        FieldElement value = publicValues.get(name);
                        return value != null
                                ? extension.lift(value)
                                : selector(name).at(point, rows);
                    }

                    @Override
                    public FieldElement constant(FieldElement value) {
                        return extension.lift(value);
                    }

                    @Override
                    public FieldElement add(FieldElement a, FieldElement b) {
                        return a.add(b);
                    }

                    @Override
                    public FieldElement sub(FieldElement a, FieldElement b) {
                        return a.sub(b);
                    }

                    @Override
                    public FieldElement mul(FieldElement a, FieldElement b) {
                        return a.mul(b);
                    }
                });
        return Combination.of(values.reversed(), alpha);
    }

    /** Names the first row in which a constraint is not zero, and the first such constraint there. */
    Optional<String> firstViolation(
            IntFunction<FieldVector> columns, Domain rows, Map<String, FieldElement> publicValues) {
        Scope scope = columns.apply(0).scope();
        long firstRow = rows.size();
        String message = null;
        try (FieldVector zeros = scope.zeros(air.field(), rows.size())) {
            for (int i = 0; i < air.constraints().size(); i++) {
                Expression constraint = air.constraints().get(i);
                long row = scope.tidyAll(() -> bind(constraint, columns, rows, rows, publicValues)
                                .evaluate()
                                .firstDifference(zeros))
                        .orElse(firstRow);
                if (row < firstRow) {
                    firstRow = row;
                    message = "row " + row + " breaks constraint " + i + ", " + constraint + " (both count from 0)";
                }
            }
        }
        return Optional.ofNullable(message);
    }

    private Evaluation bind(
            Expression expression,
            IntFunction<FieldVector> columns,
            Domain coset,
            Domain rows,
            Map<String, FieldElement> publicValues) {
        Evaluation evaluation = Evaluation.of(List.of(expression));
        Scope scope = columns.apply(0).scope();
        for (String name : expression.names()) {
            Integer column = columnNumbers.get(name);
            FieldElement value = publicValues.get(name);
            if (column != null) {
                evaluation.with(name, columns.apply(column));
            } else if (value != null) {
                evaluation.with(name, value);
            } else if (!name.equals(ALPHA)) {
                evaluation.with(name, selector(name).on(scope, coset, rows));
            }
        }
        return evaluation;
    }

    private static Selector selector(String name) {
        return Selector.valueOf(name.toUpperCase(Locale.ROOT));
    }
}
