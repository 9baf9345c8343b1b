package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.QuadraticArithmetic;
import java.math.BigInteger;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The field of c0 + c1·u, where u² is a non-residue of a prime field. */
public final class QuadraticField extends Field {
    private final PrimeField base;
    private final BigInteger nonResidue;

    QuadraticField(String name, PrimeField base, BigInteger nonResidue) {
        super(name);
        this.base = base;
        this.nonResidue = nonResidue.mod(base.modulus());
    }

    /**
     * Returns the extension in which u² = {@code nonResidue}.
     *
     * @param nonResidue an element of a prime field that is not a square
     * @throws InvalidInputException if that is a square, or not in a prime field
     */
    public static QuadraticField of(FieldElement nonResidue) {
        if (!(nonResidue.field() instanceof PrimeField base)) {
            throw new InvalidInputException("only a prime field can be extended, not " + nonResidue.field());
        }
        BigInteger value = nonResidue.toBigInteger();
        if (PrimeArithmetic.isSquare(value, base.modulus())) {
            throw new InvalidInputException("u^2 must be a non-residue, and " + value + " is a square in " + base);
        }
        return new QuadraticField(base.name() + "-ext-" + fingerprint(value), base, value);
    }

    /** Returns the value of u². */
    public FieldElement nonResidue() {
        return base.reduce(nonResidue);
    }

    /**
     * Returns the element c0 + c1·u.
     *
     * @param c0 the constant coefficient, in the prime field
     * @param c1 the coefficient of u, in the prime field
     */
    public FieldElement element(FieldElement c0, FieldElement c1) {
        return new FieldElement(this, FieldElement.join(c0.in(base), c1));
    }

    @Override
    public PrimeField primeField() {
        return base;
    }

    @Override
    public int degree() {
        return 2;
    }

    @Override
    public FieldElement random(Random random) {
        return element(base.random(random), base.random(random));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof QuadraticField field
                        && base.equals(field.base)
                        && nonResidue.equals(field.nonResidue));
    }

    @Override
    public int hashCode() {
        return Objects.hash(base, nonResidue);
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected FieldArithmetic generateArithmetic() {
        return new QuadraticArithmetic(base.arithmetic().prime(), nonResidue);
    }
}
