package io.fieldforge.internal.driver.opencl;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loader library, and the devices of its platforms. */
public final class OpenCl {
    private static final String FUNCTIONS = """
            i clGetPlatformIDs ipp
            i clGetPlatformInfo lilpp
            i clGetDeviceIDs llipp
            i clGetDeviceInfo lilpp
            l clCreateContext pipppp
            i clReleaseContext l
            l clCreateCommandQueue lllp
            i clReleaseCommandQueue l
            i clFinish l
            l clCreateBuffer lllpp
            i clReleaseMemObject l
            i clEnqueueWriteBuffer llillpipp
            i clEnqueueReadBuffer llillpipp
            i clEnqueueCopyBuffer llllllipp
            i clEnqueueFillBuffer llplllipp
            l clCreateProgramWithSource lippp
            l clCreateProgramWithBinary lippppp
            i clBuildProgram lipppp
            i clGetProgramBuildInfo llilpp
            i clGetProgramInfo lilpp
            i clReleaseProgram l
            l clCreateKernel lpp
            i clGetKernelInfo lilpp
            i clGetKernelWorkGroupInfo llilpp
            i clGetKernelArgInfo liilpp
            i clSetKernelArg lilp
            i clEnqueueNDRangeKernel llipppipp
            i clReleaseKernel l
            """;
    private static final List<String> FILES =
            List.of("libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL");

    private static final long TYPE_CPU = 2;
    private static final long TYPE_GPU = 4;
    private static final long TYPE_ALL = 0xffffffffL;
    private static final int PLATFORM_NAME = 0x0902;
    private static final int DEVICE_TYPE = 0x1000;
    private static final int DEVICE_MAX_COMPUTE_UNITS = 0x1002;
    private static final int DEVICE_MAX_WORK_GROUP_SIZE = 0x1004;
    private static final int DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010;
    private static final int DEVICE_MAX_PARAMETER_SIZE = 0x1017;
    private static final int DEVICE_GLOBAL_MEM_SIZE = 0x101f;
    private static final int DEVICE_LOCAL_MEM_SIZE = 0x1023;
    private static final int DEVICE_NAME = 0x102b;
    private static final int DRIVER_VERSION = 0x102d;
    private static final int DEVICE_VERSION = 0x102f;

    private static final int DEVICE_EXTENSIONS = 0x1030;
    private static final int DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005;

    private static @Nullable OpenCl loaded;

    private final NativeLibrary library;

    /** One device, with the name of its platform. */
    public record Handle(long id, String platform, DeviceInfo info) {
        boolean isPocl() {
            return platform.contains("Portable Computing Language");
        }
    }

    /** The devices that were found, and why each platform that failed did. */
    public record Listing(List<Handle> devices, List<String> failures) {}

    private OpenCl(NativeLibrary library) {
        this.library = library;
    }

    public static synchronized OpenCl load() {
        if (loaded == null) {
            SignalGuard.beforeLoading();
            loaded = new OpenCl(NativeLibrary.open("OpenCL", FILES, FUNCTIONS));
        }
        return loaded;
    }

    /** GPUs come first, so that their numbers do not depend on whether others are listed. */
    public synchronized Listing devices(boolean gpusOnly) {
        List<Handle> devices = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (long platform : list("clGetPlatformIDs")) {
            String name = "a platform";
            try {
                name = text("clGetPlatformInfo", platform, PLATFORM_NAME);
                for (long device : list("clGetDeviceIDs", platform, gpusOnly ? TYPE_GPU : TYPE_ALL)) {
                    devices.add(new Handle(device, name, info(device)));
                }
            } catch (DeviceException e) {
                failures.add(name + ": " + e.getMessage());
            }
        }
        devices.removeIf(device -> gpusOnly && !device.info.isGpu());
        devices.sort(Comparator.comparing(device -> !device.info.isGpu()));
        return new Listing(devices, failures);
    }

    public GpuContext open(Handle device) {
        if (device.isPocl()) {
            SignalGuard.beforePoclCompiles();
        }
        return new OpenClContext(this, device);
    }

    long call(String function, Object... arguments) {
        return library.call(function, arguments);
    }

    void check(String function, Object... arguments) {
        Status.verify(function, library.call(function, arguments));
    }

    /** Calls a function that returns a handle, and reports its status through one more, last argument. */
    long create(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            long handle = library.call(function, with(arguments, status));
            Status.verify(function, status.get(JAVA_INT, 0));
            return handle;
        }
    }

    /** Gives something back. A failure is only logged, so that the rest is given back too. */
    void release(String function, long handle) {
        long status = library.call(function, handle);
        if (status != 0) {
            System.getLogger("io.fieldforge").log(System.Logger.Level.WARNING, Status.describe(function, status));
        }
    }

    /** The string of a query whose last three parameters are a size, a buffer, and where to put the size needed. */
    String text(String function, Object... subject) {
        long size = outLong(needed -> check(function, with(subject, 0L, MemorySegment.NULL, needed)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(size + 1);
            check(function, with(subject, size, text, MemorySegment.NULL));
            return text.getString(0).strip();
        }
    }

    long number(String function, Object... subject) {
        return outLong(value -> check(function, with(subject, (long) Long.BYTES, value, MemorySegment.NULL)));
    }

    boolean hasExtension(long device, String name) {
        return text("clGetDeviceInfo", device, DEVICE_EXTENSIONS).contains(name);
    }

    private DeviceInfo info(long device) {
        IntToLongFunction property = name -> number("clGetDeviceInfo", device, name);
        boolean isGpu = (property.applyAsLong(DEVICE_TYPE) & (TYPE_GPU | TYPE_CPU)) == TYPE_GPU;
        // Only NVIDIA's driver tells, and those of other GPUs mostly have one.
        boolean hasWatchdog = isGpu
                && (!hasExtension(device, "cl_nv_device_attribute_query")
                        || property.applyAsLong(DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0);
        return new DeviceInfo(
                text("clGetDeviceInfo", device, DEVICE_NAME),
                property.applyAsLong(DEVICE_GLOBAL_MEM_SIZE),
                property.applyAsLong(DEVICE_MAX_MEM_ALLOC_SIZE),
                (int) property.applyAsLong(DEVICE_MAX_COMPUTE_UNITS),
                (int) property.applyAsLong(DEVICE_MAX_WORK_GROUP_SIZE),
                (int) property.applyAsLong(DEVICE_LOCAL_MEM_SIZE),
                (int) property.applyAsLong(DEVICE_MAX_PARAMETER_SIZE),
                isGpu,
                hasWatchdog,
                text("clGetDeviceInfo", device, DEVICE_VERSION) + " "
                        + text("clGetDeviceInfo", device, DRIVER_VERSION));
    }

    private long[] list(String function, Object... subject) {
        int count = outInt(found -> {
            long status = library.call(function, with(subject, 0, MemorySegment.NULL, found));
            Status.verify(
                    function, status == Status.DEVICE_NOT_FOUND || status == Status.PLATFORM_NOT_FOUND ? 0 : status);
        });
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handles = arena.allocate(JAVA_LONG, count);
            if (count > 0) {
                check(function, with(subject, count, handles, MemorySegment.NULL));
            }
            return handles.toArray(JAVA_LONG);
        }
    }

    private static Object[] with(Object[] first, Object... rest) {
        return Stream.concat(Arrays.stream(first), Arrays.stream(rest)).toArray();
    }
}
