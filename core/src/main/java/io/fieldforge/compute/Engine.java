package io.fieldforge.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.backend.Backend;
import io.fieldforge.backend.gpu.GpuBackend;
import io.fieldforge.backend.gpu.Preparation;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.internal.EngineState;
import io.fieldforge.runtime.DiskCache;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One open device, with its compiled kernels and its memory. It is thread-safe, and meant to live long. Work happens
 * in a {@link Scope}. Closing the engine waits for running calls and frees everything; any later use throws
 * {@link IllegalStateException}.
 *
 * {@snippet :
 * try (Engine best = Engine.open(); Scope work = best.scope()) {
 *     FieldVector a = work.vector(Bn254.FR, 1, 2, 3);
 *     FieldElement fourteen = a.innerProduct(a);
 * }
 * }
 */
public final class Engine implements AutoCloseable {

    private final Device device;
    private final boolean automatic;
    private final Backend backend;
    private final DiskCache cache;
    private final EngineState state;

    Engine(Device device, boolean automatic, Backend backend, DiskCache cache, int threads) {
        this.device = device;
        this.automatic = automatic;
        this.backend = backend;
        this.cache = cache;
        this.state = new EngineState(backend, threads, opened -> new Scope(this, opened));
    }

    /** Opens the device that FIELDFORGE_DEVICE names, or else the best: CUDA, an OpenCL GPU, or Java. */
    public static Engine open() {
        return builder().open();
    }

    /**
     * Opens a device by its name: "auto", "cpu", "cuda[:N]" or "opencl[:N]".
     *
     * @param device the device's name
     * @throws InvalidInputException if the name has another form
     * @throws DeviceException if the device is missing or unusable
     */
    public static Engine open(String device) {
        return builder().device(device).open();
    }

    /** Returns a builder, for an engine with settings. */
    public static EngineBuilder builder() {
        return new EngineBuilder();
    }

    /** Returns the device in use. */
    public Device device() {
        return device;
    }

    /**
     * Returns whether "auto" chose the device, rather than the caller.
     *
     * @deprecated This serves the library's own failover. A caller knows whether it named a device.
     */
    @Deprecated
    public boolean isAutomatic() {
        return automatic;
    }

    /** Returns the most device memory that this engine will take. */
    public long memoryBudget() {
        return backend.budget().limit();
    }

    /** Returns the bytes of device memory that vectors, tables and temporaries take now. */
    public long memoryInUse() {
        return backend.budget().used();
    }

    /** Returns the highest {@link #memoryInUse} since the last call of this method. */
    public long takePeakMemory() {
        return backend.budget().takePeak();
    }

    /** Returns a new stream of work, which the caller must close. */
    public Scope scope() {
        return state.openScope().scope();
    }

    /**
     * Starts to get the kernels for vectors and NTTs of a field ready, side by side, and returns at once. Without this, each is compiled
     * or loaded when a call first needs it. It does nothing in Java, and costs next to nothing a second time.
     *
     * @param field the field of the vectors
     */
    public void prepare(Field field) {
        onGpu(gpu -> gpu.prepare(Preparation.ofVectors(field, gpu.info())));
    }

    /**
     * Does what {@link #prepare} does, for decoding a curve's points and for MSMs.
     *
     * @param curve the curve of the bases
     */
    public void prepareMsm(Curve curve) {
        onGpu(gpu -> gpu.prepare(Preparation.ofMsm(curve)));
    }

    /**
     * Does what {@link #prepare} does, for FFTs of a curve's points, their convolutions, and their products with scalars.
     *
     * @param curve the curve of the points
     */
    public void preparePointFft(Curve curve) {
        onGpu(gpu -> gpu.prepare(Preparation.ofPointFft(curve)));
    }

    /**
     * Uploads points for any number of MSMs.
     *
     * @param curve the curve of the points
     * @param points the points
     */
    public Bases bases(Curve curve, List<Point> points) {
        try (Scope scope = scope()) {
            return new Bases(scope.points(curve, points).share());
        }
    }

    /**
     * Uploads encoded points, and checks them as {@link Scope#points(Curve, MemorySegment, Encoding)} does.
     *
     * @param curve the curve of the points
     * @param bytes the encoded bytes
     * @param encoding the layout of the bytes
     * @throws InvalidInputException with the index of the first point that is malformed, off the curve or outside the
     *     subgroup
     */
    public Bases bases(Curve curve, byte[] bytes, Encoding encoding) {
        try (Scope scope = scope()) {
            return new Bases(scope.points(curve, bytes, encoding).share());
        }
    }

    /**
     * Compiles the caller's own kernels for this device, or takes them from the cache.
     *
     * @param source the kernels, with the fields and curves that they use
     * @param options more options for NVRTC or the OpenCL compiler
     * @throws DeviceException with the compiler's log if the source does not compile, or if this is the Java back end
     */
    public KernelModule compile(SourceBuilder source, String... options) {
        return state.whileOpen(() -> new KernelModule(this, gpu().compile(source, List.of(options)), source));
    }

    /**
     * Loads a fatbin that nvcc made from {@code source}, as {@code fieldforge generate --fatbin} does. The builder
     * only tells which fields and curves the kernels take. It needs CUDA.
     *
     * @param source the kernels, with the fields and curves that they use
     * @param fatbin the content of the fatbin file
     * @throws InvalidInputException if the bytes are not a whole fatbin
     * @throws DeviceException if the engine does not run on CUDA
     */
    public KernelModule load(SourceBuilder source, byte[] fatbin) {
        KernelModule.checkFatbin(fatbin);
        if (device.kind() != Device.Kind.CUDA) {
            throw new DeviceException("a fatbin needs CUDA, and this engine runs on " + device);
        }
        return state.whileOpen(() -> new KernelModule(this, gpu().load(fatbin), source));
    }

    /**
     * Returns what {@code build} gave for this key before, from the cache folder. Otherwise it runs {@code build} and
     * keeps the result there. Entries are checksummed and written atomically.
     *
     * @param key names everything that the bytes depend on
     * @param build computes the bytes
     * @deprecated This serves the library's own tables. The cache may be emptied at any time, so keep your data
     *     elsewhere.
     */
    @Deprecated
    public byte[] cached(String key, Supplier<byte[]> build) {
        // Entries under "data" may hold bytes that HotSpot lost before their checksum was taken: see Memory.
        return cache.get(List.of("data v2", key), build);
    }

    /**
     * Runs {@code work} with a wait after each kernel and transfer of this engine, from any thread, and returns their
     * times by name. Take one profile at a time.
     *
     * @param work the work to run
     */
    public Map<String, Duration> profile(Runnable work) {
        Map<String, Duration> times = Collections.synchronizedMap(new LinkedHashMap<>());
        backend.profileInto(times);
        try {
            work.run();
        } finally {
            backend.profileInto(null);
        }
        return times;
    }

    @Override
    public void close() {
        state.close();
    }

    @Override
    public String toString() {
        return "engine on " + device;
    }

    DiskCache cache() {
        return cache;
    }

    EngineState state() {
        return state;
    }

    private void onGpu(Consumer<GpuBackend> work) {
        if (backend instanceof GpuBackend gpu) {
            work.accept(gpu);
        }
    }

    private GpuBackend gpu() {
        if (backend instanceof GpuBackend gpu) {
            return gpu;
        }
        throw new DeviceException("custom kernels need CUDA or OpenCL, and this engine runs in Java");
    }
}
