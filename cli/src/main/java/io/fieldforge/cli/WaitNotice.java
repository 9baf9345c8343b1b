package io.fieldforge.cli;

import io.fieldforge.spi.Waits;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Tells a user who has waited a while what for, once for each reason. */
final class WaitNotice implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private final Set<String> told = new HashSet<>();

    @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
    WaitNotice(PrintStream terminal, Duration patience) {
        clock.scheduleWithFixedDelay(
                () -> Waits.current()
                        .filter(told::add)
                        .ifPresent(purpose -> terminal.println("fieldforge: " + purpose + "...")),
                patience.toMillis(),
                INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
