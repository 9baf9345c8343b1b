package io.fieldforge.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.VerificationException;
import io.fieldforge.spi.AtomicFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.function.ToIntFunction;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What the plain command and Spark's share: the streams, and the exit status of each kind of failure. */
public abstract class RootCommand {
    static final int CHECK_FAILED = 1;
    private static final int BAD_INPUT = 2;
    /** The device, the memory or the program itself failed, so nothing is known of the input. */
    static final int FAILED = 3;

    /** What a shell reports of a program that SIGPIPE ended. */
    private static final int CLOSED_PIPE = 141;

    private final Streams streams;

    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    private boolean help;

    protected RootCommand(Streams streams) {
        this.streams = streams;
    }

    /** Runs a command as this process, and ends it. No failure but that of a check may end in status 1. */
    protected static void runProcess(ToIntFunction<Streams> command) {
        Launcher.connect();
        int status = FAILED;
        try {
            status = command.applyAsInt(prepareProcess());
        } catch (RuntimeException | Error e) {
            status = report(e, System.err);
        } finally {
            Launcher.exit(status);
        }
    }

    /** Sets up the log and the removal of unfinished files, and returns the process's own streams. */
    @SuppressWarnings("SystemConsoleNull") // Java 25 returns null again.
    public static Streams prepareProcess() {
        System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", "fieldforge: %5$s%n");
        // No option is a date or a closure, and picocli would take a hundredth of a second to look for their classes.
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.getProperties().putIfAbsent("picocli.disable.closures", "true");
        Runtime.getRuntime().addShutdownHook(new Thread(AtomicFile::abandonAll));
        boolean terminal = System.console() != null && System.console().isTerminal();
        return new Streams(System.in, new FileOutputStream(FileDescriptor.out), System.err, terminal);
    }

    static Streams streamsOf(CommandSpec command) {
        return ((RootCommand) command.root().userObject()).streams;
    }

    public final Streams streams() {
        return streams;
    }

    protected final CommandLine commandLine(List<Class<?>> moreCommands) {
        CommandLine root = new CommandLine(this);
        // The settings below reach only the commands that are there already.
        moreCommands.forEach(root::addSubcommand);
        return root.setOut(new PrintWriter(streams.out(), true, UTF_8))
                .setErr(new PrintWriter(streams.err(), true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExitCodeExceptionMapper(
                        failure -> failure instanceof CommandLine.ParameterException ? BAD_INPUT : FAILED)
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, streams.err()));
    }

    protected static int report(Throwable failure, PrintStream err) {
        if (failure instanceof OutputFile.ClosedPipeException) {
            return CLOSED_PIPE;
        }
        // A wrong setting of the arithmetic first shows while a curve's constants are computed.
        if (failure instanceof ExceptionInInitializerError && failure.getCause() != null) {
            return report(failure.getCause(), err);
        }
        switch (failure) {
            case CheckFailedException _,
                    VerificationException _,
                    InvalidInputException _,
                    ArithmeticException _,
                    DeviceException _ -> err.println(failure.getMessage());
            case InvalidPathException e ->
                err.println(e.getInput() + ": this is no file name in the locale's encoding: " + e.getReason());
            case OutOfMemoryError _ ->
                err.println("out of memory (" + failure.getMessage() + "); raise -Xmx in JAVA_OPTS");
            default -> {
                err.println("fieldforge failed, by a fault of its own:");
                failure.printStackTrace(err);
            }
        }
        return switch (failure) {
            case CheckFailedException _, VerificationException _ -> CHECK_FAILED;
            case InvalidInputException _, ArithmeticException _, InvalidPathException _ -> BAD_INPUT;
            default -> FAILED;
        };
    }
}
