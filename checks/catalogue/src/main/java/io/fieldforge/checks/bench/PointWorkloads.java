package io.fieldforge.checks.bench;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.Fk20;
import io.fieldforge.kzg.Setup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;

/** Benchmarks on points. Every input is a known multiple of the generator, so a result follows from field work. */
final class PointWorkloads {
    /** The most memory for an MSM's table, by the variant. */
    private static final Map<String, Long> MSM_TABLE_BYTES = Map.of("precomputed", 2L << 30, "tables", 26L << 30);

    private static final long FK20_TABLE_BYTES = 4L << 30;

    private PointWorkloads() {}

    static Workload<?> msm(Scope scope, BenchmarkName name) {
        Curve curve = name.curve();
        PrimeField field = curve.scalarField();
        FieldVector logs = scope.random(field, name.length(), 1);
        FieldVector scalars = name.variant().equals("skewed")
                ? skewed(scope, field, name.total())
                : scope.random(field, name.total(), 2);
        FieldVector sums = scope.tidy(() -> scalars.mulRows(logs).rowSums(name.length()));
        List<Point> expected =
                sums.toList().stream().map(curve.generator()::mul).toList();
        Bases bases = bases(scope, curve, logs, MSM_TABLE_BYTES.getOrDefault(name.variant(), 0L));
        logs.close();
        Function<FieldVector, List<Point>> run = input -> {
            if (name.rows() == 1) {
                return List.of(bases.msm(input));
            }
            try (PointVector results = bases.msmBatch(input)) {
                return results.toList();
            }
        };
        if (!name.variant().equals("host")) {
            return new Workload<>(() -> run.apply(scalars), expected::equals);
        }
        MemorySegment bytes = Arena.ofAuto().allocate(scalars.length() * field.byteLength(Encoding.LITTLE_ENDIAN));
        scalars.copyTo(bytes, Encoding.LITTLE_ENDIAN);
        scalars.close();
        return new Workload<>(
                () -> {
                    if (name.rows() == 1) {
                        return List.of(bases.msm(bytes, Encoding.LITTLE_ENDIAN));
                    }
                    try (FieldVector uploaded = scope.vector(field, bytes, Encoding.LITTLE_ENDIAN)) {
                        return run.apply(uploaded);
                    }
                },
                expected::equals);
    }

    static Workload<PointVector> fft(Scope scope, BenchmarkName name) {
        Domain domain = Domain.of(name.curve().scalarField(), name.length());
        FieldVector logs = scope.random(domain.field(), name.total(), 1);
        PointVector points = scope.multiples(name.curve().generator(), logs);
        return new Workload<>(() -> points.fft(domain), result -> areMultiples(result, logs.ntt(domain)));
    }

    /** The variant is the coset size, L. */
    static Workload<PointVector> fk20(Scope scope, BenchmarkName name) {
        Engine engine = scope.engine();
        PrimeField field = name.pairing().scalarField();
        int length = Math.toIntExact(name.length());
        int cosetSize = Integer.parseInt(name.variant());
        FieldElement secret = field.random(new Random(1));
        Fk20 fk20 = new Fk20(
                engine,
                Setup.insecure(engine, name.pairing(), secret, length, 2),
                length,
                cosetSize,
                field.generator(),
                Math.min(FK20_TABLE_BYTES, engine.memoryBudget() / 4));
        FieldVector coefficients = scope.random(field, name.total(), 2);
        return new Workload<>(() -> fk20.prove(coefficients), result -> {
            // With f = Σ X^(m·L)·f_m and g(Y) = Σ Y^m·f_m(τ), proof i is (g(τ^L) − g(wⁱ)) / (τ^L − wⁱ).
            Domain labels = Domain.of(field, fk20.proofCount());
            long blocks = length / cosetSize;
            FieldElement power = secret.pow(cosetSize);
            FieldVector g = coefficients
                    .mulRows(scope.powers(field.one(), secret, cosetSize))
                    .rowSums(cosetSize);
            FieldVector atSecret =
                    g.mulRows(scope.powers(field.one(), power, blocks)).rowSums(blocks);
            FieldVector numerators = g.columns(blocks, 0, labels.size())
                    .nttInPlace(labels)
                    .sub(atSecret.repeat(labels.size()).transpose(labels.size(), name.rows()));
            return areMultiples(
                    result,
                    numerators.mulRows(scope.powers(field.one(), labels.root(), labels.size())
                            .sub(power)
                            .inverse()));
        });
    }

    private static Bases bases(Scope scope, Curve curve, FieldVector logs, long tableBytes) {
        try (PointVector points = scope.multiples(curve.generator(), logs)) {
            if (tableBytes == 0) {
                return points.toBases();
            }
            try (Bases plain = points.toBases()) {
                return plain.precomputed(Math.min(tableBytes, scope.engine().memoryBudget() / 2));
            }
        }
    }

    private static FieldVector skewed(Scope scope, PrimeField field, long length) {
        Random random = new Random(2);
        List<FieldElement> values = List.of(field.zero(), field.one(), field.element(-1), field.random(random));
        try (IndexVector choices =
                scope.indices(random.longs(length, 0, values.size()).toArray())) {
            return scope.vector(field, values).gather(choices);
        }
    }

    /** All on the device, and samples on the host. */
    private static boolean areMultiples(PointVector points, FieldVector logs) {
        Point generator = points.curve().generator();
        return points.contentEquals(logs.scope().multiples(generator, logs))
                && FieldWorkloads.holdsAtSamples(
                        logs.length(), i -> points.get(i).equals(generator.mul(logs.get(i))));
    }
}
