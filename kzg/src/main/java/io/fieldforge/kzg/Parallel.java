package io.fieldforge.kzg;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Spreads the copying and checking of a batch over threads. The common pool will not do: its workers may be our callers. */
final class Parallel {
    private static final int ITEMS_PER_THREAD = 8;

    private Parallel() {}

    /** Of several failures, it throws that of the lowest index. */
    static <T> List<T> map(int count, IntFunction<T> item) {
        if (count <= ITEMS_PER_THREAD) {
            return IntStream.range(0, count).mapToObj(item).toList();
        }
        List<CompletableFuture<List<T>>> parts = IntStream.range(0, count)
                .boxed()
                .gather(Gatherers.windowFixed(ITEMS_PER_THREAD))
                .map(indices -> CompletableFuture.supplyAsync(
                        () -> indices.stream().map(item::apply).toList(), Thread::startVirtualThread))
                .toList();
        return parts.stream().flatMap(part -> join(part).stream()).toList();
    }

    /** Waits, whatever interrupts come, and throws what the work threw. */
    static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
