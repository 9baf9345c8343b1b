package io.fieldforge.internal.compute;

import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.spi.Workers;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** The lifetime of a back end: its open scopes, the memory that they share, and the order in which all of that closes. */
public final class EngineState {
    private final Backend backend;
    private final int threads;
    private final Function<ScopeState, Scope> wrap;
    private final SharedMemory shared;
    private final PieceGate pieces = new PieceGate(this::freeMemory);
    private final Set<ScopeState> scopes = ConcurrentHashMap.newKeySet();

    /** Read-locked by whatever uses the driver outside a scope. */
    private final ReentrantReadWriteLock lifetime = new ReentrantReadWriteLock();

    private volatile boolean closed;

    public EngineState(Backend backend, int threads, Function<ScopeState, Scope> wrap) {
        this.threads = threads;
        this.backend = backend;
        this.wrap = wrap;
        this.shared = new SharedMemory(backend.openStream());
        Workers.countEngines(+1);
    }

    public ScopeState openScope() {
        return whileOpen(() -> {
            ScopeState scope = new ScopeState(this, backend.openStream(), wrap);
            scopes.add(scope);
            return scope;
        });
    }

    public PieceGate pieces() {
        return pieces;
    }

    /** Runs work that closing waits for. */
    public <T> T whileOpen(Supplier<T> work) {
        lifetime.readLock().lock();
        try {
            checkOpen();
            return work.get();
        } finally {
            lifetime.readLock().unlock();
        }
    }

    public void close() {
        boolean first;
        lifetime.writeLock().lock();
        try {
            first = !closed;
            closed = true;
        } finally {
            lifetime.writeLock().unlock();
        }
        if (first) {
            Workers.countEngines(-1);
            scopes.forEach(ScopeState::discard);
            shared.close();
            backend.close();
        }
    }

    /** The most host threads that one call takes. */
    Backend backend() {
        return backend;
    }

    int threads() {
        return threads;
    }

    SharedMemory shared() {
        return shared;
    }

    void forget(ScopeState scope) {
        scopes.remove(scope);
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the engine is closed");
        }
    }

    /** The largest buffer that could be had now. */
    private long freeMemory() {
        return Math.min(
                backend.budget().largestBuffer(),
                backend.budget().available() + backend.twiddles().idleBytes());
    }
}
