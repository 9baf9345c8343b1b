package io.fieldforge.cli;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.Streams;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that compile generated source ahead of time, through nvcc. */
final class Fatbin {
    @Option(names = "--fatbin", paramLabel = "FILE", required = true, description = "Compile with nvcc into this file.")
    private String file;

    @Option(
            names = "--arch",
            paramLabel = "sm_NN",
            split = ",",
            required = true,
            description = "The GPUs to compile for.")
    private List<String> architectures;

    @Option(names = "--nvcc-option", paramLabel = "OPTION", description = "One more option for nvcc; it may repeat.")
    private List<String> options = new ArrayList<>();

    void compile(String source, Streams streams, List<String> otherFiles) {
        OutputFile target = streams.output(file);
        otherFiles.forEach(other -> target.requireApart(Path.of(other), other));
        try {
            Path folder = Files.createTempDirectory("fieldforge");
            Path input = Files.writeString(folder.resolve("generated.cu"), source);
            Path output = folder.resolve("generated.fatbin");
            try {
                runNvcc(input, output, streams.err());
                target.write(out -> Files.copy(output, out));
            } finally {
                for (Path temporary : List.of(input, output, folder)) {
                    Files.deleteIfExists(temporary);
                }
            }
        } catch (IOException e) {
            throw new DeviceException("--fatbin needs nvcc on the PATH, and a temporary folder: " + e.getMessage(), e);
        }
    }

    private void runNvcc(Path input, Path output, PrintStream log) throws IOException {
        List<String> command =
                new ArrayList<>(List.of("nvcc", "--fatbin", "-w", "-o", output.toString(), input.toString()));
        for (String architecture : architectures) {
            if (!architecture.matches("sm_\\d{2,3}[a-z]?")) {
                throw new InvalidInputException("--arch takes names such as sm_90, not '" + architecture + "'");
            }
            command.add("--generate-code=arch=" + architecture.replace("sm_", "compute_") + ",code=" + architecture);
        }
        command.addAll(options);
        Process nvcc = new ProcessBuilder(command).redirectErrorStream(true).start();
        nvcc.getInputStream().transferTo(log);
        if (nvcc.onExit().join().exitValue() != 0) {
            throw new InvalidInputException("nvcc refused the source or its options; its log is above");
        }
    }
}
