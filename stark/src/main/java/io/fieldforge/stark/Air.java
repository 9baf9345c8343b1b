package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement about a trace: its columns, its public values, and constraints that are zero in every row. A constraint may read the
 * next row of a column, by {@code rotate(1)} or {@code a[1]}; after the last row, that is the first. Thread-safe.
 *
 * {@snippet :
 * Air doubling = Air.of(SmallFields.BABY_BEAR, List.of("a"), List.of("start"), List.of(
 *         Expression.parse("is_first * (a - start)"),
 *         Expression.parse("is_transition * (a[1] - 2 * a)")));
 * }
 */
public final class Air {
    /** The most columns, and the most public values. */
    public static final int MAX_NAMES = 1 << 14;

    /** The highest degree of a constraint. */
    static final int MAX_DEGREE = 65;

    /** Zero in every row but the first, where it is not 1 but the number of rows. */
    public static final Expression IS_FIRST = Expression.column(Selector.IS_FIRST.text());

    /** Zero in every row but the last, where it is not 1. */
    public static final Expression IS_LAST = Expression.column(Selector.IS_LAST.text());

    /** Zero in the last row alone. It differs from row to row. */
    public static final Expression IS_TRANSITION = Expression.column(Selector.IS_TRANSITION.text());

    private final PrimeField field;
    private final List<String> columns;
    private final List<String> publicNames;
    private final List<Expression> constraints;
    private final OptionalLong rows;
    private final List<Degree> degrees;
    private final boolean readsNextRow;

    private Air(
            PrimeField field,
            List<String> columns,
            List<String> publicNames,
            List<Expression> constraints,
            OptionalLong rows) {
        this.field = field;
        this.columns = List.copyOf(columns);
        this.publicNames = List.copyOf(publicNames);
        this.constraints = List.copyOf(constraints);
        this.rows = rows;
        checkNames();
        degrees = Degree.ofConstraints(this);
        readsNextRow = degrees.stream().anyMatch(Degree::readsNextRow);
    }

    /**
     * Returns the statement.
     *
     * @param columns the names of the trace's columns, in order
     * @param publicNames the names of the public values, in order
     * @param constraints expressions of those and of the three selectors
     * @throws InvalidInputException if a name is unknown or given twice, a constraint reads another row than its own and the next, or
     *     a limit of this class is passed
     */
    public static Air of(
            PrimeField field, List<String> columns, List<String> publicNames, List<Expression> constraints) {
        return new Air(field, columns, publicNames, constraints, OptionalLong.empty());
    }

    /**
     * Returns this statement about a trace of exactly that many rows. Without it, the prover chooses how many there are.
     *
     * @param rows the height of the trace
     * @throws InvalidInputException if that is not a power of two
     */
    public Air withRows(long rows) {
        if (rows < 1 || Long.bitCount(rows) != 1) {
            throw new InvalidInputException("a trace's rows are a power of two, not " + rows);
        }
        return new Air(field, columns, publicNames, constraints, OptionalLong.of(rows));
    }

    /** Returns the height of the trace, if the statement fixes it. */
    public OptionalLong rows() {
        return rows;
    }

    /** Returns the field of the trace. */
    public PrimeField field() {
        return field;
    }

    /** Returns the names of the columns. */
    public List<String> columns() {
        return columns;
    }

    /** Returns the names of the public values. */
    public List<String> publicNames() {
        return publicNames;
    }

    /** Returns the constraints. */
    public List<Expression> constraints() {
        return constraints;
    }

    /** Into how many polynomials of the trace's degree the quotient is cut: a power of two. */
    int quotientChunks() {
        return Integer.highestOneBit(
                2 * degrees.stream().mapToInt(Degree::chunks).max().orElseThrow() - 1);
    }

    /** The most columns and selectors that one term of a constraint multiplies. */
    int degree() {
        return degrees.stream()
                .mapToInt(degree -> degree.columns() + degree.extra())
                .max()
                .orElseThrow();
    }

    /** With one row the columns are constants, and the quotient's chunks have room for only so many factors is_transition. */
    boolean fitsOneRow() {
        int chunks = quotientChunks();
        return degrees.stream().allMatch(degree -> degree.extra() <= chunks);
    }

    boolean readsNextRow() {
        return readsNextRow;
    }

    /** The public values by name. */
    Map<String, FieldElement> named(List<FieldElement> publicValues) {
        if (publicValues.size() != publicNames.size()) {
            throw new InvalidInputException("expected %s public values, %s, but got %s"
                    .formatted(publicNames.size(), publicNames, publicValues.size()));
        }
        for (int i = 0; i < publicValues.size(); i++) {
            if (!publicValues.get(i).field().equals(field)) {
                throw new InvalidInputException("the public value '%s' is of %s, and the AIR is over %s"
                        .formatted(publicNames.get(i), publicValues.get(i).field(), field));
            }
        }
        return IntStream.range(0, publicNames.size())
                .boxed()
                .collect(Collectors.toMap(publicNames::get, publicValues::get));
    }

    private void checkNames() {
        if (columns.isEmpty() || constraints.isEmpty() || Math.max(columns.size(), publicNames.size()) > MAX_NAMES) {
            throw new InvalidInputException(
                    "an AIR has a constraint, 1 to " + MAX_NAMES + " columns, and at most as many public values");
        }
        Set<String> publicSet = Set.copyOf(publicNames);
        Set<String> known =
                new HashSet<>(Stream.of(Selector.values()).map(Selector::text).toList());
        for (String name : Stream.concat(columns.stream(), publicNames.stream()).toList()) {
            if (name.isEmpty() || !known.add(name)) {
                throw new InvalidInputException("the name '" + name + "' is empty, given twice, or that of a selector");
            }
        }
        for (int i = 0; i < constraints.size(); i++) {
            if (publicSet.containsAll(constraints.get(i).names())) {
                throw new InvalidInputException(
                        "constraint " + i + " reads no column or selector; multiply it by is_first");
            }
            for (String name : constraints.get(i).names()) {
                if (!known.contains(name)) {
                    throw new InvalidInputException(
                            "constraint " + i + " uses '" + name + "', which is no column, public value or selector");
                }
            }
        }
    }
}
