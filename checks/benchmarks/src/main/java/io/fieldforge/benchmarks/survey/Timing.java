package io.fieldforge.benchmarks.survey;

import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.spi.Background;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * The times of a row.
 *
 * @param firstNanos that of the first call, which may wait for a compiler
 * @param result the {@link Fingerprint} of the first call
 * @param isSteady whether the last call gave that too, though by then other code may have run it
 */
record Timing(double firstNanos, double bestNanos, Object result, boolean isSteady) {
    static final Duration PERIOD = Duration.ofMillis(Long.getLong("survey.millis", 60));
    private static final int MIN_RUNS = 2;

    /** A period in which the JIT was busy is followed by another, up to so many times. Else a row, or a rate, would be that of cold code. */
    private static final int MAX_EXTENSIONS = 10;

    private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();

    private record Run(long nanos, Object result) {}

    static Timing of(Scope scope, Row row, Duration period) {
        Run first = run(scope, row, true);
        long best = Long.MAX_VALUE;
        int extensions = 0;
        long compiling;
        do {
            compiling = JIT.getTotalCompilationTime();
            long end = System.nanoTime() + period.toNanos();
            for (int runs = 1; runs < MIN_RUNS || System.nanoTime() < end; runs++) {
                best = Math.min(best, run(scope, row, false).nanos);
            }
            compiling = JIT.getTotalCompilationTime() - compiling;
        } while (Background.awaitAll()
                || (compiling > period.toMillis() / 4 && extensions++ < MAX_EXTENSIONS && best < period.toNanos()));
        Run last = run(scope, row, true);
        return new Timing(first.nanos, Math.min(best, last.nanos), first.result, first.result.equals(last.result));
    }

    static Object resultOf(Scope scope, Row row) {
        return run(scope, row, true).result;
    }

    private static Run run(Scope scope, Row row, boolean keepsResult) {
        return scope.tidyAll(() -> {
            row.reset().run();
            scope.finish();
            long start = System.nanoTime();
            Object result = row.call().get();
            scope.finish();
            long nanos = System.nanoTime() - start;
            Object fingerprint = keepsResult ? Fingerprint.of(scope, result) : true;
            // These belong to the engine, so the scope would not free them.
            switch (result) {
                case Bases bases -> bases.close();
                case SparseMatrix matrix -> matrix.close();
                default -> {}
            }
            return new Run(nanos, fingerprint);
        });
    }
}
