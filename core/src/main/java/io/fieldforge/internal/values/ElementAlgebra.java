package io.fieldforge.internal.values;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Algebra;
import java.math.BigInteger;

/** Interprets formulas on host elements. */
public record ElementAlgebra(Field field) implements Algebra<FieldElement> {
    @Override
    public FieldElement constant(BigInteger value) {
        return field.reduce(value);
    }

    @Override
    public FieldElement add(FieldElement a, FieldElement b) {
        return a.add(b);
    }

    @Override
    public FieldElement subtract(FieldElement a, FieldElement b) {
        return a.sub(b);
    }

    @Override
    public FieldElement multiply(FieldElement a, FieldElement b) {
        return a.mul(b);
    }
}
