package io.fieldforge.compute;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/** Products of an extension's vector and one of its prime field. Lifted first, they would take the square of the degree in products. */
final class MixedArithmetic {
    private static final Expression PRODUCT = Expression.column("wide").mul(Expression.column("narrow"));
    private static final Expression SCALED_SUM =
            Expression.column("wide").add(Expression.column("narrow").mul(Expression.parameter("scalar")));

    private MixedArithmetic() {}

    /** Multiplies each coefficient of an item by the item's factor. The factors repeat if they are too few. */
    static void multiply(Call call, Field prime, Span out, Span wide, Span factors) {
        int bytes = factors.itemBytes();
        int degree = wide.itemBytes() / bytes;
        Span repeated = call.temporary().allocate(factors.length() * degree, bytes);
        call.stream().moves().rearrange(repeated, factors, Moves.Layout.repeatingRows(1, degree));
        call.stream().field(prime).combine(FieldOps.Operation.MULTIPLY, out.split(bytes), wide.split(bytes), repeated);
    }

    static FieldElement innerProduct(FieldVector wide, FieldVector narrow) {
        return PRODUCT.with("wide", wide).with("narrow", narrow).sum();
    }

    static void addScaledInPlace(FieldVector wide, FieldVector narrow, FieldElement scalar) {
        SCALED_SUM
                .with("wide", wide)
                .with("narrow", narrow)
                .with("scalar", scalar)
                .evaluateInto(List.of(wide));
    }
}
