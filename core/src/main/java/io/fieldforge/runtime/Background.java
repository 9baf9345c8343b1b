package io.fieldforge.runtime;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Work that only gets something ready sooner, each piece on a thread of its own. A failure is dropped, since whoever needs the result
 * does the work again, and then sees it.
 */
public final class Background implements AutoCloseable {
    private static final Set<CompletableFuture<?>> OF_PROCESS = ConcurrentHashMap.newKeySet();

    private CompletableFuture<?> all = CompletableFuture.completedFuture(this);
    private boolean closed;

    /** Whether any such work is going on, which a benchmark should let end. */
    public static boolean isBusy() {
        return !OF_PROCESS.isEmpty();
    }

    /** Does nothing once this is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The removal cannot fail.
    public synchronized void start(Runnable work) {
        if (!closed) {
            CompletableFuture<?> piece = CompletableFuture.runAsync(
                            work, Thread.ofPlatform().name("fieldforge-ahead").daemon()::start)
                    .handle((_, _) -> this);
            OF_PROCESS.add(piece);
            piece.thenRun(() -> OF_PROCESS.remove(piece));
            all = CompletableFuture.allOf(all, piece);
        }
    }

    /** Waits for what has been started: a compiler cannot be stopped, and would crash if the process ended under it. */
    @Override
    public void close() {
        CompletableFuture<?> started;
        synchronized (this) {
            closed = true;
            started = all;
        }
        started.join();
    }
}
