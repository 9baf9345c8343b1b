package io.fieldforge.witness.graph;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;

/** What circom's operators mean, on the integers under p. Constants are folded by this, and rare steps run on it. */
public final class Operators {
    private final BigInteger p;
    private final BigInteger half;
    private final BigInteger mask;

    public Operators(BigInteger modulus) {
        p = modulus;
        half = p.shiftRight(1);
        mask = ONE.shiftLeft(p.bitLength()).subtract(ONE);
    }

    public BigInteger modulus() {
        return p;
    }

    public BigInteger signed(BigInteger a) {
        return a.compareTo(half) > 0 ? a.subtract(p) : a;
    }

    /** Of an integer from −p up to 2p. */
    public BigInteger residue(BigInteger a) {
        return a.signum() < 0 ? a.add(p) : a.compareTo(p) >= 0 ? a.subtract(p) : a;
    }

    public BigInteger apply(Op op, BigInteger a, BigInteger b) {
        return switch (op) {
            case ADD -> residue(a.add(b));
            case SUBTRACT -> residue(a.subtract(b));
            case MULTIPLY -> a.multiply(b).mod(p);
            case INVERSE -> a.signum() == 0 ? ZERO : a.modInverse(p);
            case POWER ->
                b.bitLength() <= 6 && a.bitLength() <= Long.SIZE
                        ? a.pow(b.intValue()).mod(p)
                        : a.modPow(b, p);
            case QUOTIENT -> b.signum() == 0 ? ZERO : a.divide(b);
            case REMAINDER -> b.signum() == 0 ? ZERO : a.mod(b);
            case SHIFT_LEFT -> shifted(a, signed(b));
            case SHIFT_RIGHT -> shifted(a, signed(b).negate());
            case AND -> a.and(b);
            case OR -> residue(a.or(b));
            case XOR -> residue(a.xor(b));
            case COMPLEMENT -> residue(a.xor(mask));
            case BIT -> a.testBit(b.intValue()) ? ONE : ZERO;
            case EQUAL -> a.equals(b) ? ONE : ZERO;
            case LESS -> signed(a).compareTo(signed(b)) < 0 ? ONE : ZERO;
            case TO_INT -> residue(BigInteger.valueOf(signed(a).intValue()));
            default -> throw new IllegalArgumentException(op + " is no operator");
        };
    }

    /** Bits past the length of p are lost before the result is reduced. */
    private BigInteger shifted(BigInteger a, BigInteger left) {
        return left.abs().compareTo(BigInteger.valueOf(p.bitLength())) >= 0
                ? ZERO
                : residue(a.shiftLeft(left.intValue()).and(mask));
    }
}
