package io.fieldforge.internal.driver;

/** One ordered queue of work on a device's memory, for one thread at a time. Transfers are never empty. */
public interface MemoryQueue extends AutoCloseable {
    Buffer allocate(long bytes);

    /** Frees once the work queued so far is done. */
    void free(Buffer buffer);

    /** The source may be reused as soon as this returns. */
    void upload(Span target, HostBytes source);

    /** Waits for the result. */
    void download(HostBytes target, Span source);

    /** The two must not overlap. */
    void copy(Span target, Span source);

    void zero(Span target);

    void finish();

    @Override
    void close();
}
