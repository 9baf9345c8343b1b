package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Collects the parts of an {@link Air}. Each method adds to what is there, and returns this. Text is read by {@link Expression#parse}.
 *
 * {@snippet :
 * Air range = Air.builder(SmallFields.BABY_BEAR).name("range").fixed("v").columns("m").receive("byte", "v", "m").build();
 * Air sums = Air.builder(SmallFields.BABY_BEAR).name("sums").columns("a", "b", "c")
 *         .constraints("a + b - c")
 *         .send("byte", "c", "1")
 *         .build();
 * }
 */
public final class AirBuilder {
    final PrimeField field;
    final List<String> columns = new ArrayList<>();
    final List<String> fixedColumns = new ArrayList<>();
    final List<Air.Periodic> periodicColumns = new ArrayList<>();
    final List<String> publicNames = new ArrayList<>();
    final List<Expression> constraints = new ArrayList<>();
    final List<Lookup> lookups = new ArrayList<>();
    String name = "main";

    AirBuilder(PrimeField field) {
        this.field = field;
    }

    /** Sets the name of the table in a {@link Machine}, which is otherwise "main". */
    public AirBuilder name(String table) {
        name = table;
        return this;
    }

    /** Adds columns of the trace, which the prover fills. */
    public AirBuilder columns(String... names) {
        columns.addAll(List.of(names));
        return this;
    }

    /** Adds columns whose values are part of the statement, and are committed once, by {@link Machine#setup}. Plonky3 calls them preprocessed. */
    public AirBuilder fixed(String... names) {
        fixedColumns.addAll(List.of(names));
        return this;
    }

    /** Adds a column that repeats some values, whose number is a power of two and at most the height. The verifier computes it itself. */
    public AirBuilder periodic(String column, List<FieldElement> values) {
        periodicColumns.add(new Air.Periodic(column, values));
        return this;
    }

    /** Adds public values. */
    public AirBuilder publicValues(String... names) {
        publicNames.addAll(List.of(names));
        return this;
    }

    /** Adds expressions that must be zero in every row. */
    public AirBuilder constraints(List<Expression> expressions) {
        constraints.addAll(expressions);
        return this;
    }

    /** Adds constraints from their text. */
    public AirBuilder constraints(String... texts) {
        return constraints(Stream.of(texts).map(Expression::parse).toList());
    }

    /** Adds a lookup. */
    public AirBuilder lookup(Lookup lookup) {
        lookups.add(lookup);
        return this;
    }

    /** Has each row send a tuple on a bus. The constraints must keep the count to 0 or 1; {@link #lookup} takes other bounds. */
    public AirBuilder send(String bus, List<Expression> tuple, Expression count) {
        return lookup(Lookup.on(bus, new Lookup.Term(tuple, count, 1)));
    }

    /** Has each row send a tuple, whose text has commas between its values. */
    public AirBuilder send(String bus, String tuple, String count) {
        return send(bus, parse(tuple), Expression.parse(count));
    }

    /** Has each row receive a tuple from a bus. The count is 0 or 1, or it is the multiplicity of a row that others look up. */
    public AirBuilder receive(String bus, List<Expression> tuple, Expression count) {
        return send(bus, tuple, count.neg());
    }

    /** Has each row receive a tuple, whose text has commas between its values. */
    public AirBuilder receive(String bus, String tuple, String count) {
        return receive(bus, parse(tuple), Expression.parse(count));
    }

    /**
     * Returns the AIR.
     *
     * @throws InvalidInputException if a name is unknown or given twice, an expression reads another row than its own and the next, a lookup reads
     *     a selector or a periodic column, or a limit of {@link Air} is passed
     */
    public Air build() {
        return new Air(this, OptionalLong.empty());
    }

    private static List<Expression> parse(String tuple) {
        return Stream.of(tuple.split(",", -1)).map(Expression::parse).toList();
    }
}
