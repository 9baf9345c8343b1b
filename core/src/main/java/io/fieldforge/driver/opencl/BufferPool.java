package io.fieldforge.driver.opencl;

import io.fieldforge.driver.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Keeps freed buffers for reuse at exactly their size, since a new one costs milliseconds on a GPU. */
final class BufferPool {
    private static final long READ_WRITE = 1;
    private static final int MAX_IDLE_BUFFERS = 128;

    private final OpenCl cl;
    private final long context;
    private final long maxIdleBytes;
    /** The most recently freed first. */
    private final Deque<Memory> idle = new ArrayDeque<>();

    private long idleBytes;

    record Memory(long handle, long bytes) implements Buffer {}

    BufferPool(OpenCl cl, long context, long deviceBytes) {
        this.cl = cl;
        this.context = context;
        this.maxIdleBytes = deviceBytes / 8;
    }

    synchronized Memory take(long bytes) {
        for (Iterator<Memory> candidates = idle.iterator(); candidates.hasNext(); ) {
            Memory memory = candidates.next();
            if (memory.bytes == bytes) {
                candidates.remove();
                idleBytes -= bytes;
                return memory;
            }
        }
        trim(maxIdleBytes - bytes);
        return new Memory(cl.create("clCreateBuffer", context, READ_WRITE, bytes, MemorySegment.NULL), bytes);
    }

    synchronized void give(Memory memory) {
        idle.addFirst(memory);
        idleBytes += memory.bytes;
        trim(maxIdleBytes);
    }

    synchronized void trim(long keptBytes) {
        while (!idle.isEmpty() && (idleBytes > keptBytes || idle.size() > MAX_IDLE_BUFFERS)) {
            Memory oldest = idle.removeLast();
            idleBytes -= oldest.bytes;
            cl.release("clReleaseMemObject", oldest.handle);
        }
    }
}
