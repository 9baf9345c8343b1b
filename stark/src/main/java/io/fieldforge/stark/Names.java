package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.Expression;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What each name of an AIR stands for, and in which rows its expressions read it. Making this checks all that. */
final class Names {
    /** The names that the prover makes start with this, and no user's name does. */
    static final String OWN = "\0";

    enum Kind {
        COLUMN,
        FIXED,
        PERIODIC,
        PUBLIC,
        SELECTOR
    }

    private final Map<String, Kind> kinds = new HashMap<>();
    private final Set<String> read = new HashSet<>();
    private final Set<Kind> readInNextRow = EnumSet.noneOf(Kind.class);

    Names(AirBuilder air) {
        if (air.columns.isEmpty()
                || air.constraints.size() + air.lookups.size() == 0
                || Stream.of(air.columns, air.fixedColumns, air.periodicColumns, air.publicNames, air.lookups)
                        .anyMatch(list -> list.size() > Air.MAX_NAMES)) {
            throw new InvalidInputException("an AIR has a constraint or a lookup, 1 to " + Air.MAX_NAMES
                    + " columns, and at most as many of each other part");
        }
        Stream.of(Selector.values()).forEach(selector -> declare(selector.text(), Kind.SELECTOR));
        air.columns.forEach(name -> declare(name, Kind.COLUMN));
        air.fixedColumns.forEach(name -> declare(name, Kind.FIXED));
        air.periodicColumns.forEach(column -> declare(column.name(), Kind.PERIODIC));
        air.publicNames.forEach(name -> declare(name, Kind.PUBLIC));
        for (int i = 0; i < air.constraints.size(); i++) {
            if (EnumSet.of(Kind.PUBLIC).containsAll(use("constraint " + i, List.of(air.constraints.get(i))))) {
                throw new InvalidInputException(
                        "constraint " + i + " reads no column or selector; multiply it by is_first");
            }
        }
        for (int i = 0; i < air.lookups.size(); i++) {
            if (!Collections.disjoint(
                    use("lookup " + i, air.lookups.get(i).expressions()), EnumSet.of(Kind.SELECTOR, Kind.PERIODIC))) {
                throw new InvalidInputException(
                        "lookup " + i + " reads a selector or a periodic column; use a fixed column instead");
            }
        }
        noteRows(
                air.field,
                Stream.concat(
                                air.constraints.stream(),
                                air.lookups.stream().flatMap(lookup -> lookup.expressions().stream()))
                        .toList());
    }

    Kind kindOf(String name) {
        return Objects.requireNonNull(kinds.get(name));
    }

    boolean isRead(String name) {
        return read.contains(name);
    }

    boolean readsNextRow(Kind kind) {
        return readInNextRow.contains(kind);
    }

    private void declare(String name, Kind kind) {
        if (name.isEmpty() || name.startsWith(OWN) || kinds.putIfAbsent(name, kind) != null) {
            throw new InvalidInputException("the name '" + name + "' is empty, given twice, or that of a selector");
        }
    }

    private Set<Kind> use(String reader, List<Expression> expressions) {
        Set<Kind> used = EnumSet.noneOf(Kind.class);
        for (Expression expression : expressions) {
            for (String name : expression.names()) {
                if (!kinds.containsKey(name)) {
                    throw new InvalidInputException(
                            reader + " uses '" + name + "', which is no column, public value or selector");
                }
                read.add(name);
                used.add(kindOf(name));
            }
        }
        return used;
    }

    private void noteRows(Field field, List<Expression> expressions) {
        Interpreters.degrees(expressions, field, (name, rotation) -> {
            if (rotation != 0) {
                if (rotation != 1 || (kindOf(name) != Kind.COLUMN && kindOf(name) != Kind.FIXED)) {
                    throw new InvalidInputException(
                            "an expression reads %s[%s], but only a column or a fixed column can be read in another row, and only in the next"
                                    .formatted(name, rotation));
                }
                readInNextRow.add(kindOf(name));
            }
            return 0L;
        });
    }
}
