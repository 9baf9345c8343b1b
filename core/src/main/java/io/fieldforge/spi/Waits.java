package io.fieldforge.spi;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** What this process is busy with that a user did not ask for and may wonder about, such as compiling. */
public final class Waits {
    private static final Queue<String> PURPOSES = new ConcurrentLinkedQueue<>();

    private Waits() {}

    /** Runs work that {@code purpose} explains to whoever waits for it. */
    public static <T> T during(String purpose, Supplier<T> work) {
        PURPOSES.add(purpose);
        try {
            return work.get();
        } finally {
            PURPOSES.remove(purpose);
        }
    }

    /** The oldest purpose that is still being worked on. */
    public static Optional<String> current() {
        return Optional.ofNullable(PURPOSES.peek());
    }
}
