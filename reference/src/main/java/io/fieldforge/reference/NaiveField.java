package io.fieldforge.reference;

import java.math.BigInteger;
import java.util.List;

/** Fp, or Fp[u]/(u² − β). An element is the list of its coefficients: one, or c0 and c1. */
public record NaiveField(BigInteger modulus, BigInteger beta) {
    public NaiveField(BigInteger modulus) {
        this(modulus, BigInteger.ZERO);
    }

    public List<BigInteger> of(long value) {
        return element(BigInteger.valueOf(value), BigInteger.ZERO);
    }

    public List<BigInteger> add(List<BigInteger> a, List<BigInteger> b) {
        return element(a.getFirst().add(b.getFirst()), high(a).add(high(b)));
    }

    public List<BigInteger> sub(List<BigInteger> a, List<BigInteger> b) {
        return element(a.getFirst().subtract(b.getFirst()), high(a).subtract(high(b)));
    }

    public List<BigInteger> mul(List<BigInteger> a, List<BigInteger> b) {
        return element(
                a.getFirst()
                        .multiply(b.getFirst())
                        .add(high(a).multiply(high(b)).multiply(beta)),
                a.getFirst().multiply(high(b)).add(high(a).multiply(b.getFirst())));
    }

    public List<BigInteger> div(List<BigInteger> a, List<BigInteger> b) {
        BigInteger scale =
                b.getFirst().pow(2).subtract(high(b).pow(2).multiply(beta)).modInverse(modulus);
        return mul(a, element(b.getFirst().multiply(scale), high(b).negate().multiply(scale)));
    }

    public List<BigInteger> pow(List<BigInteger> a, BigInteger exponent) {
        List<BigInteger> power = of(1);
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            power = mul(power, power);
            power = exponent.testBit(bit) ? mul(power, a) : power;
        }
        return power;
    }

    private List<BigInteger> element(BigInteger c0, BigInteger c1) {
        return beta.signum() == 0 ? List.of(c0.mod(modulus)) : List.of(c0.mod(modulus), c1.mod(modulus));
    }

    private static BigInteger high(List<BigInteger> a) {
        return a.size() > 1 ? a.get(1) : BigInteger.ZERO;
    }
}
