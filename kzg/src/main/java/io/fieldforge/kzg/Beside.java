package io.fieldforge.kzg;

import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Work on a scope of its own, which a GPU runs beside the caller's: small launches leave most of it idle. The Java back end keeps its
 * threads busy already, so there the work is done at once.
 */
final class Beside<T> implements AutoCloseable {
    private final CompletableFuture<T> result;

    Beside(Engine engine, Supplier<T> work) {
        result = CompletableFuture.supplyAsync(
                work, engine.device().kind() != Device.Kind.CPU ? Thread::startVirtualThread : Runnable::run);
    }

    T get() {
        return Parallel.join(result);
    }

    /** Waits for the work, so that what it uses can be closed. Only {@link #get} throws its failure. */
    @Override
    public void close() {
        result.handle((_, _) -> this).join();
    }
}
