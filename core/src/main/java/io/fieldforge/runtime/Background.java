package io.fieldforge.runtime;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Work that only gets something ready sooner, each piece on a thread of its own. A failure is dropped, since whoever needs the result
 * does the work again, and then sees it.
 */
public final class Background implements AutoCloseable {
    /** The unfinished pieces of the whole process. */
    private static final Map<Object, Piece> RUNNING = new ConcurrentHashMap<>();

    private boolean closed;

    private record Piece(Background owner, CompletableFuture<Boolean> end) {}

    /** Waits for all that has been started so far, and says whether there was any. It is for benchmarks and tests. */
    public static boolean awaitAll() {
        List<Piece> pieces = List.copyOf(RUNNING.values());
        pieces.forEach(piece -> piece.end.join());
        return !pieces.isEmpty();
    }

    /** Does nothing once this is closed. */
    public synchronized void start(Runnable work) {
        if (closed) {
            return;
        }
        Object key = new Object();
        Piece piece = new Piece(this, new CompletableFuture<>());
        Thread thread = Thread.ofPlatform()
                .name("fieldforge-ahead")
                .daemon()
                .uncaughtExceptionHandler((_, failure) -> System.getLogger("io.fieldforge")
                        .log(System.Logger.Level.DEBUG, "Work in the background failed", failure))
                .unstarted(() -> {
                    try {
                        work.run();
                    } finally {
                        RUNNING.remove(key);
                        piece.end.complete(true);
                    }
                });
        RUNNING.put(key, piece);
        thread.start();
    }

    /** Waits for what has been started: a compiler cannot be stopped, and would crash if the process ended under it. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        RUNNING.values().stream().filter(piece -> piece.owner == this).forEach(piece -> piece.end.join());
    }
}
