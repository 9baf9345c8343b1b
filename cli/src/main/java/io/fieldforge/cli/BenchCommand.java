package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.checks.bench.BenchmarkName;
import io.fieldforge.checks.bench.Benchmarks;
import io.fieldforge.checks.bench.Measurement;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Streams;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.JsonFiles;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Time operations on the device, and verify their results.")
final class BenchCommand extends Subcommand {
    @Parameters(
            paramLabel = "NAME",
            description =
                    "A benchmark of any size, such as ntt/bls12-381/2^20, or the start of standard ones, such as msm.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--json", description = "Print one JSON document, with each kernel's time.")
    private boolean json;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the results here.")
    private @Nullable String output;

    @Override
    public void run() {
        List<Measurement> results = new ArrayList<>();
        Streams streams = root().streams();
        try (Engine engine = root().openEngine()) {
            List<BenchmarkName> chosen = Benchmarks.select(names, engine.device());
            streams.output(output).write(out -> {
                PrintWriter lines = new PrintWriter(json ? streams.err() : out, true, UTF_8);
                lines.println(engine.device());
                for (BenchmarkName name : chosen) {
                    try (Engine own = root().openEngine(engine.device())) {
                        results.add(Measurement.take(own, name));
                    }
                    lines.println(results.getLast().summary());
                }
                if (json) {
                    JsonFiles.writePretty(Measurement.json(engine.device(), results), out);
                }
            });
        }
        List<String> wrong = results.stream()
                .filter(result -> !result.verified())
                .map(Measurement::name)
                .toList();
        if (!wrong.isEmpty()) {
            throw new CheckFailedException("wrong results in " + String.join(", ", wrong));
        }
    }
}
