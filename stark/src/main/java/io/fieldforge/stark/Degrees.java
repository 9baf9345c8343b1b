package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The degrees of an AIR, and the number of chunks of its quotient. In n rows, a column, is_first and is_last are polynomials of degree n − 1, and
 * is_transition is one of degree 1. The plain degree of an expression counts the factors of the first kind, and a periodic column among them.
 */
final class Degrees {
    private final Field field;
    private final Names names;
    private final List<Expression> constraints;
    private final Map<String, Integer> periods;
    private final List<Long> plain;
    private final List<Long> transitions;

    /** The highest plain degree of the lookups' constraints, with each lookup in a column of its own; 0 if there is none. */
    private final long ofLookups;

    Degrees(
            Field field,
            Names names,
            List<Expression> constraints,
            List<Lookup> lookups,
            List<Air.Periodic> periodicColumns) {
        this.field = field;
        this.names = names;
        this.constraints = constraints;
        periods = periodicColumns.stream()
                .collect(Collectors.toMap(
                        Air.Periodic::name, column -> column.values().size()));
        plain = plain(constraints);
        transitions = Interpreters.degrees(constraints, field, (name, _) -> isTransition(name) ? 1L : 0L);
        ofLookups = lookups.stream()
                .mapToLong(lookup -> Math.max(2, ofFraction(lookup.terms())))
                .max()
                .orElse(0);
        if (Math.max(ofLookups, Math.max(highest(plain), highest(transitions))) > Air.MAX_DEGREE) {
            throw new InvalidInputException("a constraint's degree is past the limit of " + Air.MAX_DEGREE);
        }
    }

    /** The plain degree of f·Π dⱼ − Σ countⱼ·Π (the other d), where dⱼ has the degree of tuple j. */
    long ofFraction(List<Lookup.Term> terms) {
        long denominator = 0;
        long excess = 1;
        for (Lookup.Term term : terms) {
            List<Long> degrees = plain(term.expressions());
            long tuple = Math.min(
                    Air.MAX_DEGREE, highest(degrees.subList(0, term.values().size())));
            denominator += tuple;
            excess = Math.max(excess, degrees.getLast() - tuple);
        }
        return denominator + excess;
    }

    /** The most columns and selectors that one term of a constraint multiplies. */
    int factors() {
        return (int) IntStream.range(0, plain.size())
                .mapToLong(i -> plain.get(i) + transitions.get(i))
                .reduce(ofLookups, Math::max);
    }

    /** The chunks of a single AIR. Dividing by xⁿ − 1 takes one off. What is_transition adds past the slack of the columns must fit too, for n = 2. */
    int chunksAlone() {
        return powerOfTwo(IntStream.range(0, plain.size())
                .mapToLong(i -> plain.get(i) - 1 + Math.ceilDiv(Math.max(0, transitions.get(i) - plain.get(i) + 1), 2))
                .reduce(1, Math::max));
    }

    /** The chunks of a table of a machine, by Plonky3's rule, which looks at the height only where there are periodic columns. */
    int chunksInMachine(long rows) {
        long degree = periods.isEmpty()
                ? Math.max(ofLookups, highest(plain))
                : Math.ceilDiv(asPolynomial(rows) - 1, Math.max(1, rows - 1));
        return powerOfTwo(Math.max(1, degree - 1));
    }

    /** Whether the quotient has room in so many chunks. Only many factors is_transition can take that. */
    boolean fit(long rows, int chunks) {
        return asPolynomial(rows) - rows < chunks * rows;
    }

    private long asPolynomial(long rows) {
        long ofConstraints = highest(Interpreters.degrees(constraints, field, (name, _) -> switch (names.kindOf(name)) {
            case PUBLIC -> 0L;
            case PERIODIC -> rows - rows / Objects.requireNonNull(periods.get(name));
            default -> isTransition(name) ? 1L : rows - 1;
        }));
        return Math.max(ofConstraints, ofLookups * (rows - 1));
    }

    private List<Long> plain(List<Expression> expressions) {
        return Interpreters.degrees(
                expressions,
                field,
                (name, _) -> isTransition(name) || names.kindOf(name) == Names.Kind.PUBLIC ? 0L : 1L);
    }

    private static boolean isTransition(String name) {
        return name.equals(Selector.IS_TRANSITION.text());
    }

    private static long highest(List<Long> degrees) {
        return degrees.stream().reduce(0L, Math::max);
    }

    private static int powerOfTwo(long atLeast) {
        return (int) Long.highestOneBit(2 * atLeast - 1);
    }
}
