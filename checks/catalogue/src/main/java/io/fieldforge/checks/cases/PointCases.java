package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.reference.NaiveCurve;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Cases on one curve. Every point is a known multiple of the generator, so a result is one too, and a second opinion can give it. */
public final class PointCases {
    private static final int CYCLE = 64;
    private static final int ROUNDS = 8;

    /** With room for so many, a GPU keeps a table in Edwards form if the curve has one. */
    private static final long TABLE_COPIES = 18;

    private final Curve curve;
    private final PrimeField field;
    private final NaivePolynomials scalars;
    private final Encoding encoding;
    private final Function<BigInteger, byte[]> multiple;

    /** Inputs come from a pool, which starts with infinity, so that equal points meet often. */
    private final List<BigInteger> logs;

    private final Map<BigInteger, byte[]> pool = new ConcurrentHashMap<>();

    /** The function gives a multiple of the generator in that encoding, by code that is not the library's. */
    public PointCases(Curve curve, Encoding encoding, Function<BigInteger, byte[]> multiple) {
        this.curve = curve;
        this.field = curve.scalarField();
        this.scalars = new NaivePolynomials(field.modulus());
        this.encoding = encoding;
        this.multiple = log -> multiple.apply(log.mod(curve.scalarField().modulus()));
        logs = Stream.concat(Stream.of(BigInteger.ZERO), scalars.random(CYCLE, new Random(1)).stream())
                .toList();
    }

    static PointCases againstTheReference(Curve curve) {
        Field base = curve.baseField();
        NaiveCurve naive = new NaiveCurve(Integers.reference(base), Integers.of(List.of(curve.a())));
        List<BigInteger> generator =
                Integers.of(List.of(curve.generator().x(), curve.generator().y()));
        return new PointCases(
                curve,
                Encoding.BIG_ENDIAN,
                log -> log.signum() == 0
                        ? new byte[curve.byteLength(Encoding.BIG_ENDIAN)]
                        : Integers.bytes(base, naive.mul(generator, log), Encoding.BIG_ENDIAN));
    }

    void points(Case one) {
        List<BigInteger> two = draw(one, 2);
        BigInteger factor = one.integers(field, 1).getFirst();
        expect(
                one,
                "kP + Q",
                two.getFirst().multiply(factor).add(two.getLast()),
                point(two.getFirst()).mul(field.element(factor)).add(point(two.getLast())));
        List<BigInteger> several = draw(one, 5);
        expect(
                one,
                "a running sum",
                several.stream().reduce(BigInteger.ZERO, BigInteger::add),
                several.stream().map(this::point).reduce(curve.infinity(), Point::add));
    }

    void vectors(Case one, int length) {
        List<BigInteger> chosen = draw(one, length);
        PointVector points = upload(one, chosen);
        expect(one, "reversed", chosen.reversed(), points.reverse());
        expect(one, "sums", scalars.zip(chosen, chosen.reversed(), BigInteger::add), points.add(points.reverse()));
    }

    /** So many take a table. The pool's points are known, so the second opinion is asked only once for each. */
    void multiples(Case one, int length) {
        List<BigInteger> chosen = draw(one, length);
        PointVector points = one.scope().multiples(curve.generator(), one.vector(field, chosen));
        one.expect("whether they are the multiples", true, points.contentEquals(upload(one, chosen)));
    }

    void decoding(Case one, int length) {
        List<BigInteger> chosen = Stream.concat(draw(one, length - 1).stream(), Stream.of(logs.getLast()))
                .toList();
        PointVector points = one.scope().multiples(curve.generator(), one.vector(field, chosen));
        Encoding compressed = curve.compressedEncoding();
        expect(one, "decompressed", chosen, one.scope().points(curve, points.toBytes(compressed), compressed));
        Encoding plain = one.pick(List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN, Encoding.MONTGOMERY));
        expect(one, "unchecked", chosen, one.scope().uncheckedPoints(curve, one.holding(points.toBytes(plain)), plain));
        byte[] bytes = points.toBytes(Encoding.BIG_ENDIAN);
        bytes[bytes.length - 1] ^= 1;
        one.expectRefusalAt(
                length - 1, "the point off the curve", () -> one.scope().points(curve, bytes, Encoding.BIG_ENDIAN));
    }

    /** Decoding would take longer than the MSM, so a few points stand for all. */
    void msmOfRepeatedBases(Case one, int terms) {
        List<BigInteger> chosen = draw(one, 8);
        List<BigInteger> factors = one.integers(field, terms);
        long[] indices = one.random().longs(terms, 0, chosen.size()).toArray();
        List<BigInteger> used =
                LongStream.of(indices).mapToObj(i -> chosen.get((int) i)).toList();
        expect(
                one,
                "msm",
                scalars.innerProduct(used, factors),
                upload(one, chosen).gather(one.scope().indices(indices)).msm(one.vector(field, factors)));
    }

    /** The bases are infinity, G, 2G, and so on. */
    void msmOfDistinctBases(Case one, int terms) {
        List<BigInteger> counting =
                IntStream.range(0, terms).mapToObj(BigInteger::valueOf).toList();
        List<BigInteger> uniform = one.integers(field, terms);
        List<BigInteger> skewed = IntStream.range(0, terms)
                .mapToObj(i -> BigInteger.valueOf(i % 3 - 1).mod(field.modulus()))
                .toList();
        List<BigInteger> expected =
                List.of(scalars.innerProduct(counting, uniform), scalars.innerProduct(counting, skewed));
        FieldVector first = one.vector(field, uniform);
        FieldVector second = one.vector(field, skewed);
        try (Bases bases = one.scope()
                        .engine()
                        .bases(
                                curve,
                                Stream.iterate(curve.infinity(), curve.generator()::add)
                                        .limit(terms)
                                        .toList());
                Bases table = bases.precomputed(TABLE_COPIES * terms * curve.byteLength(Encoding.MONTGOMERY))) {
            one.expect("the points of a table", true, table.points().contentEquals(bases.points()));
            expect(
                    one,
                    "uniform and skewed",
                    expected,
                    one.scope().points(curve, List.of(bases.msm(first), bases.msm(second))));
            expect(one, "batch", expected, bases.msmBatch(first.concat(second)));
            expect(
                    one,
                    "precomputed",
                    expected,
                    one.scope().points(curve, List.of(table.msm(first), table.msm(second))));
        }
    }

    void fft(Case one, int logSize) {
        Domain domain = Domain.of(field, 1L << Math.min(logSize, field.twoAdicity()));
        List<BigInteger> chosen = draw(one, (int) domain.size());
        PointVector transformed = upload(one, chosen).fft(domain);
        expect(one, "point FFT", scalars.transform(chosen, domain.root().toBigInteger(), BigInteger.ONE), transformed);
        expect(one, "inverse point FFT", chosen, transformed.inverseFft(domain));
    }

    /** Of that many equal rows, the last is checked. */
    void convolution(Case one, int size, int rows) {
        List<BigInteger> chosen = draw(one, size);
        List<BigInteger> taps = one.integers(field, size);
        List<BigInteger> values = IntStream.range(0, size)
                .mapToObj(i -> scalars.innerProduct(
                        chosen,
                        IntStream.range(0, size)
                                .mapToObj(j -> taps.get((i - j) & (size - 1)))
                                .toList()))
                .toList();
        PointVector all = upload(one, chosen).repeat(rows).convolve(one.vector(field, taps));
        expect(one, "convolution", values, all.slice(all.length() - size, all.length()));
    }

    /** Enough terms, and enough rows, for a large GPU to take the methods that it keeps for large jobs. */
    void largeJobs(Case one, int coprimeToCycle) {
        List<BigInteger> cycle = logs.subList(0, CYCLE);
        List<BigInteger> factors = one.integers(field, coprimeToCycle);
        // Both lists repeat, and their lengths are coprime, so every pair of a base and a factor comes equally often.
        Point sum = upload(one, cycle)
                .repeat((long) ROUNDS * factors.size())
                .msm(one.vector(field, factors).repeat((long) ROUNDS * CYCLE));
        expect(one, "msm", total(cycle).multiply(total(factors)).multiply(BigInteger.valueOf(ROUNDS)), sum);
        convolution(one, CYCLE, CYCLE);
    }

    /** e(aG, bH) is e(abG, H), and not e((ab + 1)G, H). */
    void pairing(Case one, Pairing pairing, PointCases second) {
        List<BigInteger> two = draw(one, 2);
        BigInteger product = two.getFirst().multiply(two.getLast());
        Pairing.Value value = pairing.apply(point(two.getFirst()), second.point(two.getLast()));
        for (BigInteger log : List.of(product, product.add(BigInteger.ONE))) {
            one.expect(
                    "pairing",
                    log.equals(product),
                    value.equals(pairing.apply(point(log), pairing.g2().generator())));
        }
    }

    private List<BigInteger> draw(Case one, int count) {
        return Stream.generate(() -> one.pick(logs)).limit(count).toList();
    }

    private byte[] bytes(List<BigInteger> chosen) {
        return Integers.join(chosen.stream()
                .map(log -> logs.contains(log) ? pool.computeIfAbsent(log, multiple) : multiple.apply(log)));
    }

    private Point point(BigInteger log) {
        return curve.fromBytes(bytes(List.of(log)), encoding);
    }

    private PointVector upload(Case one, List<BigInteger> chosen) {
        return one.scope().points(curve, one.holding(bytes(chosen)), encoding);
    }

    private void expect(Case one, String what, BigInteger log, Point actual) {
        one.expect(what, multiple.apply(log), actual.toBytes(encoding));
    }

    private void expect(Case one, String what, List<BigInteger> expected, PointVector actual) {
        byte[] bytes = bytes(expected);
        one.expect(what, bytes, one.written(bytes.length, target -> actual.copyTo(target, encoding)));
    }

    private static BigInteger total(List<BigInteger> values) {
        return values.stream().reduce(BigInteger.ZERO, BigInteger::add);
    }
}
