package io.fieldforge.benchmarks;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Times sizes between the powers of two, and fails if one takes much longer than a larger one: a planner has a bad threshold there. */
public final class Sweep {
    private static final double TOLERANCE = 1.1;
    private static final int SIZES_PER_DOUBLING = 3;
    private static final int MIN_RUNS = 3;
    private static final Duration MEASURING = Duration.ofMillis(30);
    private static final Duration WARM_UP = Duration.ofSeconds(1);
    private static final int ROW = 4096;
    private static final int MAX_ROWS = 256;
    private static final Point G = Bls12381.G1.generator();

    private final Scope scope;
    private int cliffs;

    private record Job<T>(Supplier<T> run, Predicate<T> isRight) {}

    private Sweep(Scope scope) {
        this.scope = scope;
    }

    /** The arguments are a device, and log₂ of the most terms of an MSM. */
    public static void main(String[] arguments) {
        int cliffs;
        try (Engine engine = Engine.open(arguments[0]);
                Scope scope = engine.scope();
                EthereumKzg kzg = EthereumKzg.mainnet(engine)) {
            Sweep sweep = new Sweep(scope);
            sweep.msms(1L << Integer.parseInt(arguments[1]));
            sweep.transforms();
            sweep.blobs(kzg);
            cliffs = sweep.cliffs;
        }
        System.exit(cliffs == 0 ? 0 : 1);
    }

    private void msms(long most) {
        FieldVector logs = scope.random(Bls12381.FR, Math.max(most, ROW), 1);
        FieldVector scalars = scope.random(Bls12381.FR, Math.max(most, ROW * MAX_ROWS), 2);
        PointVector points = scope.multiples(G, logs);
        Bases shared = points.slice(0, ROW).toBases();
        sweep(
                "terms of an MSM",
                1 << 10,
                most,
                terms -> new Job<>(
                        () -> points.slice(0, terms).msm(scalars.slice(0, terms)),
                        sum -> sum.equals(G.mul(logs.slice(0, terms)
                                .mul(scalars.slice(0, terms))
                                .sum()))));
        sweep(
                "MSMs of 4,096 terms",
                1,
                MAX_ROWS,
                rows -> new Job<>(
                        () -> shared.msmBatch(scalars.slice(0, rows * ROW)),
                        sums -> sums.contentEquals(scope.multiples(
                                G,
                                scalars.slice(0, rows * ROW)
                                        .mulRows(logs.slice(0, ROW))
                                        .rowSums(ROW)))));
    }

    private void transforms() {
        Domain domain = Domain.of(Bls12381.FR, ROW);
        FieldVector values = scope.random(Bls12381.FR, (long) ROW * ROW, 3);
        sweep(
                "NTTs of 4,096",
                1,
                ROW,
                rows -> new Job<>(
                        () -> values.slice(0, rows * ROW).ntt(domain),
                        result -> result.inverseNtt(domain).contentEquals(values.slice(0, rows * ROW))));
    }

    /** One blob takes another method than many do, so it checks them. */
    private void blobs(EthereumKzg kzg) {
        List<byte[]> blobs = IntStream.range(0, MAX_ROWS)
                .mapToObj(seed -> scope.random(Bls12381.FR, ROW, seed).toBytes(Encoding.BIG_ENDIAN))
                .toList();
        this.<List<CellsAndProofs>>sweep(
                "blobs' cells and proofs",
                1,
                MAX_ROWS,
                count -> new Job<>(
                        () -> kzg.computeCellsAndKzgProofs(blobs.subList(0, (int) count)),
                        results -> results.getLast().equals(kzg.computeCellsAndKzgProofs(blobs.get((int) count - 1)))));
    }

    private <T> void sweep(String name, long least, long most, LongFunction<Job<T>> jobs) {
        long[] sizes = LongStream.iterate(0, step -> step + 1)
                .map(step -> Math.round((double) least * Math.pow(2, (double) step / SIZES_PER_DOUBLING)))
                .takeWhile(size -> size <= most)
                .distinct()
                .toArray();
        LongStream.of(least, most).forEach(size -> millis(jobs.apply(size), WARM_UP));
        double[] times = LongStream.of(sizes)
                .mapToDouble(size -> millis(jobs.apply(size), MEASURING))
                .toArray();
        System.out.println(name);
        for (int i = 0; i < sizes.length; i++) {
            double quickestLarger = IntStream.range(i, sizes.length)
                    .mapToDouble(k -> times[k])
                    .min()
                    .orElseThrow();
            boolean isCliff = times[i] > TOLERANCE * quickestLarger;
            cliffs += isCliff ? 1 : 0;
            System.out.printf(
                    Locale.ROOT, "%10d %9.3f ms%s%n", sizes[i], times[i], isCliff ? "  slower than a larger one" : "");
        }
    }

    /** The median, after a first run that is checked. */
    @SuppressWarnings("ReturnValueIgnored") // Only the time counts.
    private <T> double millis(Job<T> job, Duration period) {
        if (!scope.tidyAll(() -> job.isRight.test(job.run.get()))) {
            throw new IllegalStateException("a result is wrong");
        }
        List<Long> times = new ArrayList<>();
        for (long end = System.nanoTime() + period.toNanos(); times.size() < MIN_RUNS || System.nanoTime() < end; ) {
            times.add(scope.tidyAll(() -> {
                long start = System.nanoTime();
                job.run.get();
                scope.finish();
                return System.nanoTime() - start;
            }));
        }
        return (double) times.stream().sorted().toList().get(times.size() / 2) / 1e6;
    }
}
