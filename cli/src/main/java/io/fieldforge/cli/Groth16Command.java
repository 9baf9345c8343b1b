package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.cli.files.GnarkFiles;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.OutputFile;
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
    private static final String DEFAULT = "By default ${DEFAULT-VALUE}.";

    @Command(name = "prove", description = "Prove that a witness satisfies a key's circuit, and verify the proof.")
    static final class Prove extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "ZKEY",
                arity = "0..1",
                defaultValue = "circuit_final.zkey",
                description = DEFAULT)
        private String keyName;

        @Parameters(
                index = "1",
                paramLabel = "WTNS",
                arity = "0..1",
                defaultValue = "witness.wtns",
                description = DEFAULT)
        private String witnessName;

        @Parameters(
                index = "2",
                paramLabel = "PROOF",
                arity = "0..1",
                defaultValue = "proof.json",
                description = DEFAULT)
        private String proofName;

        @Parameters(
                index = "3",
                paramLabel = "PUBLIC",
                arity = "0..1",
                defaultValue = "public.json",
                description = DEFAULT)
        private String publicName;

        @Override
        public void run() {
            InputFile keyFile = input(keyName);
            InputFile witnessFile = input(witnessName);
            OutputFile proofFile = root().streams().output(proofName);
            OutputFile publicFile = root().streams().output(publicName);
            inScope(scope -> {
                FieldVector wires =
                        witnessFile.mapped(bytes -> Witness.of(bytes).toVector(scope));
                ProvingKey key = keyFile.mapped(bytes ->
                        ProvingKey.loadWithoutSubgroupCheck(scope.engine(), GnarkFiles.refuseProvingKey(bytes)));
                Proof proof = witnessFile.blaming(() -> key.prove(wires));
                // Nested, so that a failure to write either leaves both as they were.
                proofFile.write(out -> {
                    out.write(proof.toJson().getBytes(UTF_8));
                    out.flush();
                    publicFile.write(
                            inputs -> inputs.write(proof.publicInputsToJson().getBytes(UTF_8)));
                });
            });
        }
    }

    @Command(name = "verify", description = "Check a proof against a verification key and public inputs.")
    static final class Verify extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "VK",
                arity = "0..1",
                defaultValue = "verification_key.json",
                description = DEFAULT)
        private String keyName;

        @Parameters(
                index = "1",
                paramLabel = "PUBLIC",
                arity = "0..1",
                defaultValue = "public.json",
                description = DEFAULT)
        private String publicName;

        @Parameters(
                index = "2",
                paramLabel = "PROOF",
                arity = "0..1",
                defaultValue = "proof.json",
                description = DEFAULT)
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
            return file.blaming(() -> parse.apply(file.text(GnarkFiles.refuseKeyOrProof(file.bytes()))));
        }
    }
}
