package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.NativeLibrary;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.spi.DiskCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** A device's primary context, with a memory pool, streams and pinned staging of its own. */
final class CudaContext implements GpuContext {
    /** After one of these, the context is of no more use to this process. */
    private static final Set<Integer> STICKY_ERRORS =
            Set.of(214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911);

    private static final int POOL_PROPERTIES_BYTES = 88;
    private static final int POOL_RELEASE_THRESHOLD = 4;
    private static final int STREAM_NON_BLOCKING = 1;

    private final Cuda cuda;
    private final int device;
    private final DeviceInfo info;
    private final Nvrtc.Choice nvrtc;
    private final long context;
    private final long pool;
    private final PinnedStaging staging;
    private final Deque<Long> idleStreams = new ConcurrentLinkedDeque<>();
    private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
    private volatile @Nullable String lostBy;

    CudaContext(Cuda cuda, int device, DeviceInfo info, Nvrtc.Choice nvrtc) {
        this.nvrtc = nvrtc;
        this.cuda = cuda;
        this.device = device;
        this.info = info;
        this.staging = new PinnedStaging(this);
        context = outLong(handle -> cuda.check("cuDevicePrimaryCtxRetain", handle, device));
        onClose("cuDevicePrimaryCtxRelease_v2", device);
        try (Arena arena = Arena.ofConfined()) {
            // CUmemPoolProps: a pinned allocation, no export handle, on the device of this ordinal.
            MemorySegment properties = arena.allocate(POOL_PROPERTIES_BYTES, 8);
            MemorySegment.copy(new int[] {1, 0, 1, device}, 0, properties, JAVA_INT, 0, 4);
            pool = outLong(handle -> check("cuMemPoolCreate", handle, properties));
            onClose("cuMemPoolDestroy", pool);
            check("cuMemPoolSetAttribute", pool, POOL_RELEASE_THRESHOLD, arena.allocateFrom(JAVA_LONG, -1L));
        } catch (DeviceException e) {
            close();
            throw e;
        }
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public LaunchQueue openQueue() {
        Long stream = idleStreams.poll();
        if (stream == null) {
            stream = outLong(handle -> check("cuStreamCreate", handle, STREAM_NON_BLOCKING));
            onClose("cuStreamDestroy_v2", stream);
        }
        return new CudaQueue(this, stream, pool, staging);
    }

    @Override
    public long freeBytes() {
        return outLong(free -> outLong(total -> check("cuMemGetInfo_v2", free, total)));
    }

    /** The driver takes back what the pool holds when it needs the memory. */
    @Override
    public void limitMemory(long bytes) {}

    @Override
    public Build build(String source, List<String> options, DiskCache cache) {
        List<String> all = new ArrayList<>(List.of("--gpu-architecture=sm_" + nvrtc.architecture(), "-w"));
        all.addAll(options);
        List<String> key = List.of(
                "checked cubin by NVRTC " + nvrtc.compiler().version(), info.name(), String.join("\n", all), source);
        Optional<byte[]> known = cache.find(key);
        byte[] packed = known.orElseGet(() -> nvrtc.compiler().compile(source, all));
        return new Build(load(Cubin.unpack(packed)), known.isPresent(), () -> cache.put(key, packed));
    }

    @Override
    public Program load(byte[] binary) {
        return load(new Cubin(binary, Map.of()));
    }

    private Program load(Cubin binary) {
        try (Arena arena = Arena.ofConfined()) {
            long module =
                    outLong(handle -> check("cuModuleLoadData", handle, arena.allocateFrom(JAVA_BYTE, binary.code())));
            onClose("cuModuleUnload", module);
            return new CudaProgram(this, module, binary.parameterCounts());
        }
    }

    @Override
    public void finishAll() {
        check("cuCtxSynchronize");
    }

    @Override
    public void close() {
        release("cuCtxSynchronize");
        for (Runnable cleanUp = cleanUps.poll(); cleanUp != null; cleanUp = cleanUps.poll()) {
            cleanUp.run();
        }
    }

    long residentThreads() {
        return cuda.residentThreads(device);
    }

    void recycle(long stream) {
        idleStreams.push(stream);
    }

    /** Clean-ups run last first. */
    void onClose(String function, Object handle) {
        cleanUps.push(() -> release(function, handle));
    }

    boolean driverHas(String function) {
        return cuda.library().has(function);
    }

    void check(String function, Object... arguments) {
        verify(function, call(function, arguments));
    }

    void verify(String function, long status) {
        if (status != 0) {
            String failure = cuda.describe(function, status);
            if (STICKY_ERRORS.contains((int) status)) {
                lostBy = failure;
            }
            throw new DeviceException(failure);
        }
    }

    long call(String function, Object... arguments) {
        if (lostBy != null) {
            throw new DeviceException("the device is lost to this process, since " + lostBy);
        }
        return callInContext(function, arguments);
    }

    /** Gives something back. A failure is only logged, so that the rest is given back too. */
    void release(String function, Object... arguments) {
        long status = callInContext(function, arguments);
        if (status != 0 && lostBy == null) {
            System.getLogger("io.fieldforge").log(System.Logger.Level.WARNING, cuda.describe(function, status));
        }
    }

    /**
     * The context is bound to the carrier thread, which a virtual thread may leave whenever it blocks. So it is bound
     * before every call, once linking, which may block, is done.
     */
    private long callInContext(String function, Object... arguments) {
        NativeLibrary library = cuda.library();
        library.link(function);
        long status = library.call("cuCtxSetCurrent", context);
        return status != 0 ? status : library.call(function, arguments);
    }
}
