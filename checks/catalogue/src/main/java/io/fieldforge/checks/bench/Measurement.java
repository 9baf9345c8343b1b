package io.fieldforge.checks.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.spi.Background;
import io.fieldforge.tensor.Tensor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The times of one benchmark, by the host's clock.
 *
 * @param setupMillis making the input and tables, and the first run, which compiles
 * @param steps the time of each kernel in one more run, with a wait after each
 */
public record Measurement(
        String name,
        double medianMillis,
        boolean verified,
        int runs,
        double setupMillis,
        long peakBytes,
        Map<String, Duration> steps) {
    private static final int MIN_RUNS = 5;

    /** Long enough for the JIT, and for a GPU to reach its clock rate. */
    private static final Duration WARM_UP = Duration.ofSeconds(2);

    private static final Duration MEASURING = Duration.ofMillis(200);

    /** Bases and tables belong to the engine, so the caller should give each benchmark an engine of its own. */
    public static Measurement take(Engine engine, BenchmarkName name) {
        try (Scope scope = engine.scope()) {
            long start = System.nanoTime();
            return measure(name.text(), scope, Benchmarks.prepare(scope, name), start);
        }
    }

    public static JsonNode json(Device device, List<Measurement> results) {
        ObjectNode json = JsonFiles.object().put("device", device.name());
        for (Measurement result : results) {
            ObjectNode kernels = json.withArrayProperty("results")
                    .addObject()
                    .put("name", result.name)
                    .put("median_ms", result.medianMillis)
                    .put("verified", result.verified)
                    .put("runs", result.runs)
                    .put("setup_ms", result.setupMillis)
                    .put("peak_bytes", result.peakBytes)
                    .putObject("kernels_ms");
            result.steps.forEach((step, time) -> kernels.put(step, millis(time.toNanos())));
        }
        return json;
    }

    public String summary() {
        return String.format(
                Locale.ROOT,
                "%-40s %10.3f ms  %-8s  set-up %6.0f ms  peak %5d MiB",
                name,
                medianMillis,
                verified ? "verified" : "WRONG",
                setupMillis,
                peakBytes >> 20);
    }

    private static <T> Measurement measure(String name, Scope scope, Workload<T> workload, long start) {
        repeat(scope, workload, 1, Duration.ZERO);
        long setup = System.nanoTime() - start;
        repeat(scope, workload, 1, WARM_UP);
        while (Background.awaitAll()) {
            repeat(scope, workload, 1, MEASURING);
        }
        scope.engine().takePeakMemory();
        List<Long> times = repeat(scope, workload, MIN_RUNS, MEASURING);
        long peak = scope.engine().takePeakMemory();
        Map<String, Duration> steps = scope.engine().profile(() -> repeat(scope, workload, 1, Duration.ZERO));
        boolean verified = workload.isRight().test(workload.run().get());
        Collections.sort(times);
        return new Measurement(
                name, millis(times.get(times.size() / 2)), verified, times.size(), millis(setup), peak, steps);
    }

    private static <T> List<Long> repeat(Scope scope, Workload<T> workload, int runs, Duration period) {
        List<Long> times = new ArrayList<>();
        for (long end = System.nanoTime() + period.toNanos(); times.size() < runs || System.nanoTime() < end; ) {
            long start = System.nanoTime();
            T result = workload.run().get();
            scope.finish();
            times.add(System.nanoTime() - start);
            switch (result) {
                case DeviceVector<?> vector -> vector.close();
                case Polynomial polynomial -> polynomial.close();
                case Matrix matrix -> matrix.close();
                case MerkleTree tree -> tree.close();
                case Tensor tensor -> tensor.close();
                default -> {}
            }
        }
        return times;
    }

    private static double millis(long nanos) {
        return Math.round(nanos / 1e3) / 1e3;
    }
}
