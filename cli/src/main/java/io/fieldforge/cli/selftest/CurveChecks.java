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
