package io.fieldforge.compute.internal;

import io.fieldforge.DeviceException;
import io.fieldforge.backend.Lane;
import java.util.HashSet;
import java.util.Set;

/** The allocations that belong to the engine rather than to a scope. */
final class SharedMemory {

    private final Lane lane;
    private final Set<Allocation> allocations = new HashSet<>();

    SharedMemory(Lane lane) {

        this.lane = lane;
    }

    synchronized void adopt(Allocation allocation) {
        allocations.add(allocation);
        allocation.setOwner(null);
    }

    /** The caller holds the scope's lock. */
    synchronized void handOver(Allocation allocation, ScopeState scope) {
        if (allocations.remove(allocation)) {
            scope.adopt(allocation);
        }
    }

    /** Waits for the calls that use it, and then for whatever they queued. */
    void free(Allocation allocation) {
        if (!allocation.markClosed()) {
            return;
        }
        allocation.awaitUsers();
        synchronized (this) {
            if (allocations.remove(allocation)) {
                finishQuietly();
                lane.free(allocation.span());
            }
        }
    }

    /** Called once every scope is closed. */
    synchronized void close() {
        finishQuietly();
        for (Allocation allocation : allocations) {
            allocation.markClosed();
            lane.free(allocation.span());
        }
        allocations.clear();
        lane.backend().twiddles().clear(lane);
        lane.close();
    }

    /** A fault belongs to the scope whose work it hit, which sees it too. */
    private void finishQuietly() {
        try {
            lane.backend().finishAll();
        } catch (DeviceException e) {
            System.getLogger("io.fieldforge").log(System.Logger.Level.DEBUG, "While freeing shared memory", e);
        }
    }
}
