package io.fieldforge.kzg;

import io.fieldforge.spi.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lets concurrent calls share a batch. A call that finds room on the device runs at once, alone. Those that find none wait,
 * and the first of them then runs them all together. No thread of its own, and no timer.
 */
final class Batcher<S, T> {
    /** Much of a batch is latency, so calls that just missed one had better run beside it than after it. */
    private static final int MAX_RUNNING = 2;

    private final int largest;
    private final Function<List<S>, List<T>> work;
    private final Deque<Request> waiting = new ArrayDeque<>();
    private int running;

    private final class Request {
        private final S input;
        private final CompletableFuture<T> result = new CompletableFuture<>();

        /** The batch that this request is to run; empty if another runs it. */
        private final CompletableFuture<List<Request>> duty = new CompletableFuture<>();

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
        enqueue(request);
        List<Request> batch = request.duty.join();
        if (!batch.isEmpty()) {
            run(batch);
        }
        return Task.join(request.result);
    }

    private void run(List<Request> batch) {
        try {
            List<T> results =
                    work.apply(batch.stream().map(request -> request.input).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result.complete(results.get(i));
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(request -> request.result.completeExceptionally(e));
        } finally {
            finish();
            batch.forEach(request -> request.duty.complete(List.of()));
        }
    }

    private synchronized void enqueue(Request request) {
        waiting.add(request);
        startNext();
    }

    private synchronized void finish() {
        running--;
        startNext();
    }

    private void startNext() {
        if (running < MAX_RUNNING && !waiting.isEmpty()) {
            List<Request> batch = Stream.generate(waiting::remove)
                    .limit(Math.min(largest, waiting.size()))
                    .toList();
            running++;
            batch.getFirst().duty.complete(batch);
        }
    }
}
