package io.fieldforge.internal.driver;

import io.fieldforge.spi.DiskCache;
import java.util.List;

/** An open CUDA or OpenCL device. Thread-safe. */
public interface GpuContext extends AutoCloseable {
    DeviceInfo info();

    LaunchQueue openQueue();

    /**
     * A program, and its place in the cache.
     *
     * @param isKnown whether it comes from the cache, which holds only programs that passed their checks
     * @param keep puts it into the cache
     */
    record Build(Program program, boolean isKnown, Runnable keep) {}

    /** The memory that no process uses now; all of it where the driver cannot tell. */
    long freeBytes();

    /** Keeps the memory that is in use, together with what is held for reuse, under this. */
    void limitMemory(long bytes);

    /** What makes the compiler leave a multiprocessor registers for that many threads, if the source cannot say it. */
    default List<String> optionsForResident(int threads) {
        return List.of();
    }

    /** Compiles source, or takes its binary from the cache. The exception of a failure carries the compiler's log. */
    Build build(String source, List<String> options, DiskCache cache);

    Program load(byte[] binary);

    /** Waits for the work of every queue. */
    void finishAll();

    @Override
    void close();
}
