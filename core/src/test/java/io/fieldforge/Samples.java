package io.fieldforge;

import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.reference.NaiveCurve;
import io.fieldforge.reference.NaivePolynomials;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Seeded fields, curves and values that tend to find faults. */
public final class Samples {
    /** Just under, at and just over word boundaries. */
    public static final List<Integer> WIDTHS = List.of(
            2, 5, 30, 31, 32, 33, 60, 61, 62, 63, 64, 65, 95, 96, 97, 120, 127, 128, 129, 160, 191, 192, 193, 254, 255,
            256, 257, 320, 383, 384, 385, 511, 512, 513, 521, 753, 767, 768, 769, 1023, 1024);

    private Samples() {}

    /** A random prime, the largest one, and one that ends in …0001 like an FFT field's. */
    public static List<BigInteger> primes(int bits) {
        Random random = new Random(bits);
        BigInteger largest = Stream.iterate(
                        BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE), p -> p.subtract(BigInteger.TWO))
                .filter(p -> p.isProbablePrime(40))
                .findFirst()
                .orElseThrow();
        if (bits < 30) {
            return List.of(largest);
        }
        return List.of(BigInteger.probablePrime(bits, random), largest, fftPrime(bits, random));
    }

    public static BigInteger fftPrime(int bits, Random random) {
        int zeros = Math.min(bits / 2, 130);
        return Stream.generate(() -> new BigInteger(bits - zeros, random)
                        .shiftLeft(zeros)
                        .setBit(bits - 1)
                        .setBit(0))
                .filter(p -> p.isProbablePrime(40))
                .findFirst()
                .orElseThrow();
    }

    /** Values under p at the edges of limbs and of the field, and some random ones. */
    public static List<BigInteger> integers(BigInteger p, int randomCount) {
        List<BigInteger> values = new ArrayList<>();
        for (long small : new long[] {0, 1, 2, -1, -2}) {
            values.add(BigInteger.valueOf(small).mod(p));
        }
        BigInteger radix = BigInteger.ONE.shiftLeft(Math.ceilDiv(p.bitLength(), 64) * 64);
        Collections.addAll(
                values,
                p.shiftRight(1),
                p.shiftRight(1).add(BigInteger.ONE),
                radix.mod(p),
                radix.pow(2).mod(p));
        Collections.addAll(
                values, radix.modInverse(p), radix.modInverse(p).negate().mod(p));
        values.add(BigInteger.ONE.shiftLeft(p.bitLength() - 1).subtract(BigInteger.ONE));
        values.addAll(new NaivePolynomials(p).random(randomCount, new Random(1)));
        return values;
    }

    public static List<FieldElement> elements(Field field, int randomCount) {
        List<FieldElement> base =
                Naive.elements(field.primeField(), integers(field.primeField().modulus(), randomCount));
        return IntStream.range(0, base.size())
                .mapToObj(i -> field.fromCoefficients(IntStream.range(0, field.degree())
                        .mapToObj(k -> base.get(k == 0 ? i : i * i % 3 == 1 ? Math.max(0, i - k) : i / (k + 1)))
                        .toList()))
                .toList();
    }

    public static List<Field> fields() {
        return Stream.concat(Catalogue.fieldNames().stream(), Catalogue.binomialFieldNames().stream())
                .map(Catalogue::field)
                .toList();
    }

    public static List<Curve> curves() {
        return Catalogue.curveNames().stream().map(Catalogue::curve).toList();
    }

    /** A curve over a field of 16 bits, whose points are counted one x at a time. It has a cofactor. */
    public static Curve tinyCurve(int a) {
        PrimeField field = PrimeField.of(BigInteger.valueOf(65_521));
        for (int b = a == 0 ? 1 : 0; ; b++) {
            NaiveCurve naive = new NaiveCurve(Naive.field(field), Naive.of(field.element(a)));
            long[] roots = new long[65_521];
            LongStream.range(1, 65_521).forEach(y -> roots[(int) (y * y % 65_521)] = y);
            List<List<BigInteger>> points = new ArrayList<>();
            long count = 1;
            for (long x = 0; x < 65_521; x++) {
                int square = (int) ((x * x * x + a * x + b) % 65_521);
                count += square == 0 ? 1 : roots[square] == 0 ? 0 : 2;
                if (roots[square] != 0) {
                    points.add(List.of(BigInteger.valueOf(x), BigInteger.valueOf(roots[square])));
                }
            }
            for (long cofactor = 2; cofactor < 200; cofactor++) {
                BigInteger order = BigInteger.valueOf(count / cofactor);
                if (count % cofactor == 0 && order.isProbablePrime(40)) {
                    List<FieldElement> g =
                            Naive.elements(field, naive.mul(points.getLast(), BigInteger.valueOf(cofactor)));
                    return Curve.of(field.element(a), field.element(b), g.get(0), g.get(1), PrimeField.of(order));
                }
            }
        }
    }

    /** The coordinates of a point that is on the curve, but not in its subgroup. */
    public static List<FieldElement> outsideSubgroup(Curve curve) {
        Random random = new Random(5);
        while (true) {
            FieldElement x = curve.baseField().random(random);
            Optional<FieldElement> y =
                    x.pow(3).add(curve.a().mul(x)).add(curve.b()).sqrt();
            if (y.isPresent()) {
                List<BigInteger> point = Stream.concat(Naive.of(x).stream(), Naive.of(y.get()).stream())
                        .toList();
                if (!Naive.curve(curve)
                        .mul(point, curve.scalarField().modulus())
                        .isEmpty()) {
                    return List.of(x, y.get());
                }
            }
        }
    }

    public static byte[] concat(List<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** A positive multiple of any point of the curve, by doubling and adding. */
    public static CurvePoint times(CurvePoint point, BigInteger k) {
        if (k.equals(BigInteger.ONE)) {
            return point;
        }
        CurvePoint half = times(point, k.shiftRight(1));
        return k.testBit(0) ? half.add(half).add(point) : half.add(half);
    }
}
