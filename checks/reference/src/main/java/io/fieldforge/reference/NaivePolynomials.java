package io.fieldforge.reference;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Vectors and polynomials over a prime field, as lists with the lowest coefficient first. */
public record NaivePolynomials(BigInteger modulus) {
    public List<BigInteger> random(int length, Random random) {
        return Stream.generate(() -> new BigInteger(modulus.bitLength() + Long.SIZE, random).mod(modulus))
                .limit(length)
                .toList();
    }

    /** The shorter list counts as padded with zeros. */
    public List<BigInteger> zip(List<BigInteger> a, List<BigInteger> b, BinaryOperator<BigInteger> operation) {
        return IntStream.range(0, Math.max(a.size(), b.size()))
                .mapToObj(i -> operation.apply(at(a, i), at(b, i)).mod(modulus))
                .toList();
    }

    public List<BigInteger> prefixes(List<BigInteger> a, BinaryOperator<BigInteger> operation) {
        List<BigInteger> prefixes = new ArrayList<>();
        a.forEach(value -> prefixes.add(
                prefixes.isEmpty()
                        ? value
                        : operation.apply(prefixes.getLast(), value).mod(modulus)));
        return prefixes;
    }

    public BigInteger innerProduct(List<BigInteger> a, List<BigInteger> b) {
        return zip(a, b, BigInteger::multiply).stream()
                .reduce(BigInteger.ZERO, BigInteger::add)
                .mod(modulus);
    }

    public BigInteger evaluate(List<BigInteger> coefficients, BigInteger x) {
        BigInteger value = BigInteger.ZERO;
        for (BigInteger coefficient : coefficients.reversed()) {
            value = value.multiply(x).add(coefficient).mod(modulus);
        }
        return value;
    }

    /** The values at shift·rootⁱ: those at the even and the odd powers come from the two halves of the coefficients. */
    public List<BigInteger> transform(List<BigInteger> coefficients, BigInteger root, BigInteger shift) {
        int half = coefficients.size() / 2;
        if (half == 0) {
            return coefficients;
        }
        List<BigInteger> low = coefficients.subList(0, half);
        List<BigInteger> high = coefficients.subList(half, 2 * half);
        BigInteger wrap = shift.modPow(BigInteger.valueOf(half), modulus);
        BigInteger square = root.pow(2).mod(modulus);
        List<BigInteger> even = transform(zip(low, high, (a, b) -> a.add(b.multiply(wrap))), square, shift);
        List<BigInteger> odd = transform(
                zip(low, high, (a, b) -> a.subtract(b.multiply(wrap))),
                square,
                shift.multiply(root).mod(modulus));
        return IntStream.range(0, 2 * half)
                .mapToObj(i -> (i % 2 == 0 ? even : odd).get(i / 2))
                .toList();
    }

    public List<BigInteger> multiply(List<BigInteger> a, List<BigInteger> b) {
        BigInteger[] product = new BigInteger[a.size() + b.size()];
        Arrays.fill(product, BigInteger.ZERO);
        for (int i = 0; i < a.size(); i++) {
            for (int j = 0; j < b.size(); j++) {
                product[i + j] = product[i + j].add(a.get(i).multiply(b.get(j)));
            }
        }
        return trim(Stream.of(product).map(value -> value.mod(modulus)).toList());
    }

    /** The quotient of long division by b, whose top coefficient is not zero. */
    public List<BigInteger> quotient(List<BigInteger> a, List<BigInteger> b) {
        List<BigInteger> rest = new ArrayList<>(a);
        List<BigInteger> quotient = new ArrayList<>();
        BigInteger scale = b.getLast().modInverse(modulus);
        for (int shift = a.size() - b.size(); shift >= 0; shift--) {
            BigInteger factor = rest.get(shift + b.size() - 1).multiply(scale).mod(modulus);
            quotient.add(factor);
            for (int i = 0; i < b.size(); i++) {
                rest.set(shift + i, rest.get(shift + i).subtract(factor.multiply(b.get(i))));
            }
        }
        return trim(quotient.reversed());
    }

    public List<BigInteger> remainder(List<BigInteger> a, List<BigInteger> b) {
        return trim(zip(a, multiply(quotient(a, b), b), BigInteger::subtract));
    }

    /** The multilinear extension of 2ⁿ values, whose first variable is the highest bit of the index. */
    public BigInteger evaluateMultilinear(List<BigInteger> values, List<BigInteger> point) {
        if (point.isEmpty()) {
            return values.getFirst();
        }
        List<BigInteger> rest = point.subList(1, point.size());
        BigInteger low = evaluateMultilinear(values.subList(0, values.size() / 2), rest);
        BigInteger high = evaluateMultilinear(values.subList(values.size() / 2, values.size()), rest);
        return low.add(point.getFirst().multiply(high.subtract(low))).mod(modulus);
    }

    public static List<BigInteger> trim(List<BigInteger> coefficients) {
        int length = coefficients.size();
        while (length > 0 && coefficients.get(length - 1).signum() == 0) {
            length--;
        }
        return List.copyOf(coefficients.subList(0, length));
    }

    public static <T> List<T> bitReverse(List<T> items) {
        int bits = Integer.numberOfTrailingZeros(items.size());
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(bits == 0 ? 0 : Integer.reverse(i) >>> -bits))
                .toList();
    }

    private static BigInteger at(List<BigInteger> values, int index) {
        return index < values.size() ? values.get(index) : BigInteger.ZERO;
    }
}
