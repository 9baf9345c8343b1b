package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement about a trace: its columns, its public values, and constraints that are zero in every row. A constraint may read the
 * next row of a column, by {@code rotate(1)} or {@code a[1]}; after the last row, that is the first. As a table of a {@link Machine}, it may also
 * have fixed columns, periodic columns and lookups, which the {@link #builder} adds. Thread-safe.
 *
 * {@snippet :
 * Air doubling = Air.of(SmallFields.BABY_BEAR, List.of("a"), List.of("start"), List.of(
 *         Expression.parse("is_first * (a - start)"),
 *         Expression.parse("is_transition * (a[1] - 2 * a)")));
 * }
 */
public final class Air {
    /** The most columns of each kind, the most public values, and the most lookups. */
    public static final int MAX_NAMES = 1 << 14;

    /** The highest degree of a constraint. */
    static final int MAX_DEGREE = 65;

    /** Zero in every row but the first, where it is not 1 but the number of rows. */
    public static final Expression IS_FIRST = Expression.column(Selector.IS_FIRST.text());

    /** Zero in every row but the last, where it is not 1. */
    public static final Expression IS_LAST = Expression.column(Selector.IS_LAST.text());

    /** Zero in the last row alone. It differs from row to row. */
    public static final Expression IS_TRANSITION = Expression.column(Selector.IS_TRANSITION.text());

    private final String name;
    private final PrimeField field;
    private final List<String> columns;
    private final List<String> fixedColumns;
    private final List<Periodic> periodicColumns;
    private final List<String> publicNames;
    private final List<Expression> constraints;
    private final List<Lookup> lookups;
    private final OptionalLong rows;
    private final Names names;
    private final Degrees degrees;

    /** A column that repeats its values. */
    public record Periodic(String name, List<FieldElement> values) {
        /**
         * Copies the values.
         *
         * @throws InvalidInputException unless their number is a power of two
         */
        public Periodic {
            values = List.copyOf(values);
            if (Integer.bitCount(values.size()) != 1) {
                throw new InvalidInputException(
                        "the period of '" + name + "' must be a power of two, not " + values.size());
            }
        }
    }

    Air(AirBuilder parts, OptionalLong rows) {
        name = parts.name;
        field = parts.field;
        columns = List.copyOf(parts.columns);
        fixedColumns = List.copyOf(parts.fixedColumns);
        periodicColumns = List.copyOf(parts.periodicColumns);
        publicNames = List.copyOf(parts.publicNames);
        constraints = List.copyOf(parts.constraints);
        lookups = List.copyOf(parts.lookups);
        this.rows = rows;
        names = new Names(parts);
        degrees = new Degrees(field, names, constraints, lookups, periodicColumns);
        periodicColumns.forEach(
                column -> column.values.forEach(value -> requireInField("a value of '" + column.name + "'", value)));
    }

    /** Returns a builder of an AIR over a field. */
    public static AirBuilder builder(PrimeField field) {
        return new AirBuilder(field);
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
        return builder(field)
                .columns(columns.toArray(String[]::new))
                .publicValues(publicNames.toArray(String[]::new))
                .constraints(constraints)
                .build();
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
        AirBuilder parts = builder(field).name(name).constraints(constraints);
        parts.columns.addAll(columns);
        parts.fixedColumns.addAll(fixedColumns);
        parts.periodicColumns.addAll(periodicColumns);
        parts.publicNames.addAll(publicNames);
        parts.lookups.addAll(lookups);
        return new Air(parts, OptionalLong.of(rows));
    }

    /** Returns the name of the table. */
    public String name() {
        return name;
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

    /** Returns the names of the fixed columns. */
    public List<String> fixedColumns() {
        return fixedColumns;
    }

    /** Returns the periodic columns. */
    public List<Periodic> periodicColumns() {
        return periodicColumns;
    }

    /** Returns the names of the public values. */
    public List<String> publicNames() {
        return publicNames;
    }

    /** Returns the constraints. */
    public List<Expression> constraints() {
        return constraints;
    }

    /** Returns the lookups. */
    public List<Lookup> lookups() {
        return lookups;
    }

    /** Returns the columns, of any kind, that no constraint or lookup reads. That is mostly a mistake, as a proof says nothing of them. */
    public List<String> unreadColumns() {
        return Stream.of(
                        columns.stream(),
                        fixedColumns.stream(),
                        periodicColumns.stream().map(Periodic::name))
                .flatMap(Function.identity())
                .filter(column -> !names.isRead(column))
                .toList();
    }

    Names names() {
        return names;
    }

    Degrees degrees() {
        return degrees;
    }

    /** The public values by name. */
    Map<String, FieldElement> named(List<FieldElement> publicValues) {
        if (publicValues.size() != publicNames.size()) {
            throw new InvalidInputException("expected %s public values, %s, but got %s"
                    .formatted(publicNames.size(), publicNames, publicValues.size()));
        }
        IntStream.range(0, publicNames.size())
                .forEach(i -> requireInField("the public value '" + publicNames.get(i) + "'", publicValues.get(i)));
        return IntStream.range(0, publicNames.size())
                .boxed()
                .collect(Collectors.toMap(publicNames::get, publicValues::get));
    }

    private void requireInField(String what, FieldElement value) {
        if (!value.field().equals(field)) {
            throw new InvalidInputException(what + " is of " + value.field() + ", and the AIR is over " + field);
        }
    }
}
