package io.fieldforge.internal.driver.opencl;

import io.fieldforge.internal.driver.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * Keeps freed buffers for reuse at exactly their size, since a new one costs milliseconds on a GPU. They take at most an eighth of
 * the limit, and only what the buffers in use leave of it.
 */
final class BufferPool {
    private static final long READ_WRITE = 1;
    private static final int MAX_IDLE_BUFFERS = 128;

    private final OpenCl cl;
    private final long context;

    /** The most recently freed first. */
    private final Deque<Handle> idle = new ArrayDeque<>();

    private long idleBytes;
    private long usedBytes;
    private long limit;

    record Handle(long handle, long bytes) implements Buffer {}

    BufferPool(OpenCl cl, long context, long deviceBytes) {
        this.cl = cl;
        this.context = context;
        this.limit = deviceBytes;
    }

    synchronized void setLimit(long bytes) {
        limit = bytes;
    }

    synchronized Handle take(long bytes) {
        for (Iterator<Handle> candidates = idle.iterator(); candidates.hasNext(); ) {
            Handle memory = candidates.next();
            if (memory.bytes == bytes) {
                candidates.remove();
                idleBytes -= bytes;
                usedBytes += bytes;
                return memory;
            }
        }
        trim(Math.min(limit / 8, limit - usedBytes) - bytes);
        Handle made = new Handle(cl.create("clCreateBuffer", context, READ_WRITE, bytes, MemorySegment.NULL), bytes);
        usedBytes += bytes;
        return made;
    }

    synchronized void give(Handle memory) {
        idle.addFirst(memory);
        idleBytes += memory.bytes;
        usedBytes -= memory.bytes;
        trim(Math.min(limit / 8, limit - usedBytes));
    }

    synchronized void trim(long keptBytes) {
        while (!idle.isEmpty() && (idleBytes > keptBytes || idle.size() > MAX_IDLE_BUFFERS)) {
            Handle oldest = idle.removeLast();
            idleBytes -= oldest.bytes;
            cl.release("clReleaseMemObject", oldest.handle);
        }
    }
}
