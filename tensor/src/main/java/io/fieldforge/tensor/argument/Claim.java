package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import java.util.List;

/** That a multilinear polynomial takes a value at a point. */
public record Claim(List<FieldElement> point, FieldElement value) {
    /** Copies the point. */
    public Claim {
        point = List.copyOf(point);
    }
}
