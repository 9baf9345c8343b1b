package io.fieldforge.kzg;

import io.fieldforge.DeviceException;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import java.util.function.Function;

/** Runs work on the caller's engine; if that was chosen automatically and fails, in Java instead. */
final class Failover implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("io.fieldforge");

    private final Engine engine;
    private final BlobProver primary;
    private final boolean fallsBack;
    private final Lazy<Engine> javaEngine = new Lazy<>(() -> Engine.open("cpu"));
    private final Lazy<BlobProver> java;
    private volatile boolean closed;

    Failover(Engine engine, Setup setup, long tableBytes, boolean fallsBack) {
        this.engine = engine;
        this.primary = new BlobProver(engine, setup, tableBytes);
        this.fallsBack = fallsBack;
        this.java = new Lazy<>(
                () -> new BlobProver(javaEngine.get(), setup, Math.min(tableBytes, EthereumKzg.CPU_TABLE_BYTES)));
    }

    /** For one blob, or a batch that callers share. */
    <T> T run(Function<BlobProver, T> work) {
        return Monitor.uninterruptibly(() -> runCancellably(work));
    }

    <T> T runCancellably(Function<BlobProver, T> work) {
        if (closed) {
            throw new IllegalStateException("this instance is closed");
        }
        try {
            return work.apply(primary);
        } catch (DeviceException e) {
            if (!fallsBack) {
                throw e;
            }
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Answering in Java, as {0} failed: {1}",
                    engine.device(),
                    e.getMessage());
            return work.apply(java.get());
        }
    }

    @Override
    public void close() {
        closed = true;
        primary.close();
        java.close(BlobProver::close);
        javaEngine.close(Engine::close);
    }
}
