package io.fieldforge.spi;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * The threads that help with {@link SharedLoop}s. Waking one takes longer than many a loop does. So a helper that has finished looks out for
 * the next loop for a moment before it sleeps, and a caller wakes only one, which wakes two more if work is left.
 */
final class Helpers {
    /** About what it takes to put a thread to sleep and wake it again. */
    private static final long SPIN_NANOS = 50_000;

    /** While an engine is open, sleeping helpers wait this long for more work. */
    private static final long PATIENCE_MILLIS = 60_000;

    /** Otherwise they end almost at once, since a live thread keeps our class loader from being freed. */
    private static final long BRIEF_MILLIS = 10;

    private static final int FAN_OUT = 2;
    private static final ThreadPoolExecutor POOL = newPool();
    private static final Queue<SharedLoop> OPEN = new ConcurrentLinkedQueue<>();
    private static final AtomicInteger LOOKING = new AtomicInteger();

    private static int openEngines;

    private Helpers() {}

    static synchronized void countEngines(int change) {
        openEngines += change;
        POOL.setKeepAliveTime(openEngines > 0 ? PATIENCE_MILLIS : BRIEF_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Runs a loop on this thread, and on the helpers that come in time. */
    static void run(SharedLoop loop) {
        OPEN.add(loop);
        try {
            recruit();
            loop.drain();
        } finally {
            OPEN.remove(loop);
        }
        loop.join();
    }

    /** Returns once the condition holds, or after a moment. */
    static void spinUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean() && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
    }

    /** No thread need wake if one is looking, or is about to. */
    private static void recruit() {
        if (LOOKING.get() == 0 && POOL.getQueue().size() < FAN_OUT && isHelpWanted()) {
            POOL.execute(Helpers::help);
        }
    }

    private static void help() {
        boolean helped = true;
        while (helped) {
            LOOKING.incrementAndGet();
            spinUntil(Helpers::isHelpWanted);
            LOOKING.decrementAndGet();
            // Only now does it take a seat, or it could miss a loop whose caller has counted on it.
            helped = false;
            for (SharedLoop loop : OPEN) {
                if (loop.takeSeat()) {
                    for (int i = 0; i < FAN_OUT; i++) {
                        recruit();
                    }
                    loop.drain();
                    helped = true;
                }
            }
        }
    }

    private static boolean isHelpWanted() {
        for (SharedLoop loop : OPEN) {
            if (loop.wantsHelp()) {
                return true;
            }
        }
        return false;
    }

    private static ThreadPoolExecutor newPool() {
        int count = Math.max(
                1, Math.max(Workers.DEFAULT_THREADS, Runtime.getRuntime().availableProcessors()) - 1);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                BRIEF_MILLIS,
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("fieldforge-", 1).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
