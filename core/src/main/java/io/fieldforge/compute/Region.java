package io.fieldforge.compute;

import io.fieldforge.driver.Span;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a vector or buffer refers to: a whole allocation, which it owns, or a view of one. */
final class Region {
    private final Allocation allocation;
    private final Span span;
    private final boolean owns;
    /** The scope that a view of shared data works in. */
    private final @Nullable Scope host;

    private volatile boolean closed;

    Region(Allocation allocation) {
        this(allocation, allocation.span(), true, null);
    }

    private Region(Allocation allocation, Span span, boolean owns, @Nullable Scope host) {
        this.allocation = allocation;
        this.span = span;
        this.owns = owns;
        this.host = host;
    }

    Allocation allocation() {
        return allocation;
    }

    long length() {
        return span.length();
    }

    int itemBytes() {
        return span.itemBytes();
    }

    Span span() {
        if (closed) {
            throw new IllegalStateException("the data is closed");
        }
        return span;
    }

    /** Null for shared data that is in no scope. */
    @Nullable
    Scope scope() {
        Scope owner = allocation.owner();
        return owner == null ? host : owner;
    }

    Region view(Span part) {
        return new Region(allocation, part, false, host);
    }

    Region in(Scope scope) {
        return new Region(allocation, span(), false, scope);
    }

    /** This view, as the owner of the memory behind it. */
    Region asOwner() {
        return new Region(allocation, span(), true, host);
    }

    Allocation requireOwner(String action) {
        if (!owns) {
            throw new IllegalStateException("a view cannot be " + action + "; use its source, or a copy()");
        }
        return allocation;
    }

    /** Runs work that makes new data or changes this, in this region's scope. */
    <T> T call(Function<Call, T> work) {
        Scope scope = scope();
        if (scope == null) {
            throw new IllegalStateException("shared data has no scope for a result; call in(scope) first");
        }
        return scope.call(work);
    }

    /** Runs work whose result goes to the host; shared data gets a scope for just that. */
    <T> T query(Function<Call, T> work) {
        Scope scope = scope();
        if (scope != null) {
            return scope.call(work);
        }
        try (Scope brief = allocation.engine().scope()) {
            return brief.call(work);
        }
    }

    /** As {@link #query}, for work that returns nothing. */
    void inspect(Consumer<Call> work) {
        query(call -> {
            work.accept(call);
            return call;
        });
    }

    void share() {
        Scope owner = allocation.owner();
        if (owner != null) {
            requireOwner("shared");
            owner.share(this);
        }
    }

    void close() {
        closed = true;
        if (owns) {
            allocation.close();
        }
    }
}
