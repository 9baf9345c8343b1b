package io.fieldforge.internal.backend.gpu;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JVM's end wait for the compilers that are running. The end destroys a native compiler's tables under it, and the crash could
 * leave a core file with a witness in it. The hook is there only while one runs, since it would keep our class loader from being freed.
 */
final class RunningCompilers {
    private static final Object LOCK = new Object();
    private static int running;
    private static @Nullable Thread hook;

    private RunningCompilers() {}

    static <T> T during(Supplier<T> compile) {
        enter();
        try {
            return compile.get();
        } finally {
            leave();
        }
    }

    private static void enter() {
        synchronized (LOCK) {
            if (running++ == 0) {
                Thread waiting = new Thread(RunningCompilers::awaitNone, "fieldforge-compilers");
                try {
                    Runtime.getRuntime().addShutdownHook(waiting);
                    hook = waiting;
                } catch (IllegalStateException _) {
                    // The end has begun. A caller's own hook may still need kernels, and is waited for.
                }
            }
        }
    }

    private static void leave() {
        synchronized (LOCK) {
            if (--running == 0 && hook != null) {
                try {
                    Runtime.getRuntime().removeShutdownHook(hook);
                } catch (IllegalStateException _) {
                    LOCK.notifyAll();
                }
                hook = null;
            }
        }
    }

    private static void awaitNone() {
        synchronized (LOCK) {
            try {
                while (running > 0) {
                    LOCK.wait();
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
