package io.fieldforge.internal.driver.opencl;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.driver.Program;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A built program and its kernels. */
final class OpenClProgram implements Program {
    private static final int PROGRAM_BINARY_SIZES = 0x1165;
    private static final int PROGRAM_BINARIES = 0x1166;
    private static final int PROGRAM_KERNEL_NAMES = 0x1168;
    private static final int KERNEL_NUM_ARGS = 0x1191;
    private static final int KERNEL_ARG_ADDRESS_QUALIFIER = 0x1196;
    private static final int KERNEL_WORK_GROUP_SIZE = 0x11b0;
    private static final int KERNEL_PRIVATE_MEM_SIZE = 0x11b4;
    private static final int ADDRESS_GLOBAL = 0x119b;
    private static final int ADDRESS_LOCAL = 0x119c;
    private static final int ADDRESS_CONSTANT = 0x119d;
    private static final int ADDRESS_PRIVATE = 0x119e;

    /** OpenCL does not tell how many threads a unit of a GPU holds. None holds more than this. */
    private static final long RESIDENT_THREADS = 2048;

    private final OpenCl cl;
    private final OpenCl.Handle device;
    private final long program;
    private final Map<String, Entry> kernels = new ConcurrentHashMap<>();

    /** What a parameter takes. A driver need not know, for a program that came from a binary. */
    enum Parameter {
        BUFFER,
        LOCAL_MEMORY,
        VALUE,
        UNKNOWN
    }

    record Entry(String name, long handle, int maxGroupSize, long stackReserve, List<Parameter> parameters)
            implements Function {}

    OpenClProgram(OpenCl cl, OpenCl.Handle device, long program) {
        this.device = device;
        this.cl = cl;
        this.program = program;
    }

    @Override
    public Function function(String name) {
        return kernels.computeIfAbsent(name, this::create);
    }

    @Override
    public int maxGroupSize() {
        return names().stream()
                .mapToInt(name -> function(name).maxGroupSize())
                .min()
                .orElse(1);
    }

    byte[] binary() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment binary = arena.allocate(cl.number("clGetProgramInfo", program, PROGRAM_BINARY_SIZES));
            cl.check(
                    "clGetProgramInfo",
                    program,
                    PROGRAM_BINARIES,
                    ADDRESS.byteSize(),
                    arena.allocateFrom(ADDRESS, binary),
                    MemorySegment.NULL);
            return binary.toArray(JAVA_BYTE);
        }
    }

    void release() {
        kernels.values().forEach(kernel -> cl.release("clReleaseKernel", kernel.handle));
        cl.release("clReleaseProgram", program);
    }

    private List<String> names() {
        return List.of(
                cl.text("clGetProgramInfo", program, PROGRAM_KERNEL_NAMES).split(";"));
    }

    private Entry create(String name) {
        if (!names().contains(name)) {
            throw new InvalidInputException("the source has no KERNEL named '" + name + "'");
        }
        try (Arena arena = Arena.ofConfined()) {
            long kernel = cl.create("clCreateKernel", program, arena.allocateFrom(name));
            try {
                int count = (int) cl.number("clGetKernelInfo", kernel, KERNEL_NUM_ARGS);
                long threads =
                        device.info().isGpu() ? RESIDENT_THREADS * device.info().computeUnits() : 0;
                return new Entry(
                        name,
                        kernel,
                        (int) cl.number("clGetKernelWorkGroupInfo", kernel, device.id(), KERNEL_WORK_GROUP_SIZE),
                        threads * cl.number("clGetKernelWorkGroupInfo", kernel, device.id(), KERNEL_PRIVATE_MEM_SIZE),
                        IntStream.range(0, count)
                                .mapToObj(i -> parameter(kernel, i))
                                .toList());
            } catch (DeviceException e) {
                cl.release("clReleaseKernel", kernel);
                throw e;
            }
        }
    }

    private Parameter parameter(long kernel, int index) {
        int qualifier = outInt(value -> {
            long status = cl.call(
                    "clGetKernelArgInfo", kernel, index, KERNEL_ARG_ADDRESS_QUALIFIER, 4L, value, MemorySegment.NULL);
            Status.verify("clGetKernelArgInfo", status == Status.KERNEL_ARG_INFO_NOT_AVAILABLE ? 0 : status);
        });
        return switch (qualifier) {
            case ADDRESS_GLOBAL, ADDRESS_CONSTANT -> Parameter.BUFFER;
            case ADDRESS_LOCAL -> Parameter.LOCAL_MEMORY;
            case ADDRESS_PRIVATE -> Parameter.VALUE;
            default -> Parameter.UNKNOWN;
        };
    }
}
