package io.fieldforge.internal.backend;

import io.fieldforge.DeviceException;
import java.util.Locale;

/** Counts an engine's device memory, and refuses at once what would exceed the limit. */
public final class MemoryBudget {
    private final long limit;
    private final long largestBuffer;
    private final long capacity;
    private long stacks;
    private long used;
    private long peak;

    /** The cause that tells a refusal from a fault of the device. */
    private static final class Exhausted extends RuntimeException {
        Exhausted() {
            super("the memory budget is exhausted", null, false, false);
        }
    }

    public static boolean refused(DeviceException failure) {
        return failure.getCause() instanceof Exhausted;
    }

    /** The device has {@code capacity} for us, which the limit and the stacks of kernels share. */
    public MemoryBudget(long limit, long largestBuffer, long capacity) {
        this.capacity = Math.max(limit, capacity);
        this.limit = limit;
        this.largestBuffer = largestBuffer;
    }

    public long limit() {
        return limit;
    }

    public long largestBuffer() {
        return largestBuffer;
    }

    public synchronized long used() {
        return used;
    }

    public synchronized long available() {
        return Math.max(0, Math.min(limit, capacity - stacks) - used);
    }

    /** Notes what the driver takes for a kernel's stacks. It keeps one such block, as large as the largest so far. */
    public synchronized void noteStacks(long bytes) {
        stacks = Math.max(stacks, bytes);
    }

    /** The most that was in use since the last call. */
    public synchronized long takePeak() {
        long highest = peak;
        peak = used;
        return highest;
    }

    public synchronized void reserve(long bytes) {
        if (bytes > Math.min(available(), largestBuffer)) {
            throw new DeviceException(
                    String.format(
                            Locale.ROOT,
                            "out of device memory: %,d bytes needed, %,d available (the budget is %,d, and one buffer holds at most %,d)",
                            bytes,
                            available(),
                            limit,
                            largestBuffer),
                    new Exhausted());
        }
        used += bytes;
        peak = Math.max(peak, used);
    }

    public synchronized void release(long bytes) {
        used -= bytes;
    }
}
