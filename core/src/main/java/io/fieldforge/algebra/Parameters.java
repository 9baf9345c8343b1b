package io.fieldforge.algebra;

import java.math.BigInteger;

/** Shorthand for the catalogue's constants, which tests validate so that loading them need not. */
final class Parameters {
    private Parameters() {}

    /** An element from its hex coefficients, lowest first. */
    static FieldElement hex(Field field, String... coefficients) {
        FieldElement c0 = field.primeField().element(new BigInteger(coefficients[0], 16));
        return field instanceof QuadraticField extension
                ? extension.element(c0, hex(field.primeField(), coefficients[1]))
                : c0;
    }

    static QuadraticField extension(String name, PrimeField base, int nonResidue) {
        return new QuadraticField(name, base, BigInteger.valueOf(nonResidue));
    }
}
