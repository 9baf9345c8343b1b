package io.fieldforge.kzg;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Lets concurrent calls share a batch. A call that finds the device idle runs at once, alone. Those that arrive
 * meanwhile wait, and the first of them then runs them all together. No thread of its own, and no timer.
 */
final class Batcher<S, T> {
    private final int largest;
    private final Function<List<S>, List<T>> work;
    /** Its head leads the batch that is running, or is about to. */
    private final Deque<Request> queue = new ArrayDeque<>();

    private final class Request {
        private final S input;
        private final CompletableFuture<T> result = new CompletableFuture<>();
        /** Released once the result is in, or it is this request's turn to lead. */
        private final Semaphore wake = new Semaphore(0);

        Request(S input) {
            this.input = input;
        }
    }

    /** If the largest batch is 1, each call just runs by itself. */
    Batcher(int largest, Function<List<S>, List<T>> work) {
        this.largest = largest;
        this.work = work;
    }

    T submit(S input) {
        if (largest == 1) {
            return work.apply(List.of(input)).getFirst();
        }
        Request request = new Request(input);
        if (!enqueueAsLeader(request)) {
            request.wake.acquireUninterruptibly();
        }
        if (!request.result.isDone()) {
            lead();
        }
        try {
            return request.result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private synchronized boolean enqueueAsLeader(Request request) {
        queue.add(request);
        return queue.size() == 1;
    }

    private void lead() {
        List<Request> batch = waiting();
        try {
            List<T> results =
                    work.apply(batch.stream().map(request -> request.input).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result.complete(results.get(i));
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(request -> request.result.completeExceptionally(e));
        } finally {
            handOver(batch.size());
        }
    }

    private synchronized List<Request> waiting() {
        return queue.stream().limit(largest).toList();
    }

    private synchronized void handOver(int finished) {
        for (int i = 0; i < finished; i++) {
            queue.remove().wake.release();
        }
        if (!queue.isEmpty()) {
            queue.element().wake.release();
        }
    }
}
