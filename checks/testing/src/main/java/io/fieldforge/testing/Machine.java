package io.fieldforge.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Devices, programs and data that a machine may lack. A test that needs one is skipped, or fails if that is strict. */
public final class Machine {
    private static final Duration PROCESS_LIMIT = Duration.ofMinutes(8);

    /** How a program ended, with all that it printed. */
    public record Outcome(int status, String output) {}

    private Machine() {}

    /** FIELDFORGE_TEST_DEVICES, a list with commas; by default the Java back end. */
    public static List<String> devices() {
        return List.of(
                System.getenv().getOrDefault("FIELDFORGE_TEST_DEVICES", "cpu").split(","));
    }

    /** The root of the checkout. */
    public static Path root() {
        return Path.of(System.getProperty("fieldforge.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** Skips the test unless {@code present}; with FIELDFORGE_TEST_STRICT set, fails it. */
    public static void require(boolean present, String what) {
        if (!present && System.getenv("FIELDFORGE_TEST_STRICT") != null) {
            throw new AssertionError("this run must not skip tests, and lacks " + what);
        }
        assumeTrue(present, "needs " + what);
    }

    public static boolean hasProgram(String name) {
        return program(name).isPresent();
    }

    public static Optional<Path> program(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** A JVM like this one, to run {@code main} in. */
    public static ProcessBuilder java(Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    public static Outcome run(ProcessBuilder command) {
        try {
            Path log = Files.createTempFile("fieldforge-test", ".log");
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                assertTrue(
                        process.waitFor(PROCESS_LIMIT), () -> command.command().getFirst() + " hangs");
                return new Outcome(process.exitValue(), new String(Files.readAllBytes(log), UTF_8));
            } finally {
                process.destroyForcibly();
                Files.delete(log);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("could not run " + command.command(), e);
        }
    }

    /** Runs a program that must succeed, and returns what it printed. */
    public static String succeed(ProcessBuilder command) {
        Outcome outcome = run(command);
        assertEquals(0, outcome.status, outcome.output);
        return outcome.output;
    }
}
