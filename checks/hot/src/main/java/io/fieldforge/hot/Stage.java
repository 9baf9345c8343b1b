package io.fieldforge.hot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.compute.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the workloads in fresh JVMs: under each way of compiling, on one thread and on several; and then each alone. */
@Command(name = "hot/run", description = "Check results after the JIT has compiled the code.")
public final class Stage implements Callable<Integer> {
    private static final int SEVERAL_THREADS = 4;

    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    @Option(names = "--cases", description = "The cases of all JVMs together; by default ${DEFAULT-VALUE}.")
    private long cases = 27_000;

    @Option(names = "--rounds", description = "How often to start each kind of JVM, each time with another seed.")
    private int rounds = 1;

    @Option(names = "--seed", description = "The seed of the first JVM; the others count on from it.")
    private int seed = 1;

    @Option(names = "--device", description = "The device of the engine; by default ${DEFAULT-VALUE}.")
    private String device = "cpu";

    @Option(names = "--jobs", description = "How many JVMs run at once; by default ${DEFAULT-VALUE}.")
    private int jobs = 2;

    @Option(names = "--only", split = ",", paramLabel = "WORKLOAD", description = "Run these workloads alone.")
    private List<String> workloads = Workloads.names();

    @Option(names = "--alone", description = "Run each workload by itself only, and no mix.")
    private boolean alone;

    @Option(
            names = "--planted-error",
            description = "Flip one bit in one case of a hundred, to show that the stage then fails.")
    private boolean plantsError;

    private Stage() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Stage()).execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        if (!Stage.class.getModule().isNativeAccessEnabled()) {
            throw new IllegalStateException("without native access, the stage would see no machine code to check");
        }
        List<Callable<Boolean>> runs = new ArrayList<>();
        int mixes = alone ? 0 : rounds * Compilation.values().length * 2;
        long each = Math.ceilDiv(cases, mixes + rounds);
        for (int i = 0; i < mixes; i++) {
            Compilation compilation = Compilation.values()[i / 2 % Compilation.values().length];
            int threads = i % 2 == 0 ? 1 : SEVERAL_THREADS;
            int ownSeed = seed + i;
            runs.add(() -> passes(compilation, threads, ownSeed, each, workloads));
        }
        // A mix shows the JIT so many classes that it assumes little. A program that does one thing gets bolder code.
        int shares = workloads.stream()
                .mapToInt(name -> Workloads.named(name).share())
                .sum();
        for (int i = 0; i < rounds * workloads.size(); i++) {
            String name = workloads.get(i % workloads.size());
            int ownSeed = seed + mixes + i;
            long own = Math.ceilDiv(each * Workloads.named(name).share(), shares);
            runs.add(() -> passes(Compilation.BATCH, 1, ownSeed, own, List.of(name)));
        }
        int count = runs.size();
        int failed = 0;
        try (ExecutorService pool = Executors.newFixedThreadPool(jobs)) {
            for (Future<Boolean> run : pool.invokeAll(runs)) {
                failed += run.get() ? 0 : 1;
            }
        }
        System.out.println((count - failed) + " of " + count + " JVMs gave only right results");
        return failed == 0 ? 0 : 1;
    }

    private boolean passes(Compilation compilation, int threads, int ownSeed, long ownCases, List<String> names)
            throws IOException, InterruptedException {
        String classPath = System.getProperty("java.class.path");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(compilation.flags(ownSeed));
        // Every way of compiling and every number of threads meets bytecode and machine code, as the seeds count on.
        String level = ownSeed / 2 % 2 == 0 ? "bytecode" : machineLevel(ownSeed / 4 * 2 + ownSeed % 2);
        command.add("-Dfieldforge.arithmetic=" + level);
        command.add("-D" + Mix.PLANTED_ERROR + "=" + plantsError);
        Collections.addAll(
                command, "--enable-native-access=ALL-UNNAMED", "-Dfieldforge.threads=" + threads, "-cp", classPath);
        Collections.addAll(command, Mix.class.getName(), device, "" + threads, "" + ownSeed, "" + ownCases);
        command.addAll(names);
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String report = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        boolean passed = jvm.waitFor() == 0;
        System.out.printf(
                "%s %s, %s, %s threads, %s, seed %s: %s",
                passed ? "PASS" : "FAIL",
                names.size() == 1 ? names.getFirst() : "mix",
                compilation,
                threads,
                level,
                ownSeed,
                report);
        return passed;
    }

    /** The levels of machine code that this processor has take turns, from the highest down. */
    private static String machineLevel(int turn) {
        List<String> levels = Stream.of("ifma", "avx512", "avx2", "adx")
                .dropWhile(level -> !Device.hostArithmetic().startsWith(level))
                .toList();
        return levels.isEmpty() ? "bytecode" : levels.get(Math.floorMod(turn, levels.size()));
    }
}
