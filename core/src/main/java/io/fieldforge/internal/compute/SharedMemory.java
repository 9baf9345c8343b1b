package io.fieldforge.internal.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.backend.DeviceStream;
import java.util.HashSet;
import java.util.Set;

/** The allocations that belong to the engine rather than to a scope. */
final class SharedMemory {

    private final DeviceStream stream;
    private final Set<Allocation> allocations = new HashSet<>();

    SharedMemory(DeviceStream stream) {

        this.stream = stream;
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
                stream.free(allocation.span());
            }
        }
    }

    /** Called once every scope is closed. */
    synchronized void close() {
        finishQuietly();
        for (Allocation allocation : allocations) {
            allocation.markClosed();
            stream.free(allocation.span());
        }
        allocations.clear();
        stream.backend().twiddles().clear(stream);
        stream.close();
    }

    /** A fault belongs to the scope whose work it hit, which sees it too. */
    private void finishQuietly() {
        try {
            stream.backend().finishAll();
        } catch (DeviceException e) {
            System.getLogger("io.fieldforge").log(System.Logger.Level.DEBUG, "While freeing shared memory", e);
        }
    }
}
