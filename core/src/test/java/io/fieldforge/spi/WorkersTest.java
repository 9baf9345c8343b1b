package io.fieldforge.spi;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private static final int THREADS = 4;

    @Test
    void loopsOfSeveralCallersRunEveryPieceOnce() {
        List<Task<Boolean>> callers = IntStream.range(0, 3)
                .mapToObj(seed -> Task.start(() -> Workers.withThreads(
                        THREADS, () -> new Random(seed).ints(400, 0, 50).allMatch(WorkersTest::visitsEachOnce))))
                .toList();
        callers.forEach(caller -> assertTrue(caller.get()));
    }

    /** Each piece runs a loop of its own. */
    private static boolean visitsEachOnce(int count) {
        AtomicIntegerArray visits = new AtomicIntegerArray(3 * count);
        Workers.forEach(count, outer -> Workers.forEach(3, inner -> visits.incrementAndGet((int) (3 * outer + inner))));
        return IntStream.range(0, visits.length()).allMatch(i -> visits.get(i) == 1);
    }

    /** Two pieces meet only if a helper comes, whether it was still looking for work or had gone to sleep. */
    @Test
    void aHelperComesAfterAnyPause() {
        CyclicBarrier meeting = new CyclicBarrier(2);
        for (long nanos = 0; nanos < 200_000; nanos += 1000) {
            LockSupport.parkNanos(nanos);
            Workers.withThreads(2, () -> {
                Workers.forEach(2, _ -> assertDoesNotThrow(() -> meeting.await(1, TimeUnit.MINUTES)));
                return meeting;
            });
        }
    }

    @Test
    void aMapThrowsItsLowestFailureAndSkipsWhatFollows() {
        AtomicInteger begun = new AtomicInteger();
        ArithmeticException failure = assertThrows(
                ArithmeticException.class,
                () -> Workers.withThreads(
                        THREADS,
                        () -> Workers.map(1000, 1, index -> {
                            begun.incrementAndGet();
                            if (index >= 5) {
                                throw new ArithmeticException("item " + index);
                            }
                            return index;
                        })));
        assertEquals("item 5", failure.getMessage());
        assertTrue(begun.get() <= 5 + THREADS, begun + " items were begun");
    }

    @Test
    void aFailureIsThrownOnlyOnceNoPieceIsRunning() {
        AtomicInteger running = new AtomicInteger();
        assertThrows(
                ArithmeticException.class,
                () -> Workers.withThreads(THREADS, () -> {
                    Workers.forEach(100, piece -> {
                        if (piece == 5) {
                            throw new ArithmeticException();
                        }
                        running.incrementAndGet();
                        LockSupport.parkNanos(1_000_000);
                        running.decrementAndGet();
                    });
                    return running;
                }));
        assertEquals(0, running.get());
    }
}
