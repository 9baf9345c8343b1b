package io.fieldforge.internal.backend.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.testing.Machine;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class RunningCompilersTest {
    /** Ends the JVM while one compiler runs. A second starts after that, and outlasts the first. */
    static final class Ending {
        public static void main(String[] arguments) {
            Semaphore started = new Semaphore(0);
            Semaphore ending = new Semaphore(0);
            Runtime.getRuntime().addShutdownHook(new Thread(ending::release));
            compile(() -> {
                started.release();
                ending.acquireUninterruptibly();
                Semaphore second = new Semaphore(0);
                compile(() -> {
                    second.release();
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
                    System.out.print("compiled");
                });
                second.acquireUninterruptibly();
            });
            started.acquireUninterruptibly();
            System.exit(7);
        }

        private static void compile(Runnable work) {
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> RunningCompilers.during(() -> {
                        work.run();
                        return work;
                    }));
        }
    }

    @Test
    void theJvmEndsOnlyOnceNoCompilerRuns() {
        Machine.Outcome outcome = Machine.run(Machine.java(Ending.class));
        assertEquals(7, outcome.status());
        assertEquals("compiled", outcome.output());
    }
}
