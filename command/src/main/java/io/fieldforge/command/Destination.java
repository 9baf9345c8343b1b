package io.fieldforge.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.formats.InputFile;
import io.fieldforge.spi.AtomicFile;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say where a result goes: to standard output, to a file, or to be compared with one. */
public sealed class Destination permits VectorFiles {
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
    public void deliver(AtomicFile.Content content, Function<InputFile, Optional<String>> firstDifference) {
        Streams streams = RootCommand.streamsOf(spec);
        InputFile file = expected == null ? null : streams.input(expected);
        if (file == null || output != null) {
            streams.output(output).write(content);
        }
        if (file != null) {
            firstDifference.apply(file).ifPresent(difference -> {
                throw new CheckFailedException(file + ": " + difference);
            });
        }
    }

    /** What -o names, if anything. */
    public Optional<String> output() {
        return Optional.ofNullable(output);
    }

    public boolean compares() {
        return expected != null;
    }

    /** The files that are named, for a command that writes another before it delivers. */
    public List<String> names() {
        return Stream.of(output, expected).filter(Objects::nonNull).toList();
    }

    public void deliverText(String text) {
        deliver(out -> out.write(text.getBytes(UTF_8)), file -> {
            int line =
                    Arrays.mismatch(text.lines().toArray(), file.text().lines().toArray());
            return line < 0 ? Optional.empty() : Optional.of("the result differs at line " + (line + 1));
        });
    }
}
