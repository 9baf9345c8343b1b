package io.fieldforge.spi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tasks that only get something ready sooner. A failure is dropped, since whoever needs the result does the work again, and then sees
 * it.
 */
public final class Background implements AutoCloseable {
    /** The unfinished tasks of the whole process, and whose they are. */
    private static final Map<Object, Owned> RUNNING = new HashMap<>();

    private boolean closed;

    private record Owned(Background owner, Task<?> task) {}

    /** Waits for all that has been started so far, and says whether there was any. It is for benchmarks and tests. */
    public static boolean awaitAll() {
        List<Owned> running = running();
        running.forEach(each -> each.task.close());
        return !running.isEmpty();
    }

    /** Does nothing once this is closed. */
    public void start(Runnable work) {
        Object key = new Object();
        synchronized (RUNNING) {
            if (!closed) {
                RUNNING.put(key, new Owned(this, Task.startLong(() -> run(key, work))));
            }
        }
    }

    /** Waits for what has been started: a compiler cannot be stopped, and would crash if the process ended under it. */
    @Override
    public void close() {
        synchronized (RUNNING) {
            closed = true;
        }
        running().stream().filter(each -> each.owner == this).forEach(each -> each.task.close());
    }

    private static Object run(Object key, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            System.getLogger("io.fieldforge").log(System.Logger.Level.DEBUG, "Work in the background failed", e);
        }
        synchronized (RUNNING) {
            RUNNING.remove(key);
        }
        return key;
    }

    private static List<Owned> running() {
        synchronized (RUNNING) {
            return List.copyOf(RUNNING.values());
        }
    }
}
