package io.fieldforge.spi;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A loop whose pieces go to whichever thread asks next: the one that called it, or a helper that has taken one of its seats. */
final class SharedLoop {
    private final long count;
    private final LongConsumer piecework;
    private final AtomicInteger seats;
    private final AtomicLong next = new AtomicLong();
    private final AtomicLong unfinished;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Semaphore done = new Semaphore(0);

    SharedLoop(long count, int seats, LongConsumer piecework) {
        this.count = count;
        this.piecework = piecework;
        this.seats = new AtomicInteger(seats);
        unfinished = new AtomicLong(count);
    }

    boolean wantsHelp() {
        return seats.get() > 0 && next.get() < count;
    }

    boolean takeSeat() {
        return wantsHelp() && seats.getAndDecrement() > 0;
    }

    /** Runs pieces until none is left to begin. After a failure they are skipped. */
    void drain() {
        for (long piece = next.getAndIncrement(); piece < count; piece = next.getAndIncrement()) {
            try {
                if (failure.get() == null) {
                    piecework.accept(piece);
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
            if (unfinished.decrementAndGet() == 0) {
                done.release();
            }
        }
    }

    /** Waits for the pieces that others have begun, and rethrows the first failure. */
    void join() {
        Helpers.spinUntil(() -> unfinished.get() == 0);
        done.acquireUninterruptibly();
        switch (failure.get()) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }
}
