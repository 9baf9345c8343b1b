package io.fieldforge.spi;

import io.fieldforge.InvalidInputException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Work that runs beside its caller, on a thread of its own. It is for work that mostly waits for a device or a compiler; loops that
 * keep the host's cores busy belong to {@link Workers}.
 */
public final class Task<T> implements AutoCloseable {
    private final CompletableFuture<T> result;

    private Task(Supplier<T> work, Executor thread) {
        result = CompletableFuture.supplyAsync(work, thread);
    }

    /** Starts work that is over in milliseconds. Whatever cancels the caller cancels it too. */
    public static <T> Task<T> start(Supplier<T> work) {
        Watch watch = Watch.current();
        return new Task<>(() -> ScopedValue.where(Watch.CURRENT, watch).call(work::get), Thread::startVirtualThread);
    }

    /** Starts work that may stay in native code for long, where a virtual thread would hold up the others. */
    public static <T> Task<T> startLong(Supplier<T> work) {
        return new Task<>(work, Thread.ofPlatform().name("fieldforge-task").daemon()::start);
    }

    /** Does the work at once, on this thread. Its failure still waits for {@link #get}. */
    public static <T> Task<T> now(Supplier<T> work) {
        return new Task<>(work, Runnable::run);
    }

    /** Returns the results in order, with that many jobs under way at once. A refusal gets the index of its job. */
    public static <J, R> List<R> map(List<J> jobs, int inFlight, Function<J, R> work) {
        return IntStream.range(0, jobs.size())
                .boxed()
                .gather(Gatherers.mapConcurrent(inFlight, index -> {
                    try {
                        return work.apply(jobs.get(index));
                    } catch (InvalidInputException e) {
                        throw new InvalidInputException(index, String.valueOf(e.getMessage()));
                    }
                }))
                .toList();
    }

    /** Waits, whatever interrupts come, and throws what the work threw. */
    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    public T get() {
        return join(result);
    }

    /** Waits for the end, and says whether it was a failure. */
    public boolean fails() {
        return result.handle((_, failure) -> failure != null).join();
    }

    /** Waits for the work, so that what it uses can be closed. Only {@link #get} throws its failure. */
    @Override
    public void close() {
        fails();
    }
}
