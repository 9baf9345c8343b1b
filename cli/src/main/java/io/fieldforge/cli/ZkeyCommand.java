package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.cli.files.GnarkFiles;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.OutputFile;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkVerifyingKey;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "zkey",
        description = "Work on a circuit's key.",
        subcommands = {ZkeyCommand.Contribute.class, ZkeyCommand.Export.class})
final class ZkeyCommand {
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
                names = {"-n", "--name"},
                paramLabel = "NAME",
                description = "The contributor's name, which the key records.")
        private String name = "";

        @Override
        public void run() {
            InputFile old = input(oldName);
            OutputFile key = root().streams().output(newName);
            StringBuilder hash = new StringBuilder();
            UnaryOperator<MemorySegment> checked = bytes -> {
                VerifyingKey.fromZkey(bytes);
                return bytes;
            };
            old.open(
                    checked,
                    bytes -> inScope(
                            Effort.ofBytes(bytes, SECONDS_PER_MEGABYTE),
                            scope -> key.write(out -> hash.append(HexFormat.of()
                                    .formatHex(Groth16Setup.contribute(
                                            scope.engine(), bytes, name, out, root()::showProgress))))));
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

        @Override
        public void run() {
            root().requireNamedDevice();
            InputFile key = input(keyName);
            OutputFile output = root().streams().output(outputName);
            String json = key.mapped(bytes -> Protocol.of(GnarkFiles.refuseProvingKey(bytes)) == Protocol.PLONK
                    ? PlonkVerifyingKey.fromZkey(bytes).toJson()
                    : VerifyingKey.fromZkey(bytes).toJson());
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
            destination.deliverText(
                    proofFile.blaming(() -> proof.path("protocol").asText().equals(SnarkJson.PLONK)
                                    ? PlonkProof.fromJson(pairing, json, inputs).toSolidityCallData()
                                    : Proof.fromJson(pairing, json, inputs).toSolidityCallData())
                            + "\n");
        }
    }
}
