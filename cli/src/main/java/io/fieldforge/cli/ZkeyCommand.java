package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.command.Trust;
import io.fieldforge.formats.GnarkFiles;
import io.fieldforge.formats.InputFile;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.plonk.Plonk;
import java.util.HexFormat;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "zkey",
        description = "Work on a circuit's key.",
        subcommands = {ZkeyCommand.Contribute.class, ZkeyCommand.Export.class})
final class ZkeyCommand extends SnarkjsOptions {
    private static final double SECONDS_PER_MEGABYTE = 0.3;

    @Command(
            name = "contribute",
            description = "Add a secret from SecureRandom to a Groth16 key, and print the contribution's hash.")
    static final class Contribute extends Subcommand {
        @Parameters(index = "0", paramLabel = "OLD", description = "The .zkey file.")
        private String oldName;

        @Parameters(index = "1", paramLabel = "NEW", description = "Where the new one goes.")
        private String newName;

        @Option(
                names = {"-n", "--name", "-name"},
                paramLabel = "NAME",
                description = "The contributor's name, which the key records.")
        private String name = "";

        @Option(
                names = {"-e", "--entropy", "-entropy"},
                paramLabel = "TEXT",
                description = "Text that is hashed into the secret, beside what SecureRandom gives.")
        private String entropy = "";

        @Override
        public void run() {
            InputFile old = input(oldName);
            OutputFile key = root().streams().output(newName);
            StringBuilder hash = new StringBuilder();
            old.open(
                    GnarkFiles::refuseProvingKey,
                    bytes -> inScope(
                            Effort.ofBytes(bytes, SECONDS_PER_MEGABYTE),
                            scope -> key.write(out -> {
                                try {
                                    HexFormat.of()
                                            .formatHex(
                                                    hash,
                                                    Groth16Setup.contribute(
                                                            scope.engine(),
                                                            bytes,
                                                            name,
                                                            entropy,
                                                            out,
                                                            root()::showProgress));
                                } catch (InvalidInputException e) {
                                    throw old.blamed(e);
                                }
                            })));
            root().streams().err().println("contribution hash: " + hash);
        }
    }

    @Command(
            name = "export",
            description = "Write what a verifier needs.",
            subcommands = {VerificationKey.class, SolidityCallData.class})
    static final class Export {}

    @Command(name = "verificationkey", description = "Write the verification key of a Groth16 or PLONK key.")
    static final class VerificationKey extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "ZKEY",
                arity = "0..1",
                defaultValue = "circuit_final.zkey",
                description = SnarkCommands.DEFAULT)
        private String keyName;

        @Parameters(
                index = "1",
                paramLabel = "VK",
                arity = "0..1",
                defaultValue = "circuit_vk.json",
                description = SnarkCommands.DEFAULT)
        private String outputName;

        @Mixin
        private Trust trust;

        @Override
        public void run() {
            root().requireNamedDevice();
            InputFile key = input(keyName);
            OutputFile output = root().streams().output(outputName);
            String json = key.mapped(bytes -> {
                ProofSystem<?> system = Protocol.of(GnarkFiles.refuseProvingKey(bytes)) == Protocol.PLONK
                        ? Plonk.SYSTEM
                        : Groth16.SYSTEM;
                return trust.of(system.verifyingKeyFromZkey(bytes)).toJson();
            });
            output.write(out -> out.write(json.getBytes(UTF_8)));
        }
    }

    @Command(name = "soliditycalldata", description = "Print a proof as the arguments of snarkjs's verifier contract.")
    static final class SolidityCallData extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "PUBLIC",
                arity = "0..1",
                defaultValue = "public.json",
                description = SnarkCommands.DEFAULT)
        private String publicName;

        @Parameters(
                index = "1",
                paramLabel = "PROOF",
                arity = "0..1",
                defaultValue = "proof.json",
                description = SnarkCommands.DEFAULT)
        private String proofName;

        @SuppressWarnings("UnusedVariable") // No key is read, but every export takes the option.
        @Mixin
        private Trust trust;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            root().requireNamedDevice();
            InputFile publicFile = input(publicName);
            InputFile proofFile = input(proofName);
            String json = proofFile.text();
            JsonNode proof = proofFile.blaming(() -> SnarkJson.parse(json));
            // rapidsnark names no curve, and knows only this one.
            Pairing pairing = proof.has("curve") ? proofFile.blaming(() -> SnarkJson.pairing(proof)) : Bn254.PAIRING;
            List<FieldElement> inputs =
                    publicFile.blaming(() -> SnarkJson.publicInputs(pairing.scalarField(), publicFile.text()));
            ProofSystem<?> system =
                    proof.path("protocol").asText().equals(SnarkJson.PLONK) ? Plonk.SYSTEM : Groth16.SYSTEM;
            destination.deliverText(
                    proofFile
                                    .blaming(() -> system.proofFromJson(pairing, json, inputs))
                                    .toSolidityCallData() + "\n");
        }
    }
}
