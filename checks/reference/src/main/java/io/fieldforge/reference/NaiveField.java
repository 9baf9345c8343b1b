package io.fieldforge.reference;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Fp, or Fp[u]/(u^degree − β). An element is the list of its coefficients, lowest first. */
public record NaiveField(BigInteger modulus, int degree, BigInteger beta) {
    public NaiveField(BigInteger modulus) {
        this(modulus, 1, BigInteger.ZERO);
    }

    public List<BigInteger> of(long value) {
        return element(k -> BigInteger.valueOf(k == 0 ? value : 0));
    }

    public List<BigInteger> add(List<BigInteger> a, List<BigInteger> b) {
        return element(k -> a.get(k).add(b.get(k)));
    }

    public List<BigInteger> sub(List<BigInteger> a, List<BigInteger> b) {
        return element(k -> a.get(k).subtract(b.get(k)));
    }

    public List<BigInteger> mul(List<BigInteger> a, List<BigInteger> b) {
        BigInteger[] product = new BigInteger[2 * degree];
        Arrays.fill(product, BigInteger.ZERO);
        for (int i = 0; i < degree; i++) {
            for (int j = 0; j < degree; j++) {
                product[i + j] = product[i + j].add(a.get(i).multiply(b.get(j)));
            }
        }
        return element(k -> product[k].add(product[k + degree].multiply(beta)));
    }

    /** By the norm up to degree 2, and above that by Fermat's little theorem. */
    public List<BigInteger> div(List<BigInteger> a, List<BigInteger> b) {
        if (degree > 2) {
            return mul(a, pow(b, modulus.pow(degree).subtract(BigInteger.TWO)));
        }
        List<BigInteger> conjugate = element(k -> k == 0 ? b.get(k) : b.get(k).negate());
        BigInteger scale = mul(b, conjugate).getFirst().modInverse(modulus);
        return mul(a, element(k -> conjugate.get(k).multiply(scale)));
    }

    public List<BigInteger> pow(List<BigInteger> a, BigInteger exponent) {
        List<BigInteger> power = of(1);
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            power = mul(power, power);
            power = exponent.testBit(bit) ? mul(power, a) : power;
        }
        return power;
    }

    private List<BigInteger> element(IntFunction<BigInteger> coefficient) {
        BigInteger[] coefficients = new BigInteger[degree];
        Arrays.setAll(coefficients, k -> coefficient.apply(k).mod(modulus));
        return List.of(coefficients);
    }
}
