package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;

/** The field of a formula's values. */
public sealed interface FieldType {
    /** The characteristic, p. */
    BigInteger modulus();

    /** The elements of the prime field in one of this field. */
    int degree();

    record Prime(BigInteger modulus) implements FieldType {
        @Override
        public int degree() {
            return 1;
        }
    }

    /** The field of c0 + c1·u, where u² is the non-residue. */
    record Quadratic(BigInteger modulus, BigInteger nonResidue) implements FieldType {
        @Override
        public int degree() {
            return 2;
        }
    }

    /** The field of polynomials in u of a lower degree, where u to this degree is the non-residue. The degree is above two. */
    record Binomial(BigInteger modulus, int degree, BigInteger nonResidue) implements FieldType {}
}
