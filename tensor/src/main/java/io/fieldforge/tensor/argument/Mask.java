package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Shape#mask} on a device: 1 at a tensor's entries, and 0 in its padding. */
final class Mask {
    private static final Expression WITHOUT_PADDING = Expression.parse("elements + all");
    private static final Expression WITH_PADDING = Expression.parse("elements + all + mask * entries");

    /** Null if there is no padding. */
    private final @Nullable Values ones;

    Mask(Scope scope, Shape shape, PrimeField field) {
        ones = shape.hasPadding() ? Values.of(Tensor.of(shape, scope.integers(1).repeat(shape.size())), field) : null;
    }

    /** Writes some elements of a tensor's polynomial, from {@code first} on, with one value added to all and another to the entries. Returns the target. */
    FieldVector addInto(
            FieldVector target, FieldVector elements, long first, FieldElement toAll, FieldElement toEntries) {
        Evaluation sum = ones == null
                ? WITHOUT_PADDING.with("all", toAll.add(toEntries))
                : WITH_PADDING
                        .with("all", toAll)
                        .with("entries", toEntries)
                        .with("mask", ones.elements(first, first + elements.length()));
        sum.with("elements", elements).evaluateInto(List.of(target));
        return target;
    }
}
