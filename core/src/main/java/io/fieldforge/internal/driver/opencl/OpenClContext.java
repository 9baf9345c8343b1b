package io.fieldforge.internal.driver.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.spi.DiskCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A context with one in-order command queue, which all scopes share: then a freed buffer can be reused at once by any
 * of them, and a kernel's arguments, which OpenCL keeps in the kernel, need only one lock.
 */
final class OpenClContext implements GpuContext {

    private static final int PROGRAM_BUILD_LOG = 0x1183;
    private static final MemorySegment NONE = MemorySegment.NULL;

    /** Those of a multiprocessor, which it hands to threads in steps. */
    private static final int NVIDIA_REGISTERS = 1 << 16;

    private static final int REGISTER_STEP = 8;
    private static final int MAX_REGISTERS = 255;

    private final OpenCl cl;
    private final OpenCl.Handle device;
    private final long context;
    private final BufferPool pool;
    private final OpenClQueue queue;
    private final Deque<OpenClProgram> programs = new ConcurrentLinkedDeque<>();

    OpenClContext(OpenCl cl, OpenCl.Handle device) {
        this.cl = cl;
        this.device = device;
        try (Arena arena = Arena.ofConfined()) {
            context = cl.create("clCreateContext", NONE, 1, deviceList(arena), NONE, NONE);
        }
        try {
            long commands = cl.create("clCreateCommandQueue", context, device.id(), 0L);
            pool = new BufferPool(cl, context, device.info().memoryBytes());
            queue = new OpenClQueue(cl, commands, pool);
        } catch (DeviceException e) {
            cl.release("clReleaseContext", context);
            throw e;
        }
    }

    @Override
    public DeviceInfo info() {
        return device.info();
    }

    @Override
    public LaunchQueue openQueue() {
        return queue;
    }

    @Override
    public long freeBytes() {
        return FreeMemory.of(cl, device.id()).orElse(device.info().memoryBytes());
    }

    @Override
    public void limitMemory(long bytes) {
        pool.setLimit(bytes);
    }

    @Override
    public List<String> optionsForResident(int threads) {
        int registers = NVIDIA_REGISTERS / threads / REGISTER_STEP * REGISTER_STEP;
        return device.platform().contains("NVIDIA") && registers < MAX_REGISTERS
                ? List.of("-cl-nv-maxrregcount=" + registers)
                : List.of();
    }

    @Override
    public Build build(String source, List<String> options, DiskCache cache) {
        String all = String.join(" ", "-cl-std=CL1.2 -cl-kernel-arg-info -w", String.join(" ", options));
        List<String> key = List.of(
                "checked",
                device.platform(),
                device.info().driver(),
                device.info().name(),
                all,
                source);
        Optional<byte[]> known = cache.find(key);
        // PoCL has a cache of its own, and asking it for a binary makes it compile every kernel once more. So its
        // entries are empty.
        if (known.isPresent() && !device.isPocl()) {
            return new Build(load(known.get()), true, () -> {});
        }
        OpenClProgram program = fromSource(source, all);
        return new Build(
                program, known.isPresent(), () -> cache.put(key, device.isPocl() ? new byte[0] : program.binary()));
    }

    @Override
    public Program load(byte[] binary) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lengths = arena.allocateFrom(JAVA_LONG, binary.length);
            MemorySegment binaries = arena.allocateFrom(ADDRESS, arena.allocateFrom(JAVA_BYTE, binary));
            return build(
                    arena,
                    cl.create("clCreateProgramWithBinary", context, 1, deviceList(arena), lengths, binaries, NONE),
                    "");
        }
    }

    @Override
    public void finishAll() {
        queue.finish();
    }

    @Override
    public void close() {
        queue.release();
        programs.forEach(OpenClProgram::release);
        cl.release("clReleaseContext", context);
    }

    private OpenClProgram fromSource(String source, String options) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment sources = arena.allocateFrom(ADDRESS, arena.allocateFrom(source));
            return build(arena, cl.create("clCreateProgramWithSource", context, 1, sources, NONE), options);
        }
    }

    private OpenClProgram build(Arena arena, long handle, String options) {
        OpenClProgram program = new OpenClProgram(cl, device, handle);
        programs.add(program);
        long status = cl.call("clBuildProgram", handle, 1, deviceList(arena), arena.allocateFrom(options), NONE, NONE);
        if (status == Status.BUILD_PROGRAM_FAILURE) {
            throw new DeviceException(Status.describe("clBuildProgram", status) + "\n"
                    + cl.text("clGetProgramBuildInfo", handle, device.id(), PROGRAM_BUILD_LOG));
        }
        Status.verify("clBuildProgram", status);
        return program;
    }

    private MemorySegment deviceList(Arena arena) {
        return arena.allocateFrom(JAVA_LONG, device.id());
    }
}
