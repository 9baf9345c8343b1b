package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatcherTest {
    @Test
    void callsThatArriveDuringABatchShareTheNext() throws InterruptedException {
        Semaphore started = new Semaphore(0);
        Semaphore proceed = new Semaphore(0);
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        Batcher<Integer, Integer> batcher = new Batcher<>(8, inputs -> {
            sizes.add(inputs.size());
            started.release();
            proceed.acquireUninterruptibly();
            return inputs.stream().map(input -> -input).toList();
        });
        Map<Integer, Integer> results = new ConcurrentHashMap<>();
        IntFunction<Thread> call = i -> Thread.ofPlatform().start(() -> results.put(i, batcher.submit(i)));
        List<Thread> threads = new ArrayList<>(List.of(call.apply(1), call.apply(5)));
        started.acquire(2);
        threads.addAll(IntStream.of(2, 3, 4).mapToObj(call).toList());
        while (threads.stream().anyMatch(thread -> thread.getState() != Thread.State.WAITING)) {
            Thread.sleep(1);
        }
        proceed.release(5);
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(List.of(1, 1, 3), sizes);
        assertEquals(Map.of(1, -1, 2, -2, 3, -3, 4, -4, 5, -5), results);
    }
}
