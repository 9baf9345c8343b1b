package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static io.fieldforge.internal.driver.NativeLibrary.outLong;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The driver library, and the devices that it sees. */
public final class Cuda {
    static final String FUNCTIONS = """
            i cuInit i
            i cuGetErrorName ip
            i cuDriverGetVersion p
            i cuDeviceGetCount p
            i cuDeviceGet pi
            i cuDeviceGetName pii
            i cuDeviceGetUuid_v2 pi
            i cuDeviceGetAttribute pii
            i cuDeviceTotalMem_v2 pi
            i cuDevicePrimaryCtxRetain pi
            i cuDevicePrimaryCtxRelease_v2 i
            i cuCtxSetCurrent l
            i cuCtxSynchronize
            i cuStreamCreate pi
            i cuStreamSynchronize l
            i cuStreamDestroy_v2 l
            i cuEventCreate pi
            i cuEventRecord ll
            i cuEventSynchronize l
            i cuEventDestroy_v2 l
            i cuMemGetInfo_v2 pp
            i cuMemPoolCreate pp
            i cuMemPoolSetAttribute lip
            i cuMemPoolDestroy l
            i cuMemAllocFromPoolAsync plll
            i cuMemFreeAsync ll
            i cuMemHostAlloc pli
            i cuMemFreeHost p
            i cuMemcpyHtoDAsync_v2 lpll
            i cuMemcpyDtoHAsync_v2 plll
            i cuMemcpyDtoDAsync_v2 llll
            i cuMemsetD8Async lill
            i cuModuleLoadData pp
            i cuModuleGetFunction plp
            i cuModuleUnload l
            i cuFuncGetAttribute pil
            i cuFuncSetAttribute lii
            i cuFuncGetParamInfo llpp
            i cuLaunchKernel liiiiiiilpp
            """;

    private static final int MAX_THREADS_PER_BLOCK = 1;
    private static final int MULTIPROCESSOR_COUNT = 16;
    private static final int KERNEL_EXEC_TIMEOUT = 17;
    private static final int MAX_THREADS_PER_MULTIPROCESSOR = 39;
    private static final int COMPUTE_CAPABILITY_MAJOR = 75;
    private static final int COMPUTE_CAPABILITY_MINOR = 76;
    private static final int MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
    private static final int PARAMETER_BYTES = 4096;
    private static final int NAME_BYTES = 256;

    private static @Nullable Cuda loaded;

    private final NativeLibrary library;

    private Cuda(NativeLibrary library) {
        this.library = library;
        check("cuInit", 0);
    }

    /** Throws if there is no driver, or no GPU. */
    public static synchronized Cuda load() {
        if (loaded == null) {
            loaded = new Cuda(NativeLibrary.open("NVIDIA's driver", List.of("libcuda.so.1", "nvcuda.dll"), FUNCTIONS));
        }
        return loaded;
    }

    public int deviceCount() {
        return outInt(count -> check("cuDeviceGetCount", count));
    }

    public int indexOf(UUID uuid) {
        return IntStream.range(0, deviceCount())
                .filter(index -> uuidOf(index).equals(uuid))
                .findFirst()
                .orElseThrow(() -> new DeviceException("CUDA sees no GPU with the UUID " + uuid));
    }

    private UUID uuidOf(int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(2 * Long.BYTES);
            check("cuDeviceGetUuid_v2", bytes, device(index));
            ByteBuffer halves = bytes.asByteBuffer();
            return new UUID(halves.getLong(0), halves.getLong(Long.BYTES));
        }
    }

    public DeviceInfo info(int index) {
        int device = device(index);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES);
            check("cuDeviceGetName", name, NAME_BYTES, device);
            long memory = outLong(bytes -> check("cuDeviceTotalMem_v2", bytes, device));
            return new DeviceInfo(
                    name.getString(0),
                    memory,
                    memory,
                    attribute(device, MULTIPROCESSOR_COUNT),
                    attribute(device, MAX_THREADS_PER_BLOCK),
                    attribute(device, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                    PARAMETER_BYTES,
                    true,
                    attribute(device, KERNEL_EXEC_TIMEOUT) != 0,
                    "CUDA " + driverVersion());
        }
    }

    public GpuContext open(int index) {
        return new CudaContext(this, device(index), info(index), compiler(index));
    }

    /** An NVRTC that suits this GPU and the driver. The exception says why none does. */
    public Nvrtc.Choice compiler(int index) {
        int device = device(index);
        int architecture =
                10 * attribute(device, COMPUTE_CAPABILITY_MAJOR) + attribute(device, COMPUTE_CAPABILITY_MINOR);
        return NvrtcSearch.find(NvrtcSearch.files(System.getenv()), architecture, driverVersion() / 1000);
    }

    /** The most threads that a device holds at once. */
    long residentThreads(int device) {
        return (long) attribute(device, MULTIPROCESSOR_COUNT) * attribute(device, MAX_THREADS_PER_MULTIPROCESSOR);
    }

    /** 1000·major + 10·minor. */
    private int driverVersion() {
        return outInt(version -> check("cuDriverGetVersion", version));
    }

    NativeLibrary library() {
        return library;
    }

    void check(String function, Object... arguments) {
        long status = library.call(function, arguments);
        if (status != 0) {
            throw new DeviceException(describe(function, status));
        }
    }

    String describe(String function, long status) {
        long name = outLong(text -> library.call("cuGetErrorName", (int) status, text));
        return function + " failed: " + (name == 0 ? "status " + status : NativeLibrary.string(name));
    }

    private int device(int index) {
        return outInt(device -> check("cuDeviceGet", device, index));
    }

    private int attribute(int device, int attribute) {
        return outInt(value -> check("cuDeviceGetAttribute", value, attribute, device));
    }
}
