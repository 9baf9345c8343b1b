package io.fieldforge.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.internal.backend.gpu.GpuBackend;
import io.fieldforge.internal.backend.gpu.Preparation;
import io.fieldforge.internal.compute.EngineState;
import io.fieldforge.spi.DeviceTraits;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.EngineServices;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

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
public final class Engine extends EngineServices.Owner implements AutoCloseable {

    private final Device device;

    private final Backend backend;

    private final EngineState state;

    Engine(Device device, boolean automatic, Backend backend, DiskCache cache, int threads) {
        boolean hasStreams = device.kind() != Device.Kind.CPU;
        super(new EngineServices(
                new DeviceTraits(hasStreams, device.isGpu()),
                automatic && hasStreams,
                cache,
                backend instanceof GpuBackend gpu ? gpu::forgetPrograms : () -> {}));
        this.device = device;
        this.backend = backend;

        this.state = new EngineState(backend, threads, opened -> new Scope(this, opened));
    }

    /** Opens the device that FIELDFORGE_DEVICE names, or else the best: CUDA, an OpenCL GPU, or Java. */
    public static Engine open() {
        return builder().open();
    }

    /**
     * Opens a device by its name: "auto", "cpu", "cuda[:N]" or "opencl[:N]".
     *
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
     */
    public void prepare(Field field) {
        onGpu(gpu -> gpu.prepare(Preparation.ofVectors(field, gpu.info())));
    }

    /** Does what {@link #prepare} does, for decoding a curve's points and for MSMs. */
    public void prepareMsm(Curve curve) {
        onGpu(gpu -> gpu.prepare(Preparation.ofMsm(curve)));
    }

    /** Does what {@link #prepare} does, for decoding a curve's points, their FFTs, their convolutions, and their products with scalars. */
    public void preparePointFft(Curve curve) {
        onGpu(gpu -> gpu.prepare(Preparation.ofPointFft(curve)));
    }

    /** Uploads points for any number of MSMs. */
    public Bases bases(Curve curve, List<Point> points) {
        try (Scope scope = scope()) {
            return new Bases(scope.points(curve, points).share());
        }
    }

    /**
     * Uploads encoded points, and checks them as {@link Scope#points(Curve, MemorySegment, Encoding)} does.
     *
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
     * Runs {@code work} with a wait after each kernel and transfer of this engine, from any thread, and returns their
     * times by name. Take one profile at a time.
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
