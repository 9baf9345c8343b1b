package io.fieldforge.reference;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chord and tangent on y² = x³ + a·x + b. A point is the coefficients of x and then y; infinity is the empty list. */
public record NaiveCurve(NaiveField field, List<BigInteger> a) {
    public static final List<BigInteger> INFINITY = List.of();

    public List<BigInteger> add(List<BigInteger> p, List<BigInteger> q) {
        if (p.isEmpty() || q.isEmpty()) {
            return p.isEmpty() ? q : p;
        }
        List<BigInteger> slope;
        if (!x(p).equals(x(q))) {
            slope = field.div(field.sub(y(q), y(p)), field.sub(x(q), x(p)));
        } else if (field.add(y(p), y(q)).equals(field.of(0))) {
            return INFINITY;
        } else {
            slope = field.div(field.add(field.mul(field.of(3), field.mul(x(p), x(p))), a), field.add(y(p), y(p)));
        }
        List<BigInteger> x = field.sub(field.sub(field.mul(slope, slope), x(p)), x(q));
        return point(x, field.sub(field.mul(slope, field.sub(x(p), x)), y(p)));
    }

    public List<BigInteger> neg(List<BigInteger> p) {
        return p.isEmpty() ? p : point(x(p), field.sub(field.of(0), y(p)));
    }

    public List<BigInteger> mul(List<BigInteger> p, BigInteger scalar) {
        List<BigInteger> product = INFINITY;
        BigInteger magnitude = scalar.abs();
        for (int bit = magnitude.bitLength() - 1; bit >= 0; bit--) {
            product = add(product, product);
            product = magnitude.testBit(bit) ? add(product, p) : product;
        }
        return scalar.signum() < 0 ? neg(product) : product;
    }

    public List<BigInteger> msm(List<List<BigInteger>> points, List<BigInteger> scalars) {
        return IntStream.range(0, points.size())
                .mapToObj(i -> mul(points.get(i), scalars.get(i)))
                .reduce(INFINITY, this::add);
    }

    private static List<BigInteger> x(List<BigInteger> p) {
        return p.subList(0, p.size() / 2);
    }

    private static List<BigInteger> y(List<BigInteger> p) {
        return p.subList(p.size() / 2, p.size());
    }

    private static List<BigInteger> point(List<BigInteger> x, List<BigInteger> y) {
        return Stream.concat(x.stream(), y.stream()).toList();
    }
}
