package io.fieldforge.benchmarks;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs contestants in turn, round after round, so that a busy machine slows them alike. Their results must agree. */
final class Race {
    private static final int MIN_ROUNDS = 7;
    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final Duration MEASURING = Duration.ofSeconds(2);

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

    /** Reports a line with every contestant. */
    Result run(PrintStream report) {
        rounds(1, WARM_UP);
        List<long[]> rounds = rounds(MIN_ROUNDS, MEASURING);
        IntToDoubleFunction median =
                i -> rounds.stream().mapToLong(round -> round[i]).sorted().toArray()[rounds.size() / 2] / 1e6;
        List<String> names = List.copyOf(contestants.keySet());
        report.printf(Locale.ROOT, "%-28s ours %7.1f ms", name, median.applyAsDouble(0));
        for (int i = 1; i < names.size(); i++) {
            report.printf(
                    Locale.ROOT,
                    " | %s %7.1f ms, ratio %.2f",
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

    private List<long[]> rounds(int least, Duration period) {
        List<long[]> rounds = new ArrayList<>();
        for (long end = System.nanoTime() + period.toNanos(); rounds.size() < least || System.nanoTime() < end; ) {
            List<Object> results = new ArrayList<>();
            rounds.add(contestants.values().stream()
                    .mapToLong(call -> {
                        long start = System.nanoTime();
                        results.add(call.get());
                        return System.nanoTime() - start;
                    })
                    .toArray());
            if (!results.stream().allMatch(result -> Objects.deepEquals(result, results.getFirst()))) {
                throw new IllegalStateException("the results of " + name + " differ");
            }
        }
        return rounds;
    }
}
