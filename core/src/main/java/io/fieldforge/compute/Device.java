package io.fieldforge.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.cuda.Cuda;
import io.fieldforge.internal.driver.opencl.OpenCl;
import io.fieldforge.spi.Workers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that an {@link Engine} can run on, or the reason why it cannot. */
public final class Device {
    private static final System.Logger LOG = System.getLogger("io.fieldforge");
    private static final Pattern ID = Pattern.compile("(cuda|opencl)(?::(\\d{1,4}))?");
    private static final Pattern CUDA_UUID =
            Pattern.compile("cuda:(?:GPU|MIG)-(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    private static final Path NVIDIA_CONTROL = Path.of("/dev/nvidiactl");

    private final Kind kind;
    private final String id;
    private final String name;
    private final long memoryBytes;
    private final boolean gpu;
    private final @Nullable String problem;
    private final @Nullable Supplier<GpuContext> opener;

    /** The back end that serves a device. */
    public enum Kind {
        /** NVIDIA's driver, with NVRTC to compile. */
        CUDA,
        /** OpenCL 1.2 or later. */
        OPENCL,
        /** The host's processor, on all cores. */
        CPU
    }

    private Device(
            Kind kind, String id, DeviceInfo info, @Nullable String problem, @Nullable Supplier<GpuContext> opener) {
        this.kind = kind;
        this.id = id;
        this.name = info.name();
        this.memoryBytes = info.memoryBytes();
        this.gpu = info.isGpu();
        this.problem = problem;
        this.opener = opener;
    }

    private static Device cpu() {
        return cpu(Workers.DEFAULT_THREADS);
    }

    static Device cpu(int threads) {
        return new Device(Kind.CPU, "cpu", described("Java, " + threads + " threads"), null, null);
    }

    /** Returns every device, with an unusable entry for each API that has none. This loads the drivers. */
    public static List<Device> list() {
        return Stream.of(cudaDevices(), openClDevices(false), List.of(cpu()))
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Returns the device {@code cpu}, {@code cuda[:N]} or {@code opencl[:N]}. For CUDA, N may also be a UUID as nvidia-smi prints it.
     * It never falls back to another.
     *
     * @throws InvalidInputException if the name has another form
     * @throws DeviceException if the device is missing or unusable
     */
    public static Device named(String id) {
        if (id.equals("cpu")) {
            return cpu();
        }
        Matcher uuid = CUDA_UUID.matcher(id);
        if (uuid.matches()) {
            return named("cuda:" + Cuda.load().indexOf(UUID.fromString(uuid.group(1))));
        }
        Matcher parts = ID.matcher(id);
        if (!parts.matches()) {
            throw new InvalidInputException("'" + id + "' is not a device; use auto, cpu, cuda[:N] or opencl[:N]");
        }
        List<Device> devices = parts.group(1).equals("cuda") ? cudaDevices() : openClDevices(false);
        int index = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        Device device = devices.get(Math.min(index, devices.size() - 1)).requireUsable();
        if (index >= devices.size()) {
            throw new DeviceException("there is no " + id + ": the last is " + device.id);
        }
        return device;
    }

    /** CUDA, else an OpenCL GPU, else Java. The log says why a GPU was passed over; that there is none is no news. */
    static <T> T openBest(Function<Device, T> open) {
        for (Supplier<List<Device>> api :
                List.<Supplier<List<Device>>>of(Device::cudaDevices, () -> openClDevices(true))) {
            for (Device device : api.get()) {
                try {
                    return open.apply(device.requireUsable());
                } catch (DeviceException e) {
                    String reason = String.valueOf(e.getMessage());
                    LOG.log(
                            device.gpu || device.hidesGpu() ? System.Logger.Level.INFO : System.Logger.Level.DEBUG,
                            "Passing over {0}",
                            device.problem == null ? device.id + ": " + reason : reason);
                }
            }
        }
        return open.apply(cpu());
    }

    /** Returns the back end. */
    public Kind kind() {
        return kind;
    }

    /** Returns the name that {@link #named} takes, such as "cuda:0". */
    public String id() {
        return id;
    }

    /** Returns the model, such as "NVIDIA H100 80GB HBM3". */
    public String name() {
        return name;
    }

    /** Returns the size of the device's memory; 0 for Java, which uses the host's. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** Returns false for Java, and for an OpenCL device that is a CPU. */
    public boolean isGpu() {
        return gpu;
    }

    /** Returns why the device cannot be used, if it cannot. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /**
     * Returns what the host's arithmetic runs as, for people to read: the level of code, and why it is no higher. It serves the Java
     * back end, host values, and the host's share of a GPU's work.
     */
    public static String hostArithmetic() {
        return CodeLevel.current().toString();
    }

    @Override
    public String toString() {
        return id + " (" + name + ")";
    }

    /** Whether CUDA lists no device although NVIDIA's device file shows that there is one, and the user has not hidden it. */
    private boolean hidesGpu() {
        return kind == Kind.CUDA
                && Files.exists(NVIDIA_CONTROL)
                && !String.valueOf(problem).contains("NO_DEVICE");
    }

    GpuContext openContext() {
        return Objects.requireNonNull(requireUsable().opener).get();
    }

    private Device requireUsable() {
        if (problem != null) {
            throw new DeviceException(id + ": " + problem);
        }
        return this;
    }

    private static List<Device> cudaDevices() {
        return orReason(Kind.CUDA, "no GPU was found", () -> {
            Cuda cuda = Cuda.load();

            return IntStream.range(0, cuda.deviceCount())
                    .mapToObj(i -> new Device(
                            Kind.CUDA, "cuda:" + i, cuda.info(i), compilerProblem(cuda, i), () -> cuda.open(i)))
                    .toList();
        });
    }

    private static @Nullable String compilerProblem(Cuda cuda, int index) {
        try {
            cuda.compiler(index);
            return null;
        } catch (DeviceException e) {
            return e.getMessage() + "; until then, this GPU is served through OpenCL";
        }
    }

    private static List<Device> openClDevices(boolean gpusOnly) {
        return orReason(Kind.OPENCL, gpusOnly ? "no platform has a GPU" : "no platform has a device", () -> {
            OpenCl cl = OpenCl.load();
            OpenCl.Listing listing = cl.devices(gpusOnly);
            List<OpenCl.Handle> handles = listing.devices();
            Stream<Device> usable = IntStream.range(0, handles.size())
                    .mapToObj(i -> new Device(
                            Kind.OPENCL, "opencl:" + i, handles.get(i).info(), null, () -> cl.open(handles.get(i))));
            return Stream.concat(usable, listing.failures().stream().map(failure -> unusable(Kind.OPENCL, failure)))
                    .toList();
        });
    }

    private static List<Device> orReason(Kind kind, String ifNone, Supplier<List<Device>> probe) {
        String problem = ifNone;
        try {
            List<Device> devices = probe.get();
            if (!devices.isEmpty()) {
                return devices;
            }
        } catch (DeviceException e) {
            problem = String.valueOf(e.getMessage());
        }
        return List.of(unusable(kind, problem));
    }

    /** An API or a platform that lists no device. */
    private static Device unusable(Kind kind, String problem) {

        return new Device(kind, kind.name().toLowerCase(Locale.ROOT), described("none"), problem, null);
    }

    private static DeviceInfo described(String name) {
        return new DeviceInfo(name, 0, 0, 0, 0, 0, 0, false, false, "");
    }
}
