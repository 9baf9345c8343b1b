package io.fieldforge.checks.cases;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the checks on all cores, since most of their time is compilation, and reports them in order. */
public final class SelfTest {
    private static final String GREEN = "\u001b[32m";
    private static final String RED = "\u001b[31m";
    private static final String PLAIN = "\u001b[0m";

    private final List<String> words;
    private int failures;

    private record Outcome(String name, long millis, Optional<String> failure) {}

    /** Only the checks whose names contain one of the words, or all if there are none. */
    public SelfTest(List<String> words) {
        this.words = words;
    }

    public void run(Engine engine, PrintWriter report, boolean colour) {
        List<Check> all = Check.allFor(engine.device());
        for (String word : words) {
            if (all.stream().noneMatch(check -> check.name().contains(word))) {
                throw new InvalidInputException(
                        "no check on " + engine.device().id() + " has '" + word + "' in its name");
            }
        }
        List<Check> chosen = all.stream()
                .filter(check -> words.isEmpty() || words.stream().anyMatch(check.name()::contains))
                .toList();
        report.println(engine.device());
        try (ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            List<CompletableFuture<Outcome>> running = chosen.stream()
                    .map(check -> CompletableFuture.supplyAsync(() -> attempt(engine, check), threads))
                    .toList();
            for (CompletableFuture<Outcome> pending : running) {
                Outcome outcome = pending.join();
                failures += outcome.failure.isPresent() ? 1 : 0;
                report.println(line(outcome, colour));
            }
        }
        report.println((chosen.size() - failures) + " of " + chosen.size() + " checks passed");
    }

    public int failures() {
        return failures;
    }

    private static Outcome attempt(Engine engine, Check check) {
        long start = System.nanoTime();
        Optional<String> failure = Optional.empty();
        try (Case one = new Case(engine, List.of(Case.MemoryKind.values()), 1)) {
            check.body().accept(one);
        } catch (RuntimeException e) {
            failure = Optional.of(String.valueOf(e.getMessage()));
        }
        return new Outcome(
                check.name(), Duration.ofNanos(System.nanoTime() - start).toMillis(), failure);
    }

    private static String line(Outcome outcome, boolean colour) {
        String verdict = outcome.failure.isEmpty() ? "PASS" : "FAIL";
        String shown = colour ? (outcome.failure.isEmpty() ? GREEN : RED) + verdict + PLAIN : verdict;
        return String.format(
                Locale.ROOT,
                "%s %6d ms  %s%s",
                shown,
                outcome.millis,
                outcome.name,
                outcome.failure.map(": "::concat).orElse(""));
    }
}
