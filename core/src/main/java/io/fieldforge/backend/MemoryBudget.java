package io.fieldforge.backend;

import io.fieldforge.DeviceException;
import java.util.Locale;

/** Counts an engine's device memory, and refuses at once what would exceed the limit. */
public final class MemoryBudget {
    private final long limit;
    private final long largestBuffer;
    private long used;
    private long peak;

    public MemoryBudget(long limit, long largestBuffer) {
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
        return limit - used;
    }

    /** The most that was in use since the last call. */
    public synchronized long takePeak() {
        long highest = peak;
        peak = used;
        return highest;
    }

    synchronized void reserve(long bytes) {
        if (bytes > Math.min(available(), largestBuffer)) {
            throw new DeviceException(String.format(
                    Locale.ROOT,
                    "out of device memory: %,d bytes needed, %,d available (the budget is %,d, and one buffer holds at most %,d)",
                    bytes,
                    available(),
                    limit,
                    largestBuffer));
        }
        used += bytes;
        peak = Math.max(peak, used);
    }

    synchronized void release(long bytes) {
        used -= bytes;
    }
}
