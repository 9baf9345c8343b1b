package io.fieldforge.internal.backend.gpu;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.internal.backend.MemoryBudget;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.Program;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A device that runs generated kernels. */
public final class GpuBackend extends Backend {
    /** Three groups of 128 threads fit on one multiprocessor with the 168 registers that 381-bit formulas need. */
    private static final int THREADS_PER_GPU_UNIT = 384;

    private static final int THREADS_PER_CPU_UNIT = 32;

    /** What a unit does in half a second, at a tenth of the rate of an H100's. Watchdogs allow two seconds or more. */
    private static final long WORD_PRODUCTS_PER_LAUNCH = 1L << 31;

    private final GpuContext context;
    private final Programs programs;
    private final boolean runsChecks;

    private GpuBackend(GpuContext context, Programs programs, MemoryBudget budget, boolean runsChecks) {
        super(budget);
        this.context = context;
        this.programs = programs;
        this.runsChecks = runsChecks;
    }

    /** Takes over the context. With no budget given, it is 90% of the memory that is free now. */
    public static GpuBackend open(GpuContext context, Compiler compiler, OptionalLong budget) {
        try {
            long capacity = context.freeBytes() / 10 * 9;
            long limit = Math.min(budget.orElse(capacity), context.info().memoryBytes());
            context.limitMemory(limit);
            return new GpuBackend(
                    context,
                    new Programs(context, compiler),
                    new MemoryBudget(limit, context.info().largestBuffer(), capacity),
                    false);
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    /** One that runs programs before they have passed. It is outside the engine's budget and profile, and is never closed. */
    static GpuBackend forChecks(GpuContext context, Programs programs) {
        DeviceInfo info = context.info();
        return new GpuBackend(
                context, programs, new MemoryBudget(info.memoryBytes(), info.largestBuffer(), Long.MAX_VALUE), true);
    }

    @Override
    public GpuStream openStream() {
        return new GpuStream(this, context.openQueue());
    }

    @Override
    public void finishAll() {
        context.finishAll();
    }

    @Override
    public int parallelism() {
        // With few threads, the small input of a check takes the paths that only large input takes on a whole GPU.
        return runsChecks
                ? THREADS_PER_CPU_UNIT
                : info().computeUnits() * (info().isGpu() ? THREADS_PER_GPU_UNIT : THREADS_PER_CPU_UNIT);
    }

    /** A warp of point formulas nearly fills the multiplier of its quarter of a multiprocessor. */
    @Override
    public int saturation() {
        return parallelism() / 3;
    }

    public DeviceInfo info() {
        return context.info();
    }

    /** Throws if this device has given a wrong answer before, or gives one now. */
    public void requireNoKnownFault() {
        programs.requireNoKnownFault();
    }

    public Program compile(SourceBuilder source, List<String> moreOptions) {
        return programs.custom(source, moreOptions);
    }

    public Program load(byte[] binary) {
        return context.load(binary);
    }

    @Override
    public void close() {
        programs.close();
        context.close();
    }

    public Programs.Built program(EngineProgram program) {
        return runsChecks ? programs.unchecked(program) : programs.checked(program);
    }

    /** The threads of a group of this program, without waiting for its check. */
    int groupSize(EngineProgram program) {
        return programs.unchecked(program).groupSize();
    }

    /** Has the programs built and checked in the background. */
    public void prepare(List<EngineProgram> wanted) {
        if (!runsChecks) {
            wanted.forEach(programs::prepare);
        }
    }

    /** Nothing may be running, or being prepared. */
    public void forgetPrograms() {
        programs.forget();
    }

    /** Counts a use that {@code better} would speed up, and says whether that is ready. It is prepared once such uses keep coming. */
    boolean upgrades(EngineProgram better, BooleanSupplier hasRoomToCheck) {
        return !runsChecks && programs.upgrades(better, hasRoomToCheck);
    }

    /** How many items one launch may take, at that many products in the field for each, so that no watchdog ends it. */
    long itemsPerLaunch(Field field, long productsEach) {
        if (!info().hasWatchdog()) {
            return Long.MAX_VALUE;
        }
        long words = field.byteLength(Encoding.MONTGOMERY) / Integer.BYTES;
        return Math.max(
                1, WORD_PRODUCTS_PER_LAUNCH * info().computeUnits() / (2 * words * words) / Math.max(1, productsEach));
    }
}
