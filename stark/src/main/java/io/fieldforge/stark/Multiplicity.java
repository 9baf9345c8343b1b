package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import java.util.ArrayList;
import java.util.List;

/** A column that is the count of one member of a bus, times a constant factor. */
record Multiplicity(Buses.Bus bus, Buses.Member member, FieldElement factor) {
    static Multiplicity find(Buses buses, int table, Air air, String column) {
        List<Multiplicity> readers = new ArrayList<>();
        for (Buses.Bus bus : buses.all()) {
            bus.members().stream()
                    .filter(member -> member.table() == table
                            && member.term().count().names().contains(column))
                    .forEach(member -> readers.add(
                            new Multiplicity(bus, member, factorOf(member.term().count(), air.field()))));
        }
        if (!air.columns().contains(column)
                || readers.size() != 1
                || readers.getFirst().factor.isZero()) {
            throw new InvalidInputException("'" + column + "' must be a column of '" + air.name()
                    + "' that, but for its sign, is the count of just one lookup");
        }
        return readers.getFirst();
    }

    /** The column's values, which make the member cancel the rest of its bus. */
    FieldVector count(Traces traces) {
        return traces.scope()
                .vector(factor.field(), new Traffic(bus, traces).othersCounts(member))
                .mulInPlace(factor.neg().inverse());
    }

    /** Zero unless the count is a multiple of one column, in its own row. */
    private static FieldElement factorOf(Expression count, PrimeField field) {
        List<Expression> alone = List.of(count);
        boolean isMultiple = count.names().size() == 1
                && Interpreters.degrees(alone, field, (_, rotation) -> 1 + rotation)
                                .getFirst()
                        == 1
                && Interpreters.values(alone, field, (_, _) -> field.zero())
                        .getFirst()
                        .isZero();
        return isMultiple
                ? Interpreters.values(alone, field, (_, _) -> field.one()).getFirst()
                : field.zero();
    }
}
