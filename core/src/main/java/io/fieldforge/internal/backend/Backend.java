package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Field;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One open device. Thread-safe. */
public abstract class Backend implements AutoCloseable {
    private final MemoryBudget budget;
    private final TwiddleCache twiddles;

    private volatile @Nullable Map<String, Duration> profile;

    protected Backend(MemoryBudget budget) {
        this.budget = budget;
        this.twiddles = new TwiddleCache(budget);
    }

    public abstract DeviceStream openStream();

    /** Waits for the work of every stream. */
    public abstract void finishAll();

    /** How many threads of heavy arithmetic the device runs at once. */
    public abstract int parallelism();

    /** The fewest such threads that keep its multipliers busy. Up to here, more work takes no longer. */
    public abstract int saturation();

    /** Whether a formula over this extension is quicker as one over its coefficients. */
    public boolean prefersCoefficients(Field extension) {
        return false;
    }

    public final MemoryBudget budget() {
        return budget;
    }

    public final TwiddleCache twiddles() {
        return twiddles;
    }

    @Override
    public abstract void close();

    /** Adds the time of each step of every stream to {@code times} from now on; null stops that. */
    public final void profileInto(@Nullable Map<String, Duration> times) {
        profile = times;
    }

    final @Nullable Map<String, Duration> profile() {
        return profile;
    }
}
