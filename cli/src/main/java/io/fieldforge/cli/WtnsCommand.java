package io.fieldforge.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.CircuitText;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.InputFile;
import io.fieldforge.witness.WitnessCalculator;
import java.io.PrintStream;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "wtns",
        description = "Compute and check circom's witnesses.",
        subcommands = {WtnsCommand.Calculate.class, WtnsCommand.Check.class, WtnsCommand.Export.class})
final class WtnsCommand extends SnarkjsOptions {
    private static final double SECONDS_PER_CONSTRAINT = 1e-6;

    /** The circuit's log statements go to the stream. */
    static Wtns calculate(InputFile wasm, InputFile inputs, PrintStream log) {

        WitnessCalculator circuit = wasm.blaming(() -> wasm.isRegular()
                ? wasm.read(_ -> WitnessCalculator.load(Path.of(wasm.toString())))
                : WitnessCalculator.of(wasm.bytes(WitnessCalculator.MAX_WASM_BYTES)));
        return inputs.blaming(() -> inputs.readText(circuit.withLog(log::println)::calculate));
    }

    @Command(name = "calculate", description = "Run a circuit on its inputs.")
    static final class Calculate extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "WASM",
                arity = "0..1",
                defaultValue = "circuit.wasm",
                description = SnarkCommands.DEFAULT)
        private String wasmName;

        @Parameters(
                index = "1",
                paramLabel = "INPUT",
                arity = "0..1",
                defaultValue = "input.json",
                description = SnarkCommands.DEFAULT)
        private String inputName;

        @Parameters(
                index = "2",
                paramLabel = "WTNS",
                arity = "0..1",
                defaultValue = "witness.wtns",
                description = SnarkCommands.DEFAULT)
        private String witnessName;

        @Override
        public void run() {
            root().requireNamedDevice();
            InputFile wasm = input(wasmName);
            InputFile inputs = input(inputName);
            OutputFile output = root().streams().output(witnessName).secret();
            Wtns witness = calculate(wasm, inputs, root().streams().err());
            output.write(out -> out.write(witness.bytes().toArray(JAVA_BYTE)));
        }
    }

    @Command(name = "check", description = "Name the first constraint that a witness fails, if there is one.")
    static final class Check extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "R1CS",
                arity = "0..1",
                defaultValue = "circuit.r1cs",
                description = SnarkCommands.DEFAULT)
        private String circuitName;

        @Parameters(
                index = "1",
                paramLabel = "WTNS",
                arity = "0..1",
                defaultValue = "witness.wtns",
                description = SnarkCommands.DEFAULT)
        private String witnessName;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            InputFile witnessFile = input(witnessName).secret();
            input(circuitName)
                    .open(
                            R1cs::of,
                            circuit -> inScope(
                                    Effort.ofSeconds(SECONDS_PER_CONSTRAINT * (double) circuit.constraints()),
                                    scope -> {
                                        witnessFile
                                                .mapped(bytes -> circuit.firstFailure(
                                                        Wtns.of(bytes).toVector(scope)))
                                                .ifPresent(constraint -> {
                                                    throw new CheckFailedException(witnessFile + ": constraint "
                                                            + constraint + " fails (counting from 0)");
                                                });
                                        destination.deliverText("OK\n");
                                    }));
        }
    }

    @Command(name = "export", description = "Write a witness in another form.", subcommands = Json.class)
    static final class Export {}

    @Command(name = "json", description = "Write the wires as an array of decimal strings.")
    static final class Json extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "WTNS",
                arity = "0..1",
                defaultValue = "witness.wtns",
                description = SnarkCommands.DEFAULT)
        private String witnessName;

        @Parameters(
                index = "1",
                paramLabel = "JSON",
                arity = "0..1",
                defaultValue = "witness.json",
                description = SnarkCommands.DEFAULT)
        private String outputName;

        @Override
        public void run() {
            InputFile witness = input(witnessName).secret();
            OutputFile output = root().streams().output(outputName).secret();
            inScope(Effort.ofSeconds(0), scope -> {
                FieldVector wires = witness.mapped(bytes -> Wtns.of(bytes).toVector(scope));
                output.write(out -> CircuitText.writeJson(wires, out));
            });
        }
    }
}
