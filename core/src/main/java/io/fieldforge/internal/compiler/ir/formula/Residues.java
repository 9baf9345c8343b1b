package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;

/** The interpreter's arithmetic: plain integers modulo p, which owe nothing to any printer. */
public record Residues(BigInteger modulus) implements Algebra<BigInteger> {
    @Override
    public BigInteger constant(BigInteger value) {
        return value;
    }

    @Override
    public BigInteger add(BigInteger a, BigInteger b) {
        return a.add(b).mod(modulus);
    }

    @Override
    public BigInteger subtract(BigInteger a, BigInteger b) {
        return a.subtract(b).mod(modulus);
    }

    @Override
    public BigInteger multiply(BigInteger a, BigInteger b) {
        return a.multiply(b).mod(modulus);
    }
}
