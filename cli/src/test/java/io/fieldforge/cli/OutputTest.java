package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.compute.Device;
import io.fieldforge.spi.AtomicFile;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No run loses or spoils a file. What needs real descriptors or signals runs in a process of its own. */
class OutputTest extends CommandTestBase {
    private static final String NTT = "ntt --field babybear ";
    private static final String VALUES = "0x00000003\n0x78000000\n";

    @BeforeEach
    void writeInput() throws IOException {
        write("in", "1\n2\n");
    }

    @Test
    void anOutputNeverReplacesTheExpectedFile() throws IOException {
        write("x", "5\n6\n");
        Files.createSymbolicLink(folder.resolve("link"), Path.of("x"));
        Files.createLink(folder.resolve("hard"), folder.resolve("x"));
        for (String name : List.of("x", "./x", "link", "hard")) {
            assertFails(2, "the same file", NTT + "@in -o @" + name + " --expect @x");
        }
        assertFails(2, "the same file", NTT + "@in -o @new --expect @new");
        assertEquals("5\n6\n", read("x"));
        assertFalse(Files.exists(folder.resolve("new")));
    }

    @Test
    void onlyANewVersionMayReplaceItsInput() throws IOException {
        assertFails(2, "the same file", "poly eval --field babybear --at 1 @in -o @in");
        assertFails(2, "the same file", "generate --target cuda --append @in -o @in");
        for (String outputs : List.of("@p @p", "@in @p", "@p @w")) {
            assertFails(2, "the same file", "groth16 prove @in @w " + outputs);
        }
        assertEquals("1\n2\n", read("in"));
        output(NTT + "@in -o @in");
        assertEquals(VALUES, read("in"));
    }

    @Test
    void aDanglingLinkIsWrittenThrough() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("target"));
        output(NTT + "@in -o @link");
        assertTrue(Files.isSymbolicLink(link));
        assertEquals(VALUES, read("target"));
    }

    @Test
    void aFileThatTheShellOpenedIsAppendedTo() throws IOException {
        write("log", "before\n");
        shell("ff " + NTT + "in -o /dev/stdout >> log && ff " + NTT + "in -o /dev/fd/5 5>> log");
        assertEquals("before\n" + VALUES + VALUES, read("log"));
    }

    @Test
    void aClosedPipeAndAMachineWithoutAGpuAreQuiet() throws IOException {
        write("long", "1\n".repeat(1 << 14));
        assumeTrue(Device.list().stream().noneMatch(Device::isGpu));
        assertEquals("141\n", shell("ff " + NTT + "long | true; echo ${PIPESTATUS[0]}"));
    }

    @Test
    void aLaterRunDeletesWhatAKilledOneLeftButNotWhatALiveOneWrites() throws Exception {
        Process writer = Machine.java(SlowWriter.class, folder.resolve("slow").toString())
                .start();
        try {
            assertEquals('!', writer.getInputStream().read());
            output(NTT + "@in -o @out");
            assertEquals(1, hiddenFiles());
        } finally {
            writer.destroyForcibly().waitFor();
        }
        output(NTT + "@in -o @out");
        assertEquals(0, hiddenFiles());
    }

    @Test
    @Tag("slow")
    void longTextIsRefusedOnASmallHeap() {
        String small = "HEAP=-Xmx48m ff ntt --field bn254-fr - 2>&1; echo $?";
        assertEquals(
                "stdin:4194305: text is limited to 4194304 items; use --format binary\n2\n",
                shell("yes 1 | head -n 4194305 | " + small));
        assertEquals("stdin: text is limited to 1 GiB; use --format binary\n2\n", shell("yes '' | " + small));
    }

    private long hiddenFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith("."))
                    .count();
        }
    }

    /** In the script, ff is the command. */
    private String shell(String script) {
        List<String> java = Machine.java(Main.class).command();
        List<String> command = new ArrayList<>(List.of(
                "bash", "-c", "java=(\"$@\"); ff() { \"${java[0]}\" $HEAP \"${java[@]:1}\" \"$@\"; }; " + script, "-"));
        command.addAll(java);
        return Machine.succeed(new ProcessBuilder(command).directory(folder.toFile()));
    }

    static final class SlowWriter {
        public static void main(String[] arguments) throws IOException {
            AtomicFile.write(Path.of(arguments[0]), out -> {
                System.out.print('!');
                System.out.flush();
                out.write(System.in.read());
            });
        }
    }
}
