package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.command.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this JVM, in a temporary folder. */
abstract class CommandTestBase {
    @TempDir
    Path folder;

    String standardInput = "";

    record Result(int status, String out, String err) {}

    /** Words are split at spaces, and @name is that file of the folder. */
    Result run(String line) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = (line.contains("--device") ? line : line + " --device cpu")
                .replace("@", folder + "/")
                .split(" ");
        int status = Main.run(
                new Streams(
                        new ByteArrayInputStream(standardInput.getBytes(UTF_8)),
                        out,
                        new PrintStream(err, true, UTF_8),
                        false),
                words);
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8).replace(folder + "/", ""));
    }

    String output(String line) {
        Result result = run(line);
        assertEquals(0, result.status, result.err);
        return result.out;
    }

    void assertFails(int status, String message, String line) {
        Result result = run(line);
        assertTrue(result.err.contains(message) && !result.err.contains("\tat "), result.err);
        assertEquals(status, result.status, result.err);
        assertEquals("", result.out);
    }

    void write(String name, String content) throws IOException {
        Files.writeString(folder.resolve(name), content);
    }

    String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }
}
