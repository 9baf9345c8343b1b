package io.fieldforge.benchmarks;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs contestants in turn, round after round, so that a busy machine slows them alike. Each has one thread, and their results must agree. */
final class Race {
    private static final int MIN_ROUNDS = 7;
    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final Duration MEASURING = Duration.ofSeconds(2);

    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    /** The collector adds a little to a contestant's one thread. */
    private static final double MOST_CORES = 1.4;

    private final String name;
    private final Map<String, Supplier<?>> contestants = new LinkedHashMap<>();

    Race(String name, Supplier<?> ours) {
        this.name = name;
        contestants.put("ours", ours);
    }

    Race against(String peer, Supplier<?> call) {
        contestants.put(peer, call);
        return this;
    }

    /** Our median, and that of the fastest peer. */
    record Result(String name, double millis, String peer, double peerMillis) {}

    /** One call, with its time by the clock and in all of this process's threads but the JIT's. */
    private record Lap(Object result, long nanos, long processorNanos) {
        static Lap of(Supplier<?> call) {
            long processorStart = processorTime();
            long start = System.nanoTime();
            Object result = call.get();
            return new Lap(result, System.nanoTime() - start, processorTime() - processorStart);
        }

        private static long processorTime() {
            return SYSTEM.getProcessCpuTime()
                    - Duration.ofMillis(ManagementFactory.getCompilationMXBean().getTotalCompilationTime())
                            .toNanos();
        }
    }

    /** Reports a line with every contestant. */
    Result run(PrintStream report) {
        rounds(1, WARM_UP);
        List<List<Lap>> rounds = rounds(MIN_ROUNDS, MEASURING);
        IntFunction<List<Lap>> laps =
                i -> rounds.stream().map(round -> round.get(i)).toList();
        IntToDoubleFunction median =
                i -> laps.apply(i).stream().mapToLong(Lap::nanos).sorted().toArray()[rounds.size() / 2] / 1e6;
        List<String> names = List.copyOf(contestants.keySet());
        IntStream.range(0, names.size()).forEach(i -> requireOneThread(names.get(i), laps.apply(i)));
        report.printf(Locale.ROOT, "%-28s ours %8.3f ms", name, median.applyAsDouble(0));
        for (int i = 1; i < names.size(); i++) {
            report.printf(
                    Locale.ROOT,
                    " | %s %8.3f ms, ratio %.2f",
                    names.get(i),
                    median.applyAsDouble(i),
                    median.applyAsDouble(0) / median.applyAsDouble(i));
        }
        report.println();
        int fastest = IntStream.range(1, names.size())
                .boxed()
                .min(Comparator.comparingDouble(median::applyAsDouble))
                .orElseThrow();
        return new Result(name, median.applyAsDouble(0), names.get(fastest), median.applyAsDouble(fastest));
    }

    /** A race throws if its results differ, so each of these is verified. */
    static String json(List<Result> results) {
        ObjectNode report = new JsonMapper().createObjectNode();
        try (Engine engine = Engine.open("cpu")) {
            report.put("device", engine.device().name());
        }
        report.put("level", level()).put("threads", Integer.getInteger("fieldforge.threads"));
        results.forEach(result -> report.withArrayProperty("results")
                .addObject()
                .put("name", result.name())
                .put("median_ms", result.millis())
                .put("peer", result.peer())
                .put("peer_ms", result.peerMillis())
                .put("verified", true));
        return report.toPrettyString();
    }

    /** The levels between ADX and IFMA differ from ADX in one-word fields alone, which no race here has. */
    private static String level() {
        return Stream.of("bytecode", "ifma")
                .filter(Device.hostArithmetic()::startsWith)
                .findFirst()
                .orElse("adx");
    }

    private List<List<Lap>> rounds(int least, Duration period) {
        List<List<Lap>> rounds = new ArrayList<>();
        for (long end = System.nanoTime() + period.toNanos(); rounds.size() < least || System.nanoTime() < end; ) {
            List<Lap> laps = contestants.values().stream().map(Lap::of).toList();
            if (!laps.stream().allMatch(lap -> Objects.deepEquals(lap.result, laps.getFirst().result))) {
                throw new IllegalStateException("the results of " + name + " differ");
            }
            rounds.add(laps);
        }
        return rounds;
    }

    /** A native library may start threads of its own, and nothing but the processor's time shows it. */
    private void requireOneThread(String contestant, List<Lap> laps) {
        double cores = (double) laps.stream().mapToLong(Lap::processorNanos).sum()
                / laps.stream().mapToLong(Lap::nanos).sum();
        if (cores > MOST_CORES) {
            throw new IllegalStateException("in %s, %s kept %.1f cores busy".formatted(name, contestant, cores));
        }
    }
}
