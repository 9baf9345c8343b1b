package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.driver.Span;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A block of device memory, its owner, and the count of calls that are using it. */
public final class Allocation {
    private final EngineState engine;
    private final Span span;
    private @Nullable ScopeState owner;
    private int users;
    private boolean closed;
    private volatile Set<OpenTransform> openTransforms = Set.of();

    Allocation(ScopeState owner, Span span) {
        this.engine = owner.engine();
        this.owner = owner;
        this.span = span;
    }

    public EngineState engine() {
        return engine;
    }

    Span span() {
        return span;
    }

    Set<OpenTransform> openTransforms() {
        return openTransforms;
    }

    void setOpenTransforms(Set<OpenTransform> open) {
        openTransforms = open;
    }

    /** Null once it is shared. */
    public synchronized @Nullable ScopeState owner() {
        return owner;
    }

    synchronized void setOwner(@Nullable ScopeState scope) {
        owner = scope;
    }

    synchronized void retain(ScopeState user, boolean writes) {
        if (user.engine() != engine) {
            throw new InvalidInputException("the operand belongs to another engine");
        }
        if (closed) {
            throw new IllegalStateException("the data is closed, by itself or with its scope");
        }
        if (owner != null && owner != user) {
            throw new InvalidInputException("the operand belongs to another scope; share() it, or use moveTo(scope)");
        }
        if (owner == null && writes) {
            throw new IllegalStateException("shared data is read-only; change a copy()");
        }
        users++;
    }

    synchronized void release() {
        if (--users == 0) {
            notifyAll();
        }
    }

    /** Refuses new users. True for the first caller, who must free the memory. */
    synchronized boolean markClosed() {
        boolean first = !closed;
        closed = true;
        return first;
    }

    synchronized void awaitUsers() {
        boolean interrupted = false;
        while (users > 0) {
            try {
                wait();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void close() {
        ScopeState scope = owner();
        if (scope == null) {
            engine.shared().free(this);
        } else {
            scope.free(this);
        }
    }
}
