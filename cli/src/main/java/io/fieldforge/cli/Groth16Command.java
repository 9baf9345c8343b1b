package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.groth16.Witness;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "groth16",
        description = "Prove and verify with the files of circom and snarkjs.",
        subcommands = {Groth16Command.Prove.class, Groth16Command.Verify.class})
final class Groth16Command {
    @Command(name = "prove", description = "Prove that a witness satisfies a key's circuit, and verify the proof.")
    static final class Prove extends Subcommand {
        @Parameters(index = "0", paramLabel = "ZKEY")
        private String keyName;

        @Parameters(index = "1", paramLabel = "WTNS")
        private String witnessName;

        @Parameters(index = "2", paramLabel = "PROOF")
        private String proofName;

        @Parameters(index = "3", paramLabel = "PUBLIC")
        private String publicName;

        @Override
        public void run() {
            InputFile keyFile = input(keyName);
            inScope(scope -> {
                InputFile witnessFile = input(witnessName);
                FieldVector wires =
                        witnessFile.mapped(bytes -> Witness.of(bytes).toVector(scope));
                ProvingKey key = keyFile.mapped(bytes -> ProvingKey.loadWithoutSubgroupCheck(scope.engine(), bytes));
                Proof proof = witnessFile.blaming(() -> key.prove(wires));
                // Nested, so that a failure to write either leaves both as they were.
                root().streams().output(proofName).write(out -> {
                    out.write(proof.toJson().getBytes(UTF_8));
                    out.flush();
                    root().streams()
                            .output(publicName)
                            .write(inputs ->
                                    inputs.write(proof.publicInputsToJson().getBytes(UTF_8)));
                });
            });
        }
    }

    @Command(name = "verify", description = "Check a proof against a verification key and public inputs.")
    static final class Verify extends Subcommand {
        @Parameters(index = "0", paramLabel = "VK")
        private String keyName;

        @Parameters(index = "1", paramLabel = "PUBLIC")
        private String publicName;

        @Parameters(index = "2", paramLabel = "PROOF")
        private String proofName;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            root().requireNamedDevice();
            VerifyingKey key = read(keyName, VerifyingKey::fromJson);
            List<FieldElement> inputs = read(publicName, key::publicInputsFromJson);
            if (!key.verify(read(proofName, json -> Proof.fromJson(key.pairing(), json, inputs)))) {
                throw new CheckFailedException(proofName + ": the proof is not valid");
            }
            destination.deliverText("OK\n");
        }

        private <T> T read(String name, Function<String, T> parse) {
            InputFile file = input(name);
            return file.blaming(() -> parse.apply(file.text()));
        }
    }
}
