package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.OutputFile;
import io.fieldforge.cli.files.Streams;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say where a result goes: to standard output, to a file, or to be compared with one. */
sealed class Destination permits VectorFiles {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the result here, atomically.")
    private @Nullable String output;

    @Option(
            names = "--expect",
            paramLabel = "FILE",
            description = "Compare the result with this file instead of printing it.")
    private @Nullable String expected;

    /** Writes the result, or else has {@code firstDifference} compare it with the expected file. */
    void deliver(OutputFile.Content content, Function<InputFile, Optional<String>> firstDifference) {
        Streams streams = Main.of(spec).streams();
        if (expected == null || output != null) {
            streams.output(output).write(content);
        }
        if (expected != null) {
            InputFile file = streams.input(expected);
            firstDifference.apply(file).ifPresent(difference -> {
                throw new CheckFailedException(file + ": " + difference);
            });
        }
    }

    boolean isGiven() {
        return output != null || expected != null;
    }

    void deliverText(String text) {
        deliver(out -> out.write(text.getBytes(UTF_8)), file -> {
            int line =
                    Arrays.mismatch(text.lines().toArray(), file.text().lines().toArray());
            return line < 0 ? Optional.empty() : Optional.of("the result differs at line " + (line + 1));
        });
    }
}
