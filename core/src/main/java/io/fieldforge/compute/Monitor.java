package io.fieldforge.compute;

import io.fieldforge.spi.Watch;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/**
 * Follows and cancels the work that runs inside {@link #run}. Cancelled work throws {@link CancellationException} before its
 * next launch or piece, and the engine works on; a vector that it was changing in place is undefined. An interrupt cancels
 * in the same way, with or without a monitor, and leaves the thread's flag set. Thread-safe.
 */
public final class Monitor {
    private final DoubleConsumer listener;
    private volatile boolean cancelled;

    /** Makes a monitor that only cancels. */
    public Monitor() {
        this(_ -> {});
    }

    /**
     * Makes a monitor whose listener hears, one call at a time, how much of a {@link DeviceGroup}'s job is done.
     *
     * @param listener gets the fraction that is done, from 0 to 1
     */
    public Monitor(DoubleConsumer listener) {
        this.listener = listener;
    }

    /** Runs work that neither an interrupt nor a monitor cancels. */
    public static <T> T uninterruptibly(Supplier<T> work) {
        return ScopedValue.where(Watch.CURRENT, () -> false).call(work::get);
    }

    /** Cancels what runs under this monitor, now or later. */
    public void cancel() {
        cancelled = true;
    }

    /** Runs work on this thread, under this monitor. */
    public <T> T run(Supplier<T> work) {
        Watch outer = Watch.current();
        Watch watch = new Watch() {
            @Override
            public boolean isCancelled() {
                return cancelled || outer.isCancelled();
            }

            @Override
            public void progressed(double fraction) {
                listener.accept(fraction);
            }
        };
        return ScopedValue.where(Watch.CURRENT, watch).call(work::get);
    }
}
