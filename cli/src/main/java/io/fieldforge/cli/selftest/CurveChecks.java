package io.fieldforge.cli.selftest;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.reference.NaiveCurve;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MSMs and other work on points. The inputs are known multiples of the generator, so a result is one too. */
final class CurveChecks {
    private static final int TERMS = 2053;
    private static final int CYCLE = 64;
    private static final int ROUNDS = 8;

    private final Curve curve;
    private final PrimeField field;
    private final NaiveCurve naive;
    private final NaivePolynomials scalars;

    CurveChecks(Curve curve) {
        this.curve = curve;
        field = curve.scalarField();
        naive = new NaiveCurve(Trial.reference(curve.baseField()), Trial.integers(List.of(curve.a())));
        scalars = new NaivePolynomials(field.modulus());
    }

    Check msm() {
        return new Check("msm " + curve, trial -> {
            // Infinity, then G, 2G, and so on.
            List<BigInteger> logs =
                    IntStream.range(0, TERMS).mapToObj(BigInteger::valueOf).toList();
            List<BigInteger> uniform = trial.integers(field, TERMS).reversed();
            List<BigInteger> skewed = IntStream.range(0, TERMS)
                    .mapToObj(i -> BigInteger.valueOf(i % 3 - 1).mod(field.modulus()))
                    .toList();
            List<Point> points = Stream.iterate(curve.infinity(), curve.generator()::add)
                    .limit(TERMS)
                    .toList();
            List<List<BigInteger>> expected =
                    multiples(List.of(scalars.innerProduct(logs, uniform), scalars.innerProduct(logs, skewed)));
            FieldVector first = trial.vector(field, uniform);
            FieldVector second = trial.vector(field, skewed);
            try (Bases bases = trial.scope().engine().bases(curve, points);
                    Bases table = bases.precomputed(4L * TERMS * curve.byteLength(Encoding.MONTGOMERY))) {
                trial.expect("uniform and skewed", expected, coordinates(List.of(bases.msm(first), bases.msm(second))));
                trial.expect(
                        "batch",
                        expected,
                        coordinates(bases.msmBatch(first.concat(second)).toList()));
                trial.expect("precomputed", expected, coordinates(List.of(table.msm(first), table.msm(second))));
            }
        });
    }

    Check pointFft() {
        return new Check("ec-fft " + curve, trial -> {
            Domain domain = Domain.of(field, 1L << Math.min(3, field.twoAdicity()));
            List<BigInteger> logs = trial.integers(field, (int) domain.size());
            PointVector points = trial.scope().multiples(curve.generator(), trial.vector(field, logs));
            trial.expect("multiples", multiples(logs), coordinates(points.toList()));
            PointVector values = points.fft(domain);
            trial.expect(
                    "forward",
                    multiples(scalars.transform(logs, domain.root().toBigInteger(), BigInteger.ONE)),
                    coordinates(values.toList()));
            trial.expect("inverse", points.toList(), values.inverseFft(domain).toList());
            trial.expect(
                    "add",
                    multiples(scalars.zip(logs, logs, BigInteger::add)),
                    coordinates(points.add(points).toList()));
        });
    }

    /** Enough terms, and enough rows, for a large GPU to take the methods that it keeps for large jobs. */
    Check largeJobs() {
        return new Check("large msm and convolution " + curve, trial -> {
            List<BigInteger> logs = trial.integers(field, CYCLE);
            List<BigInteger> factors = trial.integers(field, TERMS);
            PointVector cycle = trial.scope().multiples(curve.generator(), trial.vector(field, logs));
            // Both lists repeat, and their lengths are coprime, so every pair of a base and a factor comes equally
            // often.
            Point sum = cycle.repeat((long) ROUNDS * TERMS)
                    .msm(trial.vector(field, factors).repeat((long) ROUNDS * CYCLE));
            trial.expect(
                    "msm",
                    multiples(List.of(total(logs)
                            .multiply(total(factors))
                            .multiply(BigInteger.valueOf(ROUNDS))
                            .mod(field.modulus()))),
                    coordinates(List.of(sum)));
            List<BigInteger> taps = factors.subList(TERMS - CYCLE, TERMS);
            List<BigInteger> first = IntStream.range(0, CYCLE)
                    .mapToObj(j -> taps.get(-j & (CYCLE - 1)))
                    .toList();
            PointVector rows = cycle.repeat(CYCLE).convolve(trial.vector(field, taps));
            trial.expect(
                    "convolution",
                    multiples(List.of(scalars.innerProduct(logs, first))),
                    coordinates(List.of(rows.get(rows.length() - CYCLE))));
        });
    }

    Check decoding() {
        return new Check("decompress, with a planted bad point, " + curve, trial -> {
            List<Point> points = Stream.iterate(curve.generator().mul(-3), curve.generator()::add)
                    .limit(9)
                    .toList();
            PointVector vector = trial.scope().points(curve, points);
            PointVector decoded =
                    trial.scope().points(curve, vector.toBytes(curve.compressedEncoding()), curve.compressedEncoding());
            trial.expect(
                    "decompressed",
                    multiples(
                            IntStream.range(-3, 6).mapToObj(BigInteger::valueOf).toList()),
                    coordinates(decoded.toList()));
            byte[] bytes = vector.toBytes(Encoding.BIG_ENDIAN);
            bytes[6 * curve.byteLength(Encoding.BIG_ENDIAN) - 1] ^= 1;
            trial.expectRefusalAt(
                    5, "the point off the curve", () -> trial.scope().points(curve, bytes, Encoding.BIG_ENDIAN));
        });
    }

    private static BigInteger total(List<BigInteger> values) {
        return values.stream().reduce(BigInteger.ZERO, BigInteger::add);
    }

    private List<List<BigInteger>> multiples(List<BigInteger> logs) {
        List<BigInteger> generator = coordinates(List.of(curve.generator())).getFirst();
        return logs.stream().map(log -> naive.mul(generator, log)).toList();
    }

    private static List<List<BigInteger>> coordinates(List<Point> points) {
        return points.stream()
                .map(point -> point.isInfinity() ? NaiveCurve.INFINITY : Trial.integers(List.of(point.x(), point.y())))
                .toList();
    }
}
