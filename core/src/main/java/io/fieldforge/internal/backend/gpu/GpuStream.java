package io.fieldforge.internal.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.hashes.GpuHashOps;
import io.fieldforge.internal.backend.gpu.integers.GpuIntegerOps;
import io.fieldforge.internal.backend.gpu.moves.GpuMoves;
import io.fieldforge.internal.backend.gpu.program.Arguments;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;

/** A queue of launches. */
public final class GpuStream extends DeviceStream implements Trial.Launcher {
    /** Reported indices have 32 bits, so a search takes a long vector in pieces. */
    private static final long SEARCH_PIECE = 1L << 30;

    private final GpuBackend backend;
    private final LaunchQueue queue;

    /** Launches a kernel that lowers {@code found} to the index, from {@code from}, of what it seeks. */
    public interface Search {
        void launch(Buffer found, long from, int count);
    }

    /** Launches a kernel on {@code count} items from {@code first} on. */
    public interface Part {
        void launch(long first, long count);
    }

    GpuStream(GpuBackend backend, LaunchQueue queue) {
        super(backend, queue);
        this.backend = backend;
        this.queue = queue;
    }

    @Override
    public Moves moves() {
        return new GpuMoves(this);
    }

    @Override
    public FieldOps field(Field field) {
        return new GpuFieldOps(this, field);
    }

    @Override
    public IntegerOps integers() {
        return new GpuIntegerOps(this);
    }

    @Override
    public PolynomialOps polynomials(Field field) {
        return new GpuPolynomialOps(this, field);
    }

    @Override
    public PointOps curve(Curve curve) {
        return new GpuPointOps(this, curve);
    }

    @Override
    public HashOps hashes() {
        return new GpuHashOps(this);
    }

    public void launch(Program.Function function, long groups, int groupSize, List<Object> arguments) {
        if (groups > 0) {
            backend.budget().noteStacks(function.stackReserve());
            step(function.name(), () -> queue.launch(function, groups, groupSize, arguments));
        }
    }

    public DeviceInfo info() {
        return backend.info();
    }

    /** The program is compiled and checked when its first kernel is needed. */
    @Override
    public <P extends EngineProgram> void launch(P program, long threads, Launch<P> launch) {
        if (threads > 0) {
            Programs.Built built = backend.program(program);
            launch(
                    kernelOf(built, launch.getClass()),
                    Math.ceilDiv(threads, built.groupSize()),
                    built.groupSize(),
                    Arguments.of(launch));
        }
    }

    /** For a kernel that takes groups of any size up to its {@link #maxGroupSize}. */
    public <P extends EngineProgram> void launchGroups(P program, long groups, int groupSize, Launch<P> launch) {
        launch(kernelOf(backend.program(program), launch.getClass()), groups, groupSize, Arguments.of(launch));
    }

    /** The most threads that a group of one kernel can have on this device. */
    public <P extends EngineProgram> int maxGroupSize(P program, Class<? extends Launch<P>> kernel) {
        return Math.min(
                info().maxGroupSize(),
                kernelOf(backend.program(program), kernel).maxGroupSize());
    }

    public GpuBackend gpu() {
        return backend;
    }

    /** With threads to spare, what a call will need later is compiled beside what it needs first. */
    void expect(List<EngineProgram> programs) {
        if (Workers.threads() > 1) {
            backend.prepare(programs);
        }
    }

    public int groupSize(EngineProgram program) {
        return backend.groupSize(program);
    }

    /** For a program that is printed for its size of group: the one with the largest groups that the device can run. */
    public <P extends EngineProgram> P fitted(P program, IntFunction<P> withGroupSize) {
        int allowed = groupSize(program);
        return allowed == program.groupSize() ? program : fitted(withGroupSize.apply(allowed), withGroupSize);
    }

    /** Cuts slow work into launches that no watchdog ends. */
    public void inParts(long count, Field field, long productsEach, Part part) {
        long step = Math.min(count, backend.itemsPerLaunch(field, productsEach));
        for (long first = 0; first < count; first += step) {
            part.launch(first, Math.min(step, count - first));
        }
    }

    /** The first index found, or −1. Every piece is searched, as a kernel may also convert it. */
    public long first(long count, long mostAtOnce, Search search) {
        long first = -1;
        long step = Math.min(SEARCH_PIECE, mostAtOnce);
        try (Workspace temporary = workspace()) {
            Span found = temporary.allocate(1, Integer.BYTES);
            for (long from = 0; from < count; from += step) {
                upload(found, MemorySegment.ofArray(new int[] {-1}));
                search.launch(found.buffer(), from, (int) Math.min(step, count - from));
                int index = download(found).get(JAVA_INT_UNALIGNED, 0);
                first = first < 0 && index >= 0 ? from + index : first;
            }
        }
        return first;
    }

    public long first(long count, Search search) {
        return first(count, SEARCH_PIECE, search);
    }

    /** Threads for a loop over {@code count} items in which each should take at least {@code run}. */
    public long strided(long count, int run) {
        return Math.min(Math.ceilDiv(count, run), 4L * backend.parallelism());
    }

    private static Program.Function kernelOf(Programs.Built built, Class<?> launch) {
        return built.build().program().function(Arguments.kernelName(launch));
    }
}
