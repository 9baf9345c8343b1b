package io.fieldforge.internal.compute;

import io.fieldforge.internal.driver.Span;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a vector or buffer refers to: a whole allocation, which it owns, or a view of one. */
public final class Region {
    /** A vector's superclass, through which the packages above compute reach its memory. */
    public abstract static class Owner {
        private final Region region;

        protected Owner(Region region) {
            this.region = region;
        }
    }

    public static Region of(Owner vector) {
        return vector.region;
    }

    private final Allocation allocation;
    private final Span span;
    private final boolean owns;
    /** The scope that a view of shared data works in. */
    private final @Nullable ScopeState host;

    private volatile boolean closed;

    Region(Allocation allocation) {
        this(allocation, allocation.span(), true, null);
    }

    private Region(Allocation allocation, Span span, boolean owns, @Nullable ScopeState host) {
        this.allocation = allocation;
        this.span = span;
        this.owns = owns;
        this.host = host;
    }

    public Allocation allocation() {
        return allocation;
    }

    public long length() {
        return span.length();
    }

    public int itemBytes() {
        return span.itemBytes();
    }

    public Span span() {
        if (closed) {
            throw new IllegalStateException("the data is closed");
        }
        return span;
    }

    /** Null for shared data that is in no scope. */
    public @Nullable ScopeState scope() {
        ScopeState owner = allocation.owner();
        return owner == null ? host : owner;
    }

    public Region view(Span part) {
        return new Region(allocation, part, false, host);
    }

    public Region in(ScopeState scope) {
        return new Region(allocation, span(), false, scope);
    }

    /** This view, as the owner of the memory behind it. */
    public Region asOwner() {
        return new Region(allocation, span(), true, host);
    }

    public Allocation requireOwner(String action) {
        if (!owns) {
            throw new IllegalStateException("a view cannot be " + action + "; use its source, or a copy()");
        }
        return allocation;
    }

    /** Runs work that makes new data or changes this, in this region's scope. */
    public <T> T call(Function<Call, T> work) {
        ScopeState scope = scope();
        if (scope == null) {
            throw new IllegalStateException("shared data has no scope for a result; call in(scope) first");
        }
        return scope.call(work);
    }

    /** Runs work whose result goes to the host; shared data gets a scope for just that. */
    public <T> T query(Function<Call, T> work) {
        ScopeState scope = scope();
        if (scope != null) {
            return scope.call(work);
        }
        try (ScopeState brief = allocation.engine().openScope()) {
            return brief.call(work);
        }
    }

    /** As {@link #query}, for work that returns nothing. */
    public void inspect(Consumer<Call> work) {
        query(call -> {
            work.accept(call);
            return call;
        });
    }

    public void share() {
        ScopeState owner = allocation.owner();
        if (owner != null) {
            requireOwner("shared");
            owner.share(this);
        }
    }

    public void close() {
        closed = true;
        if (owns) {
            allocation.close();
        }
    }
}
