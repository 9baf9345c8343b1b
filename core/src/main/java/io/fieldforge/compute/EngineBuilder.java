package io.fieldforge.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.Target;
import io.fieldforge.internal.backend.cpu.CpuBackend;
import io.fieldforge.internal.backend.gpu.Compiler;
import io.fieldforge.internal.backend.gpu.GpuBackend;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link Engine}. */
public final class EngineBuilder {
    private static final String AUTO = "auto";

    private Function<Function<Device, Engine>, Engine> choice = Device::openBest;
    private boolean automatic = true;
    private long memoryBudget;
    private int threads = Workers.DEFAULT_THREADS;
    private @Nullable LimbWidth limbWidth;
    private Path cacheDirectory = DiskCache.defaultDirectory();
    private List<String> compilerOptions = List.of();

    EngineBuilder() {
        String named = System.getenv().getOrDefault("FIELDFORGE_DEVICE", "");
        device(named.isEmpty() ? AUTO : named.split(",", -1)[0].strip());
    }

    /**
     * Chooses the device: "auto", or a name for {@link Device#named}. The default is FIELDFORGE_DEVICE, or else
     * "auto".
     */
    public EngineBuilder device(String id) {
        automatic = id.equals(AUTO);
        choice = automatic ? Device::openBest : open -> open.apply(Device.named(id));
        return this;
    }

    /** Chooses one of the devices of {@link Device#list}. */
    public EngineBuilder device(Device device) {
        automatic = false;
        choice = open -> open.apply(device);
        return this;
    }

    /**
     * Sets the most memory that vectors, tables and temporaries may take. The default is 90% of what is free on the
     * device, and Java has no limit.
     *
     * @param bytes the budget, in bytes
     * @throws InvalidInputException unless the budget is positive
     */
    public EngineBuilder memoryBudget(long bytes) {
        if (bytes <= 0) {
            throw new InvalidInputException("a memory budget must be positive, not " + bytes);
        }
        memoryBudget = bytes;
        return this;
    }

    /**
     * Sets how many of the host's threads one call may keep busy, the caller's included. The default is the system property
     * fieldforge.threads, or else one for each core.
     *
     * @throws InvalidInputException unless the count is positive
     */
    public EngineBuilder threads(int count) {
        if (count <= 0) {
            throw new InvalidInputException("an engine needs at least one thread, not " + count);
        }
        threads = count;
        return this;
    }

    /**
     * Sets the limbs of generated kernels. The default is 32 bits on a GPU, and 64 on an OpenCL CPU.
     *
     * @param width the size of a limb
     */
    public EngineBuilder limbWidth(LimbWidth width) {
        limbWidth = width;
        return this;
    }

    /**
     * Sets where compiled kernels are kept. The default is FIELDFORGE_CACHE, or else fieldforge in the user's cache
     * folder.
     *
     * @param directory the folder, which is made when it is first needed
     */
    public EngineBuilder cacheDirectory(Path directory) {
        cacheDirectory = directory;
        return this;
    }

    /**
     * Sets more compiler options, for every kernel.
     *
     * @param options more options for NVRTC or the OpenCL compiler
     */
    public EngineBuilder compilerOptions(List<String> options) {
        compilerOptions = List.copyOf(options);
        return this;
    }

    /**
     * Opens the device.
     *
     * @throws DeviceException if one that was asked for by name is missing or unusable
     */
    public Engine open() {
        return choice.apply(this::open);
    }

    private Engine open(Device device) {
        DiskCache cache = new DiskCache(cacheDirectory);
        if (device.kind() == Device.Kind.CPU) {
            return new Engine(
                    Device.cpu(threads),
                    automatic,
                    new CpuBackend(memoryBudget > 0 ? memoryBudget : Long.MAX_VALUE),
                    cache,
                    threads);
        }
        Compiler compiler = new Compiler(
                device.kind() == Device.Kind.CUDA ? Target.CUDA : Target.OPENCL,
                Objects.requireNonNullElse(limbWidth, device.isGpu() ? LimbWidth.BITS_32 : LimbWidth.BITS_64),
                compilerOptions,
                cache);
        GpuBackend backend = GpuBackend.open(
                device.openContext(),
                compiler,
                memoryBudget > 0 ? OptionalLong.of(memoryBudget) : OptionalLong.empty());
        try {
            if (automatic) {
                backend.requireNoKnownFault();
            }
            return new Engine(device, automatic, backend, cache, threads);
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }
}
