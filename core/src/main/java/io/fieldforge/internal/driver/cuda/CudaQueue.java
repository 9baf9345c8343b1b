package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A stream. */
final class CudaQueue implements LaunchQueue {
    private static final int MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
    /** Up to this size the driver copies pageable memory with the command, and pinning gains nothing. */
    private static final int INLINE_BYTES = 64 << 10;

    private final CudaContext context;
    private final long stream;
    private final long pool;
    private final PinnedStaging staging;

    private record DeviceMemory(long address, long bytes) implements Buffer {
        @Override
        public Optional<Buffer> from(long offset) {
            return Optional.of(new DeviceMemory(address + offset, bytes - offset));
        }
    }

    CudaQueue(CudaContext context, long stream, long pool, PinnedStaging staging) {
        this.context = context;
        this.stream = stream;
        this.pool = pool;
        this.staging = staging;
    }

    @Override
    public Buffer allocate(long bytes) {
        return new DeviceMemory(
                outLong(address -> context.check("cuMemAllocFromPoolAsync", address, bytes, pool, stream)), bytes);
    }

    @Override
    public void free(Buffer buffer) {
        context.release("cuMemFreeAsync", ((DeviceMemory) buffer).address, stream);
    }

    @Override
    public void upload(Span target, HostBytes source) {
        if (source.size() > INLINE_BYTES) {
            staging.upload(stream, address(target), source);
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocate(source.size());
            source.readInto(copy);
            context.check("cuMemcpyHtoDAsync_v2", address(target), copy, copy.byteSize(), stream);
        }
    }

    @Override
    public void download(HostBytes target, Span source) {
        if (source.bytes() <= INLINE_BYTES) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment copy = arena.allocate(source.bytes());
                // Into pageable memory, the copy returns only once it is done.
                context.check("cuMemcpyDtoHAsync_v2", copy, address(source), source.bytes(), stream);
                finish();
                target.fillFrom(copy);
            }
            return;
        }
        // First, so that no staging slot is held while the stream's kernels run.
        finish();
        staging.download(stream, target, address(source));
    }

    @Override
    public void copy(Span target, Span source) {
        context.check("cuMemcpyDtoDAsync_v2", address(target), address(source), source.bytes(), stream);
    }

    @Override
    public void zero(Span target) {
        context.check("cuMemsetD8Async", address(target), 0, target.bytes(), stream);
    }

    @Override
    public void launch(Program.Function function, long groups, int groupSize, List<Object> arguments) {
        CudaProgram.Entry entry = (CudaProgram.Entry) function;
        try (Arena arena = Arena.ofConfined()) {
            // One block serves all arguments, as a block for each would add half to the time of a launch.
            SegmentAllocator block = SegmentAllocator.slicingAllocator(arena.allocate(bytesOf(arguments), Long.BYTES));
            int sharedBytes = 0;
            List<MemorySegment> values = new ArrayList<>();
            for (Object argument : arguments) {
                sharedBytes += argument instanceof Local local ? local.bytes() : 0;
                values.add(LaunchQueue.value(
                        block,
                        switch (argument) {
                            case DeviceMemory memory -> memory.address;
                            case Local _ -> 0L;
                            default -> argument;
                        }));
            }
            checkSizes(entry, arguments, values);
            allowShared(entry, sharedBytes);
            long[] addresses = new long[values.size()];
            Arrays.setAll(addresses, i -> values.get(i).address());
            MemorySegment pointers = block.allocateFrom(JAVA_LONG, addresses);
            context.check(
                    "cuLaunchKernel",
                    entry.handle(),
                    Math.toIntExact(groups),
                    1,
                    1,
                    groupSize,
                    1,
                    1,
                    sharedBytes,
                    stream,
                    pointers,
                    MemorySegment.NULL);
        }
    }

    @Override
    public void finish() {
        context.check("cuStreamSynchronize", stream);
    }

    @Override
    public void close() {
        context.recycle(stream);
    }

    /** Each argument takes a pointer, a value of a word or of its own length, and at most a word of padding. */
    private static long bytesOf(List<Object> arguments) {
        long bytes = 3L * Long.BYTES * arguments.size();
        for (Object argument : arguments) {
            bytes += argument instanceof byte[] value ? value.length : 0;
        }
        return bytes;
    }

    /** The driver would read past too few or too short arguments. Local memory may come last with no parameter. */
    private static void checkSizes(CudaProgram.Entry entry, List<Object> arguments, List<MemorySegment> values) {
        List<Long> expected = entry.parameterBytes();
        if (expected == null) {
            return;
        }
        boolean fits = values.size() == expected.size()
                || (values.size() == expected.size() + 1 && arguments.getLast() instanceof Local);
        for (int i = 0; fits && i < expected.size(); i++) {
            fits = expected.get(i) == values.get(i).byteSize();
        }
        if (!fits) {
            throw new InvalidInputException("%s takes %s arguments, of %s bytes, and was given %s"
                    .formatted(
                            entry.name(),
                            expected.size(),
                            expected,
                            values.stream().map(MemorySegment::byteSize).toList()));
        }
    }

    /** Over 48 KiB, a kernel must opt in. */
    private void allowShared(CudaProgram.Entry entry, int bytes) {
        synchronized (entry.sharedLimit()) {
            if (bytes > entry.sharedLimit().get()) {
                context.check("cuFuncSetAttribute", entry.handle(), MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
                entry.sharedLimit().set(bytes);
            }
        }
    }

    private static long address(Span span) {
        return ((DeviceMemory) span.buffer()).address + span.byteOffset();
    }
}
