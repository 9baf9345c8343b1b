package io.fieldforge.kzg;

import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import io.fieldforge.spi.AutoPolicy;
import io.fieldforge.spi.Background;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Lazy;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Runs work on the caller's engine. If that was chosen automatically, Java answers instead where it fails, and until its kernels and
 * tables are ready. It gets them ready by doing a call again in the background.
 */
final class Failover implements AutoCloseable {

    /** A blob's cell proofs on one core with ADX. */
    private static final double SECONDS_PER_BLOB = 0.25;

    private final Engine engine;
    private final BlobProver primary;
    private final boolean fallsBack;
    private final long endOfGrace;
    private final Lazy<Engine> javaEngine = new Lazy<>(() -> Engine.open("cpu"));
    private final Lazy<BlobProver> java;
    private final Set<Job> onDevice = ConcurrentHashMap.newKeySet();
    private final Set<Job> warming = ConcurrentHashMap.newKeySet();
    private final Background warmUps = new Background();
    private volatile boolean closed;

    /** The calls that need the same kernels and tables. */
    enum Job {
        COMMITMENT,
        OPENING,
        CELLS,
        CELL_PROOFS,
        OPENING_CHECK,
        BLOB_CHECK,
        CELL_CHECK
    }

    Failover(Engine engine, Setup setup, long tableBytes, boolean fallsBack, Duration grace) {
        this.engine = engine;
        this.primary = new BlobProver(engine, setup, tableBytes);
        this.fallsBack = fallsBack;
        this.endOfGrace = System.nanoTime() + grace.toNanos();
        this.java = new Lazy<>(
                () -> new BlobProver(javaEngine.get(), setup, Math.min(tableBytes, EthereumKzg.CPU_TABLE_BYTES)));
        if (!fallsBack) {
            waitForDevice();
        }
    }

    /** From now on, every call goes to the device, ready or not. */
    void waitForDevice() {
        onDevice.addAll(EnumSet.allOf(Job.class));
    }

    /** For one blob, or a batch that callers share. */
    <T> T run(Job job, Function<BlobProver, T> work) {
        return Monitor.uninterruptibly(() -> runList(job, 1, work));
    }

    /** For a piece of a list of that many blobs. It can be cancelled. */
    <T> T runList(Job job, int blobs, Function<BlobProver, T> work) {
        if (closed) {
            throw new IllegalStateException("this instance is closed");
        }
        if (AutoPolicy.repaysGpu(seconds -> blobs * SECONDS_PER_BLOB >= seconds, () -> true)) {
            onDevice.add(job);
        }
        if (!onDevice.contains(job)) {
            T result = work.apply(java.get());
            warmUp(job, work);
            return result;
        }
        return EngineServices.withFallback(
                fallsBack, engine.device(), () -> work.apply(primary), () -> work.apply(java.get()));
    }

    @Override
    public void close() {
        closed = true;
        warmUps.close();
        primary.close();
        java.close(BlobProver::close);
        javaEngine.close(Engine::close);
    }

    /** The device takes over even if this fails: then the next call reports why. */
    private <T> void warmUp(Job job, Function<BlobProver, T> work) {
        if (System.nanoTime() - endOfGrace >= 0 && warming.add(job)) {
            warmUps.start(() -> {
                try {
                    T _ = work.apply(primary);
                } finally {
                    onDevice.add(job);
                }
            });
        }
    }
}
