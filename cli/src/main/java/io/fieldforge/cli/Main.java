package io.fieldforge.cli;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.command.RootCommand;
import io.fieldforge.command.Streams;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.EngineBuilder;
import io.fieldforge.compute.Monitor;
import io.fieldforge.spi.Background;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.EngineServices;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The root command, and the devices that its options name. */
@Command(
        name = "fieldforge",
        description = "GPU-speed arithmetic for proof systems.",
        footer =
                "%nExit status: 0 done, 1 a proof or comparison failed, 2 bad input, 3 the device or the program failed.")
public final class Main extends RootCommand {
    private static final String DEVICE_OF_ENVIRONMENT = System.getenv().getOrDefault("FIELDFORGE_DEVICE", "");

    private static final List<Class<?>> COMMANDS = List.of(
            DevicesCommand.class,
            GenerateCommand.class,
            NttCommand.class,
            MsmCommand.class,
            PointFftCommand.class,
            PolyCommand.class,
            EvalCommand.class,
            Fk20Command.class,
            KzgCommand.class,
            BlsCommand.class,
            R1csCommand.class,
            WtnsCommand.class,
            PowersOfTauCommand.class,
            SnarkCommands.Groth16Command.class,
            SnarkCommands.PlonkCommand.class,
            ZkeyCommand.class,
            ServeCommand.class,
            HashCommand.class,
            MerkleCommand.class,
            StarkCommand.class,
            SelfTestCommand.class,
            BenchCommand.class);

    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    private boolean version;

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            scope = CommandLine.ScopeType.INHERIT,
            description =
                    "auto, cpu, cuda[:N] or opencl[:N]; msm, ntt, kzg and serve share their work among a list with commas. The default is FIELDFORGE_DEVICE, else auto.")
    private @Nullable String device;

    @Option(
            names = "--memory-budget",
            paramLabel = "MIB",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The most device memory to take, in MiB.")
    private @Nullable Integer budgetMebibytes;

    /** The device that "auto" chose last. */
    private @Nullable Device automatic;

    private Main(Streams streams) {
        super(streams);
    }

    public static void main(String[] arguments) {
        runProcess(streams -> start(streams, arguments));
    }

    /** Runs a command, and its early work beside it. */
    static int start(Streams streams, String... arguments) {
        try (Background early = new Background()) {
            EarlyWork.start(early, List.of(arguments), DEVICE_OF_ENVIRONMENT);
            return run(streams, arguments);
        }
    }

    static int run(Streams streams, String... given) {
        String[] arguments;
        try {
            arguments = SnarkjsWords.expanded(List.of(given)).toArray(String[]::new);
        } catch (InvalidInputException lacking) {
            return report(lacking, streams.err());
        }
        Main main = new Main(streams);
        // Reading the options of all commands takes a fifth of a second, so the others are left out if one comes first.
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine command =
                main.commandLine(named.isEmpty() ? COMMANDS : named).setExecutionStrategy(main::execute);
        // An expression may start with a minus sign.
        Optional.ofNullable(command.getSubcommands().get("eval"))
                .ifPresent(eval -> eval.setUnmatchedOptionsArePositionalParams(true));
        command.getCommandSpec()
                .version("fieldforge "
                        + Optional.ofNullable(Main.class.getModule().getDescriptor())
                                .flatMap(module -> module.rawVersion())
                                .orElse("(unpackaged)"));
        try (WaitNotice _ = streams.terminal() ? new WaitNotice(streams.err(), WaitNotice.PATIENCE) : null) {
            return command.execute(arguments);
        }
    }

    static Main of(CommandSpec command) {
        return (Main) command.root().userObject();
    }

    /** The first device of the list. */
    Engine openEngine() {
        return open(Engine.builder().device(deviceNames().getFirst()));
    }

    /** The same for a job, which "auto" leaves to the CPU if it is small. */
    Engine openEngine(CommandSpec command, Effort effort) {
        return openFor(deviceNames().getFirst(), command, effort);
    }

    /** Runs work on all devices of the list, with a progress bar on a terminal. */
    <T> T inGroup(CommandSpec command, Effort effort, Function<DeviceGroup, T> work) {
        List<Engine> engines = new ArrayList<>();
        try {
            deviceNames().forEach(name -> engines.add(openFor(name, command, effort)));
            return new Monitor(this::showProgress).run(() -> work.apply(DeviceGroup.of(engines)));
        } finally {
            engines.forEach(Engine::close);
        }
    }

    private Engine openFor(String name, CommandSpec command, Effort effort) {
        AutoChoice auto = new AutoChoice(command, new DiskCache(DiskCache.defaultDirectory()));
        Engine engine = open(Engine.builder().device(name.equals("auto") && !auto.repaysGpu(effort) ? "cpu" : name));
        if (engine.device().isGpu()) {
            auto.noteRunOnGpu();
        }
        return engine;
    }

    private List<String> deviceNames() {
        String names = device != null ? device : DEVICE_OF_ENVIRONMENT;
        return List.of((names.isEmpty() ? "auto" : names).split("\\s*,\\s*", -1));
    }

    void showProgress(double fraction) {
        if (streams().terminal()) {
            streams()
                    .err()
                    .print(fraction < 1 ? "\r[%-40s]".formatted("#".repeat((int) (40 * fraction))) : "\r\u001b[K");
        }
    }

    Engine openEngine(Device chosen) {
        return open(Engine.builder().device(chosen));
    }

    private Engine open(EngineBuilder builder) {
        if (budgetMebibytes != null) {
            builder.memoryBudget((long) budgetMebibytes << 20);
        }
        Engine engine = builder.open();
        automatic = EngineServices.of(engine).mayFallBack() ? engine.device() : automatic;
        return engine;
    }

    /** For commands that compute nothing: a device that was named must still be there. */
    void requireNamedDevice() {
        if (device != null) {
            deviceNames().forEach(name -> open(Engine.builder().device(name)).close());
        }
    }

    /** If the device that "auto" chose proves faulty in mid-command, "auto" passes it over from then on, and the command runs again. */
    private int execute(CommandLine.ParseResult parsed) {
        try {
            return new CommandLine.RunLast().execute(parsed);
        } catch (CommandLine.ExecutionException e) {
            if (e.getCause() instanceof DeviceException
                    && isPassedOver()
                    && streams().startOver()) {
                return execute(parsed);
            }
            throw e;
        } catch (Error e) {
            return report(e, streams().err());
        }
    }

    private boolean isPassedOver() {
        Device failed = automatic;
        if (failed == null) {
            return false;
        }
        try (Engine next = Engine.open("auto")) {
            return !next.device().id().equals(failed.id());
        }
    }
}
