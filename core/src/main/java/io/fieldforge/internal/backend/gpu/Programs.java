package io.fieldforge.internal.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.cpu.CpuBackend;
import io.fieldforge.internal.backend.gpu.program.ConvertProgram;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Background;
import io.fieldforge.spi.Waits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The compiled programs of one device. No compiler is trusted: a new build runs its exercise, and is used and cached only if it
 * gives the results of the Java back end. A build that comes from the cache has passed before.
 */
final class Programs implements AutoCloseable {
    /** A job that runs once seldom gets here, and one that goes on soon does. */
    private static final int USES_BEFORE_UPGRADE = 32;

    private static final Pattern PROBE = Pattern.compile("KERNEL void (\\w+_known_answer)\\(");

    private static final String COMPILING = "compiling and checking kernels, which are kept for later runs";

    private final GpuContext context;
    private final Compiler compiler;
    private final FaultRecord reputation;
    private final Once<EngineProgram, Built> built = new Once<>();
    private final Once<EngineProgram, Optional<String>> verdicts = new Once<>();
    /** Every launch asks for its program, so those that have passed are found in one step. */
    private final Map<EngineProgram, Built> passed = new ConcurrentHashMap<>();

    private final Background background = new Background();
    private final Set<EngineProgram> prepared = ConcurrentHashMap.newKeySet();
    private final Map<EngineProgram, Integer> uses = new ConcurrentHashMap<>();

    /** A program, and the size of its groups on this device. */
    record Built(GpuContext.Build build, int groupSize) {}

    Programs(GpuContext context, Compiler compiler) {
        this.context = context;
        this.compiler = compiler;
        this.reputation = new FaultRecord(context.info(), compiler);
    }

    void prepare(EngineProgram program) {
        if (!verdicts.has(program) && prepared.add(program)) {
            background.start(() -> checked(program));
        }
    }

    boolean upgrades(EngineProgram better, BooleanSupplier hasRoomToCheck) {
        if (verdicts.isDone(better)) {
            return true;
        }
        if (uses.merge(better, 1, Integer::sum) >= USES_BEFORE_UPGRADE && hasRoomToCheck.getAsBoolean()) {
            prepare(better);
        }
        return false;
    }

    void forget() {
        built.clear();
        verdicts.clear();
        passed.clear();
        prepared.clear();
        uses.clear();
    }

    @Override
    public void close() {
        background.close();
    }

    /** For the exercises themselves. They reach each other's programs, so waiting for verdicts there could deadlock. */
    Built unchecked(EngineProgram program) {
        return built.get(program, _ -> {
            GpuContext.Build build = Waits.during(
                    COMPILING,
                    () -> compiler.build(
                            context,
                            compiler.print(program.source()),
                            context.optionsForResident(program.groupsPerUnit() * program.groupSize())));
            int most = Math.min(context.info().maxGroupSize(), build.program().maxGroupSize());
            return new Built(build, Math.min(program.groupSize(), Integer.highestOneBit(most)));
        });
    }

    Built checked(EngineProgram program) {
        Built known = passed.get(program);
        if (known != null) {
            return known;
        }
        Built made = unchecked(program);

        verdicts.get(program, _ -> admit(made.build, () -> firstWrongResult(program)))
                .ifPresent(failure -> {
                    throw new DeviceException(failure);
                });
        passed.put(program, made);
        return made;
    }

    /** A caller's kernels have no known answers, but the arithmetic that is generated for them has. */
    Program custom(SourceBuilder source, List<String> options) {
        String text = compiler.print(source);
        GpuContext.Build build = compiler.build(
                context,
                text,
                Stream.concat(options.stream(), Stream.of("-DFIELDFORGE_KNOWN_ANSWERS"))
                        .toList());
        admit(
                        build,
                        () -> PROBE.matcher(text)
                                .results()
                                .map(found -> found.group(1))
                                .filter(kernel -> !passes(build.program().function(kernel)))
                                .findFirst())
                .ifPresent(failure -> {
                    throw new DeviceException(failure);
                });
        return build.program();
    }

    void requireNoKnownFault() {
        reputation.requireGood(() -> checked(new ConvertProgram(Bls12381.FR)));
    }

    /** Keeps a new build if it passes; else says why not. */
    private Optional<String> admit(GpuContext.Build build, Supplier<Optional<String>> firstWrong) {
        if (build.isKnown()) {
            return Optional.empty();
        }
        Optional<String> failure = Waits.during(COMPILING, firstWrong)
                .map(operation ->
                        "%s gave a wrong answer in the check of a newly compiled program (%s), so its driver or compiler is faulty"
                                .formatted(context.info().name(), operation));
        failure.ifPresentOrElse(reputation::noteFailure, build.keep());
        return failure;
    }

    private Optional<String> firstWrongResult(EngineProgram program) {
        List<Trial.Result> actual;
        try {

            actual = exercise(program, GpuBackend.forChecks(context, this));
        } catch (DeviceException e) {
            // The host refused what came back, such as a point off its curve. Any other failure is the driver's own
            // report.
            if (e.getCause() instanceof InvalidInputException) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
            throw e;
        }
        List<Trial.Result> expected = program.isCheckedAgainstJava()
                ? exercise(program, new CpuBackend(Long.MAX_VALUE))
                : actual.stream()
                        .map(result -> new Trial.Result(result.operation(), true))
                        .toList();
        int index = Arrays.mismatch(expected.toArray(), actual.toArray());
        return index < 0 ? Optional.empty() : Optional.of(expected.get(index).operation());
    }

    private static List<Trial.Result> exercise(EngineProgram program, Backend backend) {
        try (DeviceStream stream = backend.openStream()) {
            try (Trial trial = new Trial(stream)) {
                return ForcedPlan.NONE.run(() -> {
                    program.exercise(trial);
                    return trial.results();
                });
            } finally {
                backend.twiddles().clear(stream);
            }
        }
    }

    /** The kernel finds 0, which keeps the compiler from knowing its operands, and leaves 1 if all is well. */
    private boolean passes(Program.Function probe) {
        try (GpuStream stream = GpuBackend.forChecks(context, this).openStream();
                Workspace temporary = stream.workspace()) {
            Span verdict = temporary.zeroed(1, Integer.BYTES);
            stream.launch(probe, 1, 1, List.of(verdict.buffer()));
            return stream.download(verdict).get(JAVA_INT_UNALIGNED, 0) == 1;
        }
    }
}
