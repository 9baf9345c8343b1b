package io.fieldforge.server;

import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpStatus;

/** The jobs of one circuit. It has threads of its own, so inputs that never end hold up no other circuit. */
final class JobQueue implements AutoCloseable {
    private final ExecutorService threads;
    private final Semaphore places;
    private final ServerSettings settings;

    JobQueue(int threadCount, ServerSettings settings) {
        this.settings = settings;
        threads = Executors.newFixedThreadPool(
                threadCount, Thread.ofPlatform().daemon().name("fieldforge-job").factory());
        places = new Semaphore(settings.queue());
    }

    int size() {
        return settings.queue() - places.availablePermits();
    }

    /** So that a body is not read in vain. */
    void requireRoom() {
        if (places.availablePermits() == 0) {
            throw full();
        }
    }

    /** Waits for the result. A job's time starts when a thread takes it, and it keeps its place until it has really ended. */
    <T> T run(Callable<T> job) throws InterruptedException, ExecutionException {
        if (!places.tryAcquire()) {
            throw full();
        }
        CountDownLatch started = new CountDownLatch(1);
        Future<T> result = threads.submit(() -> {
            started.countDown();
            try {
                return job.call();
            } finally {
                places.release();
            }
        });
        started.await();
        try {
            return result.get(settings.timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
            result.cancel(true);
            throw new Refusal(
                    HttpStatus.GATEWAY_TIMEOUT_504,
                    "the job ran past its limit of " + settings.timeout().toSeconds() + " s");
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }

    private static Refusal full() {
        return new Refusal(HttpStatus.SERVICE_UNAVAILABLE_503, "the queue is full");
    }
}
