package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.checks.cases.SelfTest;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Streams;
import io.fieldforge.compute.Engine;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "selftest",
        description = "Hold the device against a BigInteger reference, and check that planted errors are caught.")
final class SelfTestCommand extends Subcommand {
    @Parameters(paramLabel = "WORD", description = "Run only the checks whose names contain one of these.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the report here.")
    private @Nullable String output;

    @Override
    public void run() {
        SelfTest test = new SelfTest(words);
        Streams streams = root().streams();
        try (Engine engine = root().openEngine()) {
            streams.output(output)
                    .write(out ->
                            test.run(engine, new PrintWriter(out, true, UTF_8), streams.terminal() && output == null));
        }
        if (test.failures() > 0) {
            throw new CheckFailedException(test.failures() + " checks failed");
        }
    }
}
