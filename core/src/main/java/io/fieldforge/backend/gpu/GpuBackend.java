package io.fieldforge.backend.gpu;

import io.fieldforge.backend.Backend;
import io.fieldforge.backend.MemoryBudget;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.Target;
import io.fieldforge.driver.DeviceInfo;
import io.fieldforge.driver.DiskCache;
import io.fieldforge.driver.GpuContext;
import io.fieldforge.driver.Program;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A device that runs generated kernels. */
public final class GpuBackend extends Backend {
    /** Three groups of 128 threads fit on one multiprocessor with the 168 registers that 381-bit formulas need. */
    private static final int THREADS_PER_GPU_UNIT = 384;

    private static final int THREADS_PER_CPU_UNIT = 32;

    private final GpuContext context;
    private final Compiler compiler;
    private final Map<KernelFile, CompletableFuture<Program>> programs = new ConcurrentHashMap<>();

    /** How source is printed and built. */
    public record Compiler(Target target, LimbWidth limbWidth, List<String> options, DiskCache cache) {}

    public GpuBackend(GpuContext context, Compiler compiler, long budget) {
        super(new MemoryBudget(budget, context.info().largestBuffer()));
        this.context = context;
        this.compiler = compiler;
    }

    @Override
    public GpuLane openLane() {
        return new GpuLane(this, context.openQueue());
    }

    @Override
    public void finishAll() {
        context.finishAll();
    }

    @Override
    public int parallelism() {
        return info().computeUnits() * (info().isGpu() ? THREADS_PER_GPU_UNIT : THREADS_PER_CPU_UNIT);
    }

    public DeviceInfo info() {
        return context.info();
    }

    public Target target() {
        return compiler.target;
    }

    public Program compile(SourceBuilder source, List<String> moreOptions) {
        List<String> options =
                Stream.concat(compiler.options.stream(), moreOptions.stream()).toList();
        return context.compile(source.build(compiler.target, compiler.limbWidth), options, compiler.cache);
    }

    public Program load(byte[] binary) {
        return context.load(binary);
    }

    @Override
    public void close() {
        context.close();
    }

    /** One thread compiles a file while those that need the same one wait. A failure is not remembered. */
    Program program(KernelFile file) {
        CompletableFuture<Program> mine = new CompletableFuture<>();
        CompletableFuture<Program> theirs = programs.putIfAbsent(file, mine);
        if (theirs != null) {
            try {
                return theirs.join();
            } catch (CompletionException _) {
                return program(file);
            }
        }
        try {
            mine.complete(compile(file.source(), List.of()));
            return mine.join();
        } catch (RuntimeException | Error e) {
            programs.remove(file);
            mine.completeExceptionally(e);
            throw e;
        }
    }
}
