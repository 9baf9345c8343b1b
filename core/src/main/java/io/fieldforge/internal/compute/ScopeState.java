package io.fieldforge.internal.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.spi.Workers;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a {@link Scope} consists of: a stream, the memory that it owns, and the lock that its calls hold. */
public final class ScopeState implements AutoCloseable {
    /** A scope's superclass, through which the packages above compute make calls in it. */
    public abstract static class Owner {
        private final ScopeState state;

        protected Owner(ScopeState state) {
            this.state = state;
        }
    }

    public static ScopeState of(Owner scope) {
        return scope.state;
    }

    private final EngineState engine;
    private final DeviceStream stream;
    private final Scope scope;
    private final ReentrantLock lock = new ReentrantLock();
    private final Ownership allocations = new Ownership();
    private boolean closed;

    ScopeState(EngineState engine, DeviceStream stream, Function<ScopeState, Scope> wrap) {
        this.engine = engine;
        this.stream = stream;
        this.scope = wrap.apply(this);
    }

    /** What users hold. */
    public Scope scope() {
        return scope;
    }

    public <T> T call(Function<Call, T> work) {
        lock.lock();
        try {
            engine.checkOpen();
            if (closed) {
                throw new IllegalStateException("the scope is closed");
            }
            Call call = new Call(this, stream);
            boolean succeeded = false;
            try {
                T result = Workers.withThreads(engine.threads(), () -> work.apply(call));
                succeeded = true;
                return result;
            } finally {
                call.end(succeeded);
            }
        } finally {
            lock.unlock();
        }
    }

    public void run(Consumer<Call> work) {
        call(call -> {
            work.accept(call);
            return call;
        });
    }

    public void enterTidy() {
        run(_ -> allocations.enter());
    }

    /** Frees what the innermost tidy made, but for {@code kept}, and says whether it made that. */
    public boolean leaveTidy(@Nullable Allocation kept) {
        lock.lock();
        try {
            Set<Allocation> made = allocations.leave();
            boolean madeHere = made.remove(kept);
            made.forEach(this::free);
            return madeHere;
        } finally {
            lock.unlock();
        }
    }

    /** Takes an allocation away from the tidies that began after {@code moment}. */
    public void backdate(Allocation allocation, long moment) {
        locked(() -> allocations.backdate(allocation, moment));
    }

    /** Goes by way of the engine, so that no thread holds two scopes' locks, and nothing is ever without an owner. */
    public void move(Region region, ScopeState target) {
        if (target.engine != engine) {
            throw new InvalidInputException("the target scope belongs to another engine");
        }
        target.run(_ -> {});
        share(region);
        target.run(_ -> engine.shared().handOver(region.allocation(), target));
    }

    @Override
    public void close() {
        locked(() -> {
            if (closed) {
                return;
            }
            closed = true;
            try {
                allocations.all().forEach(this::free);
                stream.finish();
            } finally {
                stream.close();
                engine.forget(this);
            }
        });
    }

    EngineState engine() {
        return engine;
    }

    /** Closes for the engine, which must go on to close the rest. */
    void discard() {
        try {
            close();
        } catch (DeviceException e) {
            System.getLogger("io.fieldforge")
                    .log(System.Logger.Level.WARNING, "Unfinished work failed: {0}", e.getMessage());
        }
    }

    /** The caller holds the lock. */
    Allocation adopt(Allocation allocation) {
        allocations.add(allocation);
        allocation.setOwner(this);
        return allocation;
    }

    /** Hands memory to the engine, once what was queued on it is done. */
    void share(Region region) {
        run(call -> {
            call.write(region);
            stream.finish();
            allocations.remove(region.allocation());
            engine.shared().adopt(region.allocation());
        });
    }

    void free(Allocation allocation) {
        locked(() -> {
            if (allocations.remove(allocation)) {
                allocation.markClosed();
                stream.free(allocation.span());
            }
        });
    }

    private void locked(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
