package io.fieldforge.spi;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is built once, on first need. A failure is not remembered. */
public final class Lazy<T> {
    private final Supplier<T> build;
    private volatile @Nullable T value;
    private boolean closed;

    public Lazy(Supplier<T> build) {
        this.build = build;
    }

    public T get() {
        T known = value;
        return known != null ? known : buildOnce();
    }

    /** Gives up the value, if it was built, and refuses to build it from now on. */
    public synchronized void close(Consumer<T> release) {
        T known = value;
        closed = true;
        value = null;
        if (known != null) {
            release.accept(known);
        }
    }

    private synchronized T buildOnce() {
        if (closed) {
            throw new IllegalStateException("this instance is closed");
        }
        T known = value;
        if (known == null) {
            known = build.get();
            value = known;
        }
        return known;
    }
}
