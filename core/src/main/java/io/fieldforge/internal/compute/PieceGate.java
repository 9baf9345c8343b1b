package io.fieldforge.internal.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.internal.backend.MemoryBudget;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets the pieces of concurrent {@link DeviceGroup} jobs share one engine's memory. They run side by side; one that finds the
 * budget taken waits until the others have ended, and runs again alone.
 */
public final class PieceGate {

    private final ReentrantReadWriteLock running = new ReentrantReadWriteLock(true);
    private final AtomicLong arrivals = new AtomicLong();
    private final AtomicInteger present = new AtomicInteger();
    private final LongSupplier freeMemory;
    private volatile long freeWhenIdle;

    PieceGate(LongSupplier freeMemory) {
        this.freeMemory = freeMemory;
    }

    /** The memory that a piece can count on, if need be by waiting for the others. */
    long room() {
        long free = freeMemory.getAsLong();
        return present.get() == 0 || isInsidePiece() ? free : Math.max(free, freeWhenIdle);
    }

    <T extends @Nullable Object> T run(Supplier<T> piece) {
        if (isInsidePiece()) {
            return piece.get();
        }
        long arrival = arrivals.incrementAndGet();
        boolean first = enter();
        try {
            return holding(running.readLock(), piece);
        } catch (DeviceException e) {
            if (!MemoryBudget.refused(e) || (first && arrivals.get() == arrival)) {
                throw e;
            }
            return holding(running.writeLock(), piece);
        } finally {
            present.decrementAndGet();
        }
    }

    /** True if no other piece is here. */
    private synchronized boolean enter() {
        if (present.get() == 0) {
            freeWhenIdle = freeMemory.getAsLong();
        }
        return present.getAndIncrement() == 0;
    }

    private boolean isInsidePiece() {
        return running.getReadHoldCount() > 0 || running.isWriteLockedByCurrentThread();
    }

    private static <T extends @Nullable Object> T holding(Lock lock, Supplier<T> piece) {
        lock.lock();
        try {
            return piece.get();
        } finally {
            lock.unlock();
        }
    }
}
