package io.fieldforge.algebra;

import java.util.List;

/** The non-residue ξ = real + u of a pairing's tower, in an Fp2 with u² = −1. A product with it is a few additions. */
record Xi(QuadraticField field, int real) {
    FieldElement value() {
        return times(field.one());
    }

    FieldElement times(FieldElement x) {
        FieldElement multiple = x;
        for (int bit = Integer.highestOneBit(real) >> 1; bit > 0; bit >>= 1) {
            multiple =
                    (real & bit) == 0 ? multiple.doubled() : multiple.doubled().add(x);
        }
        List<FieldElement> parts = x.coefficients();
        return multiple.add(field.element(parts.getLast().neg(), parts.getFirst()));
    }
}
