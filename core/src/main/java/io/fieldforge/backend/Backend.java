package io.fieldforge.backend;

/** One open device. Thread-safe. */
public abstract class Backend implements AutoCloseable {
    private final MemoryBudget budget;
    private final TwiddleCache twiddles;

    protected Backend(MemoryBudget budget) {
        this.budget = budget;
        this.twiddles = new TwiddleCache(budget);
    }

    public abstract Lane openLane();

    /** Waits for the work of every lane. */
    public abstract void finishAll();

    /** How many threads of heavy arithmetic the device runs at once. */
    public abstract int parallelism();

    public final MemoryBudget budget() {
        return budget;
    }

    public final TwiddleCache twiddles() {
        return twiddles;
    }

    @Override
    public abstract void close();
}
