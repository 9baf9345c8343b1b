package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;

/** A value of a formula that is being written. Its methods record operations, so that a formula reads like its equations. */
public record Term(FormulaBuilder builder, int node) {
    public Term add(Term other) {
        return builder.add(this, other);
    }

    public Term sub(Term other) {
        return builder.subtract(this, other);
    }

    public Term mul(Term other) {
        return builder.multiply(this, other);
    }

    public Term neg() {
        return builder.negate(this);
    }

    public Term square() {
        return mul(this);
    }

    public Term doubled() {
        return add(this);
    }

    /** An integer of the same formula. */
    public Term constant(long value) {
        return builder.constant(BigInteger.valueOf(value));
    }

    /** By doubling and adding, for a small positive factor. */
    public Term times(int factor) {
        if (factor == 1) {
            return this;
        }
        Term even = times(factor / 2).doubled();
        return factor % 2 == 0 ? even : even.add(this);
    }

    /** By squaring and multiplying, for an exponent that is not negative. */
    public Term pow(long exponent) {
        if (exponent <= 1) {
            return exponent == 0 ? constant(1) : this;
        }
        Term even = pow(exponent / 2).square();
        return exponent % 2 == 0 ? even : even.mul(this);
    }
}
