package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/** {@link Shape#mask} on a device: 1 at a tensor's entries, and 0 in its padding. */
final class Mask {
    /** Null if there is no padding. */
    private final @Nullable Values ones;

    Mask(Scope scope, Shape shape, PrimeField field) {
        ones = shape.hasPadding() ? Values.of(Tensor.of(shape, scope.integers(1).repeat(shape.size())), field) : null;
    }

    /** Adds a value to the entries among some elements of a tensor's polynomial, which start at {@code first}, and returns those. */
    FieldVector addTo(FieldVector elements, long first, FieldElement value) {
        return ones == null
                ? elements.addInPlace(value)
                : elements.addScaledInPlace(ones.elements(first, first + elements.length()), value);
    }
}
