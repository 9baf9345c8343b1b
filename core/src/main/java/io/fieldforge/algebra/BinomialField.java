package io.fieldforge.algebra;

import io.fieldforge.internal.arithmetic.field.BinomialArithmetic;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import java.math.BigInteger;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The field of c0 + c1·u + c2·u² + ..., where u to the degree is a non-residue of a prime field. The degree is from 3 to
 * {@value #MAX_DEGREE}. {@link PrimeField#extension} makes one.
 */
public final class BinomialField extends Field {
    /** The highest degree. */
    static final int MAX_DEGREE = 8;

    private final PrimeField base;
    private final FieldType.Binomial type;

    BinomialField(String name, PrimeField base, int degree, BigInteger nonResidue) {
        super(name);
        this.base = base;
        this.type = new FieldType.Binomial(base.modulus(), degree, nonResidue);
    }

    /** Returns the value of u to the degree. */
    public FieldElement nonResidue() {
        return base.reduce(type.nonResidue());
    }

    @Override
    public PrimeField primeField() {
        return base;
    }

    @Override
    public int degree() {
        return type.degree();
    }

    @Override
    public FieldElement random(Random random) {
        return fromCoefficients(
                Stream.generate(() -> base.random(random)).limit(degree()).toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof BinomialField field && type.equals(field.type));
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected FieldArithmetic generateArithmetic() {
        return new BinomialArithmetic(base.arithmetic().prime(), type);
    }
}
