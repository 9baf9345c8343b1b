package io.fieldforge.cli;

import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.format.CircuitText;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.formats.InputFile;
import java.io.BufferedReader;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "r1cs",
        description = "Show a circuit's constraints.",
        subcommands = {R1csCommand.Info.class, R1csCommand.Print.class, R1csCommand.Export.class})
final class R1csCommand extends SnarkjsOptions {
    abstract static class OnCircuit extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "R1CS",
                arity = "0..1",
                defaultValue = "circuit.r1cs",
                description = SnarkCommands.DEFAULT)
        private String circuitName;

        final InputFile circuitFile() {
            root().requireNamedDevice();
            return input(circuitName);
        }

        /** The given name, or else the circuit's with another extension. */
        final String beside(@Nullable String given, String extension) {
            return given != null ? given : circuitName.replaceFirst("(\\.[^./]*)?$", extension);
        }
    }

    @Command(name = "info", description = "Print its curve and its sizes.")
    static final class Info extends OnCircuit {
        @Mixin
        private Destination destination;

        @Override
        public void run() {
            destination.deliverText(circuitFile().mapped(bytes -> CircuitText.info(R1cs.of(bytes))));
        }
    }

    @Command(name = "print", description = "Print each constraint, with the names of its signals.")
    static final class Print extends OnCircuit {
        @Parameters(
                index = "1",
                paramLabel = "SYM",
                arity = "0..1",
                description = "By default the .sym file beside the circuit.")
        private @Nullable String symbolsName;

        @Override
        public void run() {
            InputFile file = circuitFile();
            InputFile symbols = input(beside(symbolsName, ".sym"));
            file.open(R1cs::of, circuit -> {
                Map<Integer, String> names = symbols.blaming(
                        () -> symbols.readText(text -> CircuitText.names(new BufferedReader(text).lines(), circuit)));
                root().streams()
                        .output(null)
                        .write(file.blamingWhileWriting(out -> CircuitText.print(circuit, names, out)));
            });
        }
    }

    @Command(name = "export", description = "Write it in another form.", subcommands = Json.class)
    static final class Export {}

    @Command(name = "json", description = "Write its header, constraints and labels as JSON.")
    static final class Json extends OnCircuit {
        @Parameters(
                index = "1",
                paramLabel = "JSON",
                arity = "0..1",
                description = "By default a .json file beside the circuit.")
        private @Nullable String outputName;

        @Override
        public void run() {
            InputFile file = circuitFile();
            OutputFile output = root().streams().output(beside(outputName, ".json"));
            file.open(
                    R1cs::of,
                    circuit -> output.write(file.blamingWhileWriting(out -> CircuitText.writeJson(circuit, out))));
        }
    }
}
