package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.MemoryQueue;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Watch;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** One ordered stream of work on a back end, for one thread at a time. */
public abstract class DeviceStream implements AutoCloseable {
    /** How many items one thread of a reduction or a scan takes at least. */
    static final int SERIAL_RUN = 32;

    /** Threads of light work for each that the device runs at once. */
    private static final int OVERSUBSCRIPTION = 4;

    private final Backend backend;
    private final MemoryQueue queue;

    protected DeviceStream(Backend backend, MemoryQueue queue) {
        this.backend = backend;
        this.queue = queue;
    }

    public abstract Moves moves();

    public abstract FieldOps field(Field field);

    public abstract IntegerOps integers();

    public abstract PolynomialOps polynomials(Field field);

    public abstract PointOps curve(Curve curve);

    public abstract HashOps hashes();

    public final Backend backend() {
        return backend;
    }

    /** Into how many parts to cut each of {@code rows} rows, so as to fill the device. */
    public final long parts(long rows, long rowLength) {
        int threads = backend.parallelism();
        long wanted = Math.ceilDiv(threads == 1 ? 1 : (long) OVERSUBSCRIPTION * threads, Math.max(rows, 1));
        return Math.clamp(Math.ceilDiv(rowLength, SERIAL_RUN), 1, wanted);
    }

    /** The content is undefined. */
    public final Span allocate(long length, int itemBytes) {
        long bytes = length > Long.MAX_VALUE / itemBytes ? Long.MAX_VALUE : Math.max(length, 1) * itemBytes;
        if (bytes > backend.budget().available()) {
            backend.twiddles().evictIdle(this, 0);
        }
        backend.budget().reserve(bytes);
        try {
            return new Span(queue.allocate(bytes), 0, length, itemBytes);
        } catch (RuntimeException e) {
            backend.budget().release(bytes);
            throw e;
        }
    }

    public final void free(Span span) {
        queue.free(span.buffer());
        backend.budget().release(span.buffer().bytes());
    }

    public final Workspace workspace() {
        return new Workspace(this);
    }

    public final void upload(Span target, MemorySegment source) {
        upload(target, HostBytes.of(source));
    }

    public final void upload(Span target, HostBytes source) {
        if (target.length() > 0) {
            step("upload", () -> queue.upload(target, source));
        }
    }

    public final void download(MemorySegment target, Span source) {
        download(HostBytes.of(target), source);
    }

    public final void download(HostBytes target, Span source) {
        if (source.length() > 0) {
            step("download", () -> queue.download(target, source));
        }
    }

    public final MemorySegment download(Span source) {
        MemorySegment bytes = MemorySegment.ofArray(new byte[Math.toIntExact(source.bytes())]);
        download(bytes, source);
        return bytes;
    }

    public final void copy(Span target, Span source) {
        if (source.length() > 0 && !target.equals(source)) {
            step("copy", () -> queue.copy(target, source));
        }
    }

    public final void zero(Span target) {
        if (target.length() > 0) {
            step("zero", () -> queue.zero(target));
        }
    }

    public final void finish() {
        queue.finish();
    }

    /** Queues one launch, transfer or loop. Under a profile, it waits for it too. */
    public final void step(String name, Runnable work) {
        result(name, () -> {
            work.run();
            return name;
        });
    }

    /** As {@link #step}, for work that has a result. */
    public final <T> T result(String name, Supplier<T> work) {
        Watch.current().checkpoint();
        Map<String, Duration> profile = backend.profile();
        if (profile == null) {
            return work.get();
        }
        long start = System.nanoTime();
        T result = work.get();
        queue.finish();
        profile.merge(name, Duration.ofNanos(System.nanoTime() - start), Duration::plus);
        return result;
    }

    @Override
    public final void close() {
        queue.close();
    }
}
