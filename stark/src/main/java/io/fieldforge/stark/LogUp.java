package io.fieldforge.stark;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table's lookups, by Haböck's LogUp. Each tuple stands for the fraction count/d, where d is a fingerprint of it and its bus at the challenges α
 * and β. The permutation trace has a running sum, and then columns that each hold the sum of a few such fractions. The total of a table is its
 * terminal, and those of a machine add up to zero only if every bus balances.
 */
final class LogUp {
    static final String ALPHA = Names.OWN + "lookup alpha";
    static final String BETA = Names.OWN + "lookup beta";
    static final String TERMINAL = Names.OWN + "terminal";

    /** The element whose powers are the extension's basis. */
    static final String BASIS = Names.OWN + "basis";

    private static final String INVERSE = Names.OWN + "inverse ";

    private final Field extension;
    private final List<Fraction> fractions = new ArrayList<>();

    /** An element of the extension is committed as a column for each of its coefficients. */
    private final List<String> columns;

    private final List<Expression> denominators;

    /** The sum of a row's fractions, then each of them, and that sum again; given the inverses of the denominators. */
    private final List<Expression> entries;

    private record Fraction(Expression numerator, Expression denominator) {
        Fraction add(Fraction other) {
            return new Fraction(
                    numerator.mul(other.denominator).add(other.numerator.mul(denominator)),
                    denominator.mul(other.denominator));
        }
    }

    /** The permutation trace, and the total of its fractions. */
    record Trace(Matrix columns, FieldElement terminal) {}

    /** Lookups on one bus share a column as long as the quotient needs no more chunks for it. */
    LogUp(Field extension, Air air, List<Buses.Bus> buses, int widest, int chunks) {
        this.extension = extension;
        for (Buses.Bus bus : buses) {
            List<Lookup.Term> column = new ArrayList<>();
            for (Buses.Member member : bus.members()) {
                column.add(member.term());
                Fraction next = new Fraction(
                        member.term().count(),
                        fingerprint(bus.number(), member.term().values(), widest));
                if (column.size() > 1 && (bus.isLocal() || air.degrees().ofFraction(column) <= chunks + 1)) {
                    fractions.add(fractions.removeLast().add(next));
                } else {
                    column.subList(0, column.size() - 1).clear();
                    fractions.add(next);
                }
            }
        }
        columns = IntStream.range(0, fractions.isEmpty() ? 0 : (fractions.size() + 1) * extension.degree())
                .mapToObj(i -> Names.OWN + "permutation " + i)
                .toList();
        denominators = fractions.stream().map(Fraction::denominator).toList();
        List<Expression> values = IntStream.range(0, fractions.size())
                .mapToObj(i -> fractions.get(i).numerator.mul(Expression.column(INVERSE + i)))
                .toList();
        List<Expression> total =
                values.stream().reduce(Expression::add).stream().toList();
        entries = Stream.of(total, values, total).flatMap(List::stream).toList();
    }

    List<String> columns() {
        return columns;
    }

    /** They make each fraction right, and the running sum go from 0 to the terminal. It leaves out its own row. */
    List<Expression> constraints() {
        if (fractions.isEmpty()) {
            return List.of();
        }
        List<Expression> constraints = new ArrayList<>();
        for (int i = 0; i < fractions.size(); i++) {
            constraints.add(
                    element(List.of(i + 1)).mul(fractions.get(i).denominator).sub(fractions.get(i).numerator));
        }
        Expression before = element(List.of(0));
        Expression after =
                element(IntStream.rangeClosed(0, fractions.size()).boxed().toList());
        constraints.add(Air.IS_FIRST.mul(before));
        constraints.add(Air.IS_TRANSITION.mul(before.rotate(1).sub(after)));
        constraints.add(Air.IS_LAST.mul(Expression.parameter(TERMINAL).sub(after)));
        return constraints;
    }

    /** Computes the permutation trace from the table's columns on its rows. It leaves other vectors in the scope too. */
    Trace trace(Bindings rows) {
        long height = rows.height();
        FieldVector inverses =
                rows.evaluation(denominators).in(extension).evaluate().inverseInPlace();
        Evaluation evaluation = rows.evaluation(entries);
        IntStream.range(0, fractions.size())
                .forEach(i -> evaluation.with(INVERSE + i, inverses.slice(i * height, (i + 1) * height)));
        Evaluation.ValuesAndSums result = evaluation.evaluateAndSum(fractions.size() + 1);
        inverses.close();
        FieldVector sums = result.values().slice(0, height);
        sums.setInPlace(sums.exclusivePrefixSums());
        return new Trace(
                Matrix.ofColumns(result.values(), fractions.size() + 1),
                result.sums().getFirst());
    }

    /** α + (bus + 1)·β^widest − (v₀·βᵏ⁻¹ + … + vₖ₋₁). */
    private static Expression fingerprint(int bus, List<Expression> tuple, int widest) {
        Expression offset = Expression.parameter(ALPHA)
                .add(Expression.constant(bus + 1L)
                        .mul(Expression.parameter(BETA).pow(widest)));
        return tuple.isEmpty() ? offset : offset.sub(Combination.of(tuple.reversed(), BETA));
    }

    /** The sum of some columns of the extension. Their coefficients are added first, which is cheaper. */
    private Expression element(List<Integer> indices) {
        List<Expression> coefficients = IntStream.range(0, extension.degree())
                .mapToObj(k -> indices.stream()
                        .map(i -> Expression.column(columns.get(i * extension.degree() + k)))
                        .reduce(Expression::add)
                        .orElseThrow())
                .toList();
        return Combination.of(coefficients, BASIS);
    }
}
