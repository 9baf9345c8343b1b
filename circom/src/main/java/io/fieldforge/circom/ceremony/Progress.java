package io.fieldforge.circom.ceremony;

import java.util.function.DoubleConsumer;

/** Turns the bytes that are done into a fraction. Thread-safe. */
public final class Progress {
    private final DoubleConsumer listener;
    private final double total;
    private long done;

    public Progress(DoubleConsumer listener, long total) {
        this.listener = listener;
        this.total = (double) total;
    }

    public synchronized void advance(long bytes) {
        done += bytes;
        listener.accept(Math.min(1, (double) done / total));
    }

    public void finish() {
        listener.accept(1);
    }
}
