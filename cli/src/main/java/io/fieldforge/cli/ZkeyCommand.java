package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Contribution;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.command.Trust;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.GnarkFiles;
import io.fieldforge.formats.InputFile;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.plonk.Plonk;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "zkey",
        description = "Work on a circuit's key.",
        subcommands = {
            ZkeyCommand.Contribute.class,
            ZkeyCommand.AddBeacon.class,
            ZkeyCommand.Verify.class,
            ZkeyCommand.Export.class
        })
final class ZkeyCommand extends SnarkjsOptions {
    private static final double SECONDS_PER_MEGABYTE = 0.3;

    @Command(
            name = "contribute",
            description = "Add a secret from SecureRandom to a Groth16 key, and print the contribution's hash.")
    static final class Contribute extends Contributing.Secret {
        @Override
        public void run() {
            contribute(
                    SECONDS_PER_MEGABYTE,
                    (engine, old, out, _) ->
                            Groth16Setup.contribute(engine, old, name, entropy, out, root()::showProgress));
        }
    }

    @Command(name = "beacon", description = "Add a public random value to a Groth16 key, as its last contribution.")
    static final class AddBeacon extends Contributing.Public {
        @Override
        public void run() {
            Beacon beacon = beacon();
            contribute(
                    SECONDS_PER_MEGABYTE,
                    (engine, old, out, _) -> Groth16Setup.beacon(engine, old, name, beacon, out, root()::showProgress));
        }
    }

    @Command(
            name = "verify",
            description = "Check a Groth16 key, and list its contributions.",
            subcommands = {FromCircuit.class, FromFirstKey.class})
    static final class Verify {}

    /** The arguments that follow the circuit's, in both kinds of verification. */
    abstract static class Verifying extends Subcommand {
        @Parameters(
                index = "1",
                paramLabel = "PTAU",
                arity = "0..1",
                defaultValue = "powersoftau.ptau",
                description = SnarkCommands.DEFAULT)
        private String ceremonyName;

        @Parameters(
                index = "2",
                paramLabel = "ZKEY",
                arity = "0..1",
                defaultValue = "circuit_final.zkey",
                description = SnarkCommands.DEFAULT)
        private String keyName;

        @Mixin
        private Destination destination;

        interface Check {
            List<Contribution> run(Engine engine, Ptau ceremony, MemorySegment key) throws IOException;
        }

        final void verify(Check check) {
            InputFile keyFile = input(keyName);
            input(ceremonyName)
                    .open(
                            Ptau::of,
                            ceremony -> keyFile.open(
                                    Verifying::readable,
                                    key -> inScope(Effort.ofBytes(key, SECONDS_PER_MEGABYTE), scope -> {
                                        try {
                                            destination.deliverText(
                                                    Contributing.report(check.run(scope.engine(), ceremony, key)));
                                        } catch (IOException e) {
                                            throw new InvalidInputException(
                                                    "cannot write the first key to the temporary folder: "
                                                            + InputFile.describe(e));
                                        }
                                    })));
        }

        /** So that a damaged key is refused by its file's name. */
        static MemorySegment readable(MemorySegment key) {
            Groth16.SYSTEM.verifyingKeyFromZkey(GnarkFiles.refuseProvingKey(key));
            return key;
        }
    }

    @Command(name = "r1cs", description = "Against its circuit and ceremony. This word may be left out.")
    static final class FromCircuit extends Verifying {
        @Parameters(
                index = "0",
                paramLabel = "R1CS",
                arity = "0..1",
                defaultValue = "circuit.r1cs",
                description = SnarkCommands.DEFAULT)
        private String circuitName;

        @Override
        public void run() {
            Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
            input(circuitName)
                    .open(
                            R1cs::of,
                            circuit -> verify((engine, ceremony, key) -> Groth16Setup.verify(
                                    engine, circuit, ceremony, key, scratch, root()::showProgress)));
        }
    }

    @Command(name = "init", description = "Against its first key and ceremony.")
    static final class FromFirstKey extends Verifying {
        @Parameters(
                index = "0",
                paramLabel = "FIRST",
                arity = "0..1",
                defaultValue = "circuit_0000.zkey",
                description = SnarkCommands.DEFAULT)
        private String firstName;

        @Override
        public void run() {
            input(firstName)
                    .open(
                            Verifying::readable,
                            first -> verify((engine, ceremony, key) ->
                                    Groth16Setup.verify(engine, first, ceremony, key, root()::showProgress)));
        }
    }

    @Command(
            name = "export",
            description = "Write what a verifier needs.",
            subcommands = {VerificationKey.class, SolidityVerifier.class, SolidityCallData.class})
    static final class Export {}

    /** Writes a Groth16 or PLONK key's verifying part in some form. */
    abstract static class Exporting extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "ZKEY",
                arity = "0..1",
                defaultValue = "circuit_final.zkey",
                description = SnarkCommands.DEFAULT)
        private String keyName;

        @Mixin
        private Trust trust;

        final void export(String outputName, Function<SnarkVerifyingKey<?>, String> form) {
            root().requireNamedDevice();
            InputFile key = input(keyName);
            OutputFile output = root().streams().output(outputName);
            String text = key.mapped(bytes -> {
                ProofSystem<?> system = Protocol.of(GnarkFiles.refuseProvingKey(bytes)) == Protocol.PLONK
                        ? Plonk.SYSTEM
                        : Groth16.SYSTEM;
                return form.apply(trust.of(system.verifyingKeyFromZkey(bytes)));
            });
            output.write(out -> out.write(text.getBytes(UTF_8)));
        }
    }

    @Command(name = "verificationkey", description = "Write the verification key of a Groth16 or PLONK key.")
    static final class VerificationKey extends Exporting {
        @Parameters(
                index = "1",
                paramLabel = "VK",
                arity = "0..1",
                defaultValue = "circuit_vk.json",
                description = SnarkCommands.DEFAULT)
        private String outputName;

        @Override
        public void run() {
            export(outputName, SnarkVerifyingKey::toJson);
        }
    }

    @Command(
            name = "solidityverifier",
            description = "Write a contract that verifies the proofs of a Groth16 or PLONK key on BN254.")
    static final class SolidityVerifier extends Exporting {
        @Parameters(
                index = "1",
                paramLabel = "SOL",
                arity = "0..1",
                defaultValue = "verifier.sol",
                description = SnarkCommands.DEFAULT)
        private String outputName;

        @Override
        public void run() {
            export(outputName, SnarkVerifyingKey::toSolidity);
        }
    }

    @Command(name = "soliditycalldata", description = "Print a proof as the arguments of its verifier contract.")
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
