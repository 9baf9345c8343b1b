package io.fieldforge.compute;

import io.fieldforge.internal.compute.Allocation;
import io.fieldforge.internal.compute.Ownership;
import io.fieldforge.internal.compute.ScopeState;
import org.jspecify.annotations.Nullable;

/**
 * Owns one vector at a time, for an object that replaces its storage as it changes. Whatever it holds lives as long as if it
 * had been made together with the holder, so a {@link Scope#tidy} that began after the holder was made does not free it.
 */
public final class VectorHolder implements AutoCloseable {
    private final long birth = Ownership.now();
    private @Nullable DeviceVector<?> held;

    /** Makes a holder with no vector. */
    public VectorHolder() {}

    /** Closes the vector that is held, if there is one, and holds another. */
    public void replace(DeviceVector<?> vector) {
        Allocation allocation = vector.region().allocation();
        ScopeState owner = allocation.owner();
        if (owner != null) {
            owner.backdate(allocation, birth);
        }
        if (held != vector) {
            close();
        }
        held = vector;
    }

    /** Closes the vector that is held, if there is one. */
    @Override
    public void close() {
        if (held != null) {
            held.close();
        }
    }
}
