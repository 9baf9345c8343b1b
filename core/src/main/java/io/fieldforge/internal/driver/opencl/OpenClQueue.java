package io.fieldforge.internal.driver.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.driver.opencl.OpenClProgram.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A context's command queue. Unlike other queues, any number of threads may use it at once. */
final class OpenClQueue implements LaunchQueue {
    private static final int BLOCKING = 1;
    private static final long STAGING_BYTES = 4 << 20;
    private static final MemorySegment NONE = MemorySegment.NULL;

    private final OpenCl cl;
    private final long queue;
    private final BufferPool pool;

    OpenClQueue(OpenCl cl, long queue, BufferPool pool) {
        this.cl = cl;
        this.queue = queue;
        this.pool = pool;
    }

    @Override
    public Buffer allocate(long bytes) {
        return pool.take(bytes);
    }

    @Override
    public void free(Buffer buffer) {
        pool.give((BufferPool.Handle) buffer);
    }

    @Override
    public void upload(Span target, HostBytes source) {
        transfer(true, target, source);
    }

    @Override
    public void download(HostBytes target, Span source) {
        transfer(false, source, target);
    }

    @Override
    public synchronized void copy(Span target, Span source) {
        cl.check(
                "clEnqueueCopyBuffer",
                queue,
                handle(source),
                handle(target),
                source.byteOffset(),
                target.byteOffset(),
                source.bytes(),
                0,
                NONE,
                NONE);
    }

    @Override
    public synchronized void zero(Span target) {
        long pattern = Long.lowestOneBit(target.itemBytes() | 16);
        try (Arena arena = Arena.ofConfined()) {
            cl.check(
                    "clEnqueueFillBuffer",
                    queue,
                    handle(target),
                    arena.allocate(pattern, 16),
                    pattern,
                    target.byteOffset(),
                    target.bytes(),
                    0,
                    NONE,
                    NONE);
        }
    }

    @Override
    public synchronized void launch(Program.Function function, long groups, int groupSize, List<Object> arguments) {
        OpenClProgram.Entry kernel = (OpenClProgram.Entry) function;
        if (arguments.size() != kernel.parameters().size()) {
            throw new InvalidInputException("%s takes %s arguments, and was given %s"
                    .formatted(kernel.name(), kernel.parameters().size(), arguments.size()));
        }
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < arguments.size(); i++) {
                setArgument(arena, kernel, i, arguments.get(i));
            }
            MemorySegment global = arena.allocateFrom(JAVA_LONG, groups * groupSize);
            cl.check(
                    "clEnqueueNDRangeKernel",
                    queue,
                    kernel.handle(),
                    1,
                    NONE,
                    global,
                    arena.allocateFrom(JAVA_LONG, groupSize),
                    0,
                    NONE,
                    NONE);
        }
    }

    @Override
    public synchronized void finish() {
        cl.check("clFinish", queue);
    }

    /** The queue outlives its users. */
    @Override
    public void close() {}

    void release() {
        cl.release("clFinish", queue);
        pool.trim(0);
        cl.release("clReleaseCommandQueue", queue);
    }

    private void setArgument(Arena arena, OpenClProgram.Entry kernel, int index, Object argument) {
        Parameter expected = kernel.parameters().get(index);
        Parameter given = switch (argument) {
            case Buffer _ -> Parameter.BUFFER;
            case Local _ -> Parameter.LOCAL_MEMORY;
            default -> Parameter.VALUE;
        };
        // The driver would take a number for a buffer's handle, and follow it.
        if (expected != given && expected != Parameter.UNKNOWN) {
            throw new InvalidInputException(
                    "argument %s of %s must be a %s, not a %s".formatted(index, kernel.name(), expected, given));
        }
        MemorySegment value = switch (argument) {
            case BufferPool.Handle memory -> LaunchQueue.value(arena, memory.handle());
            case Local _ -> NONE;
            default -> LaunchQueue.value(arena, argument);
        };
        long bytes = argument instanceof Local local ? local.bytes() : value.byteSize();
        long status = cl.call("clSetKernelArg", kernel.handle(), index, bytes, value);
        if (status == Status.INVALID_ARG_SIZE) {
            throw new InvalidInputException(
                    "argument %s of %s is not of %s bytes".formatted(index, kernel.name(), bytes));
        }
        Status.verify("clSetKernelArg", status);
    }

    /** Heap memory may move, so it goes through a native buffer. */
    private synchronized void transfer(boolean toDevice, Span span, HostBytes host) {
        String function = toDevice ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer";
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staging = arena.allocate(Math.min(STAGING_BYTES, host.size()));
            for (long done = 0; done < host.size(); done += STAGING_BYTES) {
                HostBytes piece = host.slice(done, Math.min(STAGING_BYTES, host.size() - done));
                if (toDevice) {
                    piece.readInto(staging);
                }
                cl.check(
                        function,
                        queue,
                        handle(span),
                        BLOCKING,
                        span.byteOffset() + done,
                        piece.size(),
                        staging,
                        0,
                        NONE,
                        NONE);
                if (!toDevice) {
                    piece.fillFrom(staging);
                }
            }
        }
    }

    private static long handle(Span span) {
        return ((BufferPool.Handle) span.buffer()).handle();
    }
}
