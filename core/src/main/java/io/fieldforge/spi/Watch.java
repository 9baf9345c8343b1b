package io.fieldforge.spi;

import java.util.concurrent.CancellationException;

/** Whoever watches the work of the current thread. Without one, an interrupt alone cancels. */
public interface Watch {
    ScopedValue<Watch> CURRENT = ScopedValue.newInstance();

    boolean isCancelled();

    default void progressed(double fraction) {}

    /** The watch of this thread, for others that work on its behalf too. */
    static Watch current() {
        return CURRENT.orElse(Thread.currentThread()::isInterrupted);
    }

    default void checkpoint() {
        if (isCancelled()) {
            throw new CancellationException("the work was cancelled");
        }
    }
}
