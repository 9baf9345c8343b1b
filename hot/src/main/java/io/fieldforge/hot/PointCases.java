package io.fieldforge.hot;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.PointVector;
import io.fieldforge.reference.NaivePolynomials;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import supranational.blst.P1;
import supranational.blst.P2;

/** Cases on BLS12-381, held against blst. Every point is a known multiple of the generator. */
final class PointCases {
    private static final PrimeField FR = Bls12381.FR;
    private static final NaivePolynomials SCALARS = new NaivePolynomials(FR.modulus());
    private static final int POOL = 64;

    private final List<BigInteger> logs = Stream.concat(
                    Stream.of(BigInteger.ZERO), SCALARS.random(POOL, new Random(1)).stream())
            .toList();
    private final Map<Curve, List<byte[]>> pools = Stream.of(Bls12381.G1, Bls12381.G2)
            .collect(Collectors.toMap(
                    curve -> curve,
                    curve -> logs.stream().map(log -> multiple(curve, log)).toList()));

    void points(Case one) {
        Curve curve = curve(one);
        List<Integer> two = draw(one, 2);
        Point p = curve.fromBytes(bytes(curve, two.subList(0, 1)), Encoding.ZCASH);
        Point q = curve.fromBytes(bytes(curve, two.subList(1, 2)), Encoding.ZCASH);
        BigInteger factor = one.integers(FR, 1).getFirst();
        BigInteger log = logs.get(two.getFirst()).multiply(factor).add(logs.get(two.getLast()));
        one.expect(
                "kP + Q", multiple(curve, log), p.mul(FR.element(factor)).add(q).toBytes(Encoding.ZCASH));
    }

    void vectors(Case one) {
        Curve curve = curve(one);
        List<Integer> chosen = draw(one, 1 + one.random().nextInt(4));
        PointVector points = upload(one, curve, chosen);
        expect(one, "reversed", bytes(curve, chosen.reversed()), points.reverse());
        List<BigInteger> sums = SCALARS.zip(logsOf(chosen), logsOf(chosen.reversed()), BigInteger::add);
        expect(one, "sums", multiples(curve, sums), points.add(points.reverse()));
    }

    void msm(Case one) {
        Curve curve = curve(one);
        List<BigInteger> scalars = one.integers(FR, 1 + one.random().nextInt(one.pick(List.of(10, 60, 400))));
        List<Integer> chosen = draw(one, 8);
        PointVector points = upload(one, curve, chosen);
        // Decompression would take longer than the MSM, so a few points stand for all.
        long[] indices = one.random().longs(scalars.size(), 0, points.length()).toArray();
        List<BigInteger> used = LongStream.of(indices)
                .mapToObj(i -> logs.get(chosen.get((int) i)))
                .toList();
        one.expect(
                "msm",
                multiple(curve, SCALARS.innerProduct(used, scalars)),
                points.gather(one.scope().indices(indices))
                        .msm(one.vector(FR, scalars))
                        .toBytes(Encoding.ZCASH));
    }

    void fft(Case one) {
        Domain domain = Domain.of(FR, 1L << one.random().nextInt(5));
        List<Integer> chosen = draw(one, (int) domain.size());
        List<BigInteger> values =
                SCALARS.transform(logsOf(chosen), domain.root().toBigInteger(), BigInteger.ONE);
        PointVector transformed = upload(one, Bls12381.G1, chosen).fft(domain);
        expect(one, "point FFT", multiples(Bls12381.G1, values), transformed);
        expect(one, "inverse point FFT", bytes(Bls12381.G1, chosen), transformed.inverseFft(domain));
    }

    void convolution(Case one) {
        int size = 1 << one.random().nextInt(6);
        List<Integer> chosen = draw(one, size);
        List<BigInteger> logarithms = logsOf(chosen);
        List<BigInteger> taps = one.integers(FR, size);
        List<BigInteger> values = IntStream.range(0, size)
                .mapToObj(i -> SCALARS.innerProduct(
                        logarithms,
                        IntStream.range(0, size)
                                .mapToObj(j -> taps.get((i - j) & (size - 1)))
                                .toList()))
                .toList();
        expect(
                one,
                "convolution",
                multiples(Bls12381.G1, values),
                upload(one, Bls12381.G1, chosen).convolve(one.vector(FR, taps)));
    }

    /** e(aG, bH) is e(abG, H), and not e((ab + 1)G, H). */
    void pairing(Case one) {
        List<BigInteger> two = logsOf(draw(one, 2));
        BigInteger product = two.getFirst().multiply(two.getLast());
        Pairing.Value value =
                Bls12381.PAIRING.apply(point(Bls12381.G1, two.getFirst()), point(Bls12381.G2, two.getLast()));
        for (BigInteger log : List.of(product, product.add(BigInteger.ONE))) {
            one.expect(
                    "pairing",
                    log.equals(product),
                    value.equals(Bls12381.PAIRING.apply(point(Bls12381.G1, log), Bls12381.G2.generator())));
        }
    }

    private static Curve curve(Case one) {
        return one.random().nextInt(8) == 0 ? Bls12381.G2 : Bls12381.G1;
    }

    private List<Integer> draw(Case one, int count) {
        return one.random().ints(count, 0, logs.size()).boxed().toList();
    }

    private List<BigInteger> logsOf(List<Integer> chosen) {
        return chosen.stream().map(logs::get).toList();
    }

    private PointVector upload(Case one, Curve curve, List<Integer> chosen) {
        return one.scope().points(curve, one.holding(bytes(curve, chosen)), Encoding.ZCASH);
    }

    private byte[] bytes(Curve curve, List<Integer> chosen) {
        return join(chosen.stream().map(Objects.requireNonNull(pools.get(curve))::get));
    }

    private static void expect(Case one, String what, byte[] expected, PointVector actual) {
        one.expect(what, expected, one.written(expected.length, target -> actual.copyTo(target, Encoding.ZCASH)));
    }

    private static Point point(Curve curve, BigInteger log) {
        return curve.fromBytes(multiple(curve, log), Encoding.ZCASH);
    }

    private static byte[] multiples(Curve curve, List<BigInteger> factors) {
        return join(factors.stream().map(log -> multiple(curve, log)));
    }

    private static byte[] multiple(Curve curve, BigInteger log) {
        BigInteger reduced = log.mod(FR.modulus());
        return curve.equals(Bls12381.G1)
                ? P1.generator().mult(reduced).compress()
                : P2.generator().mult(reduced).compress();
    }

    static byte[] join(Stream<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEachOrdered(all::writeBytes);
        return all.toByteArray();
    }
}
