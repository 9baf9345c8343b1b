package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import java.util.List;
import java.util.function.UnaryOperator;

/** A formula with its layout, for any field. Keep each in a constant: a field finds its routine by identity. */
public final class Recipe {
    public static final Recipe ADD =
            of(Layout.of(1, 1, 1), in -> List.of(in.get(0).add(in.get(1))));
    public static final Recipe SUBTRACT =
            of(Layout.of(1, 1, 1), in -> List.of(in.get(0).sub(in.get(1))));
    public static final Recipe MULTIPLY =
            of(Layout.of(1, 1, 1), in -> List.of(in.get(0).mul(in.get(1))));
    public static final Recipe NEGATE =
            of(Layout.of(1, 1), in -> List.of(in.getFirst().neg()));
    public static final Recipe SQUARE =
            of(Layout.of(1, 1), in -> List.of(in.getFirst().square()));

    /** a·b + c. */
    public static final Recipe MULTIPLY_ADD =
            of(Layout.of(1, 1, 1, 1), in -> List.of(in.get(0).mul(in.get(1)).add(in.get(2))));

    private final Layout layout;
    private final UnaryOperator<List<Term>> body;

    private Recipe(Layout layout, UnaryOperator<List<Term>> body) {
        this.layout = layout;
        this.body = body;
    }

    public static Recipe of(Layout layout, UnaryOperator<List<Term>> body) {
        return new Recipe(layout, body);
    }

    Routine printFor(RowArithmetic field) {
        return field.print(Formula.of(field.type(), layout.inputs().size(), body), layout);
    }
}
