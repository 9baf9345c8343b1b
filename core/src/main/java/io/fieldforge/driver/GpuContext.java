package io.fieldforge.driver;

import java.util.List;

/** An open CUDA or OpenCL device. Thread-safe. */
public interface GpuContext extends AutoCloseable {
    DeviceInfo info();

    LaunchQueue openQueue();

    /** Compiles source, or takes its binary from the cache. The exception of a failure carries the compiler's log. */
    Program compile(String source, List<String> options, DiskCache cache);

    Program load(byte[] binary);

    /** Waits for the work of every queue. */
    void finishAll();

    @Override
    void close();
}
