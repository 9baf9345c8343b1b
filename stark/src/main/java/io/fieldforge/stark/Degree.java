package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.Set;

/** A bound on the degree of a constraint, for a trace of n rows: {@code columns}·(n − 1) + {@code extra}. */
record Degree(int columns, int extra, boolean readsNextRow) {
    private static final Degree CONSTANT = new Degree(0, 0, false);

    /** Also checks which rows the constraints read. */
    static List<Degree> ofConstraints(Air air) {
        Set<String> columns = Set.copyOf(air.columns());
        Set<String> publicNames = Set.copyOf(air.publicNames());
        return Expression.interpret(air.constraints(), air.field(), new Expression.Interpreter<>() {
            @Override
            public Degree name(String name, long rotation) {
                if (rotation != 0 && (rotation != 1 || !columns.contains(name))) {
                    throw new InvalidInputException(
                            "a constraint reads %s[%s], but only a column can be read in another row, and only in the next"
                                    .formatted(name, rotation));
                }
                if (publicNames.contains(name)) {
                    return CONSTANT;
                }
                return name.equals(Selector.IS_TRANSITION.text())
                        ? new Degree(0, 1, false)
                        : new Degree(1, 0, rotation != 0);
            }

            @Override
            public Degree constant(FieldElement value) {
                return CONSTANT;
            }

            @Override
            public Degree add(Degree a, Degree b) {
                return new Degree(
                        Math.max(a.columns, b.columns), Math.max(a.extra, b.extra), a.readsNextRow || b.readsNextRow);
            }

            @Override
            public Degree sub(Degree a, Degree b) {
                return add(a, b);
            }

            @Override
            public Degree mul(Degree a, Degree b) {
                if (Math.max(a.columns + b.columns, a.extra + b.extra) > Air.MAX_DEGREE) {
                    throw new InvalidInputException("a constraint's degree is past the limit of " + Air.MAX_DEGREE);
                }
                return new Degree(a.columns + b.columns, a.extra + b.extra, a.readsNextRow || b.readsNextRow);
            }
        });
    }

    /** Dividing by xⁿ − 1 takes one chunk off. What is extra beyond the slack of the columns must fit too, even for n = 2. */
    int chunks() {
        return Math.max(1, columns - 1 + Math.ceilDiv(Math.max(0, extra - columns + 1), 2));
    }
}
