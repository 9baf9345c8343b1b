package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.SnarkProvingKey;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.command.Trust;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.GnarkFiles;
import io.fieldforge.formats.InputFile;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.plonk.Plonk;
import io.fieldforge.spi.Task;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands of Groth16 and PLONK. A file that is left out has snarkjs's default name. */
final class SnarkCommands {
    private static final double PROOF_SECONDS_PER_MEGABYTE = 0.06;
    private static final double SETUP_SECONDS_PER_CONSTRAINT = 1e-4;
    static final String DEFAULT = "By default ${DEFAULT-VALUE}.";
    private static final String FINAL_KEY = "By default circuit_final.zkey for Groth16, and circuit.zkey for PLONK.";

    private SnarkCommands() {}

    /** What tells the two systems' commands apart. */
    abstract static class Parent extends SnarkjsOptions {
        final ProofSystem<?> system;
        final String firstKeyName;
        final String finalKeyName;

        Parent(ProofSystem<?> system, String firstKeyName, String finalKeyName) {
            this.system = system;
            this.firstKeyName = firstKeyName;
            this.finalKeyName = finalKeyName;
        }
    }

    @Command(
            name = "groth16",
            description = "Groth16 with the files of circom and snarkjs.",
            subcommands = {Setup.class, Prove.class, FullProve.class, Verify.class})
    static final class Groth16Command extends Parent {
        Groth16Command() {
            super(Groth16.SYSTEM, "circuit_0000.zkey", "circuit_final.zkey");
        }
    }

    @Command(
            name = "plonk",
            description = "PLONK with the files of circom and snarkjs.",
            subcommands = {Setup.class, Prove.class, FullProve.class, Verify.class})
    static final class PlonkCommand extends Parent {
        PlonkCommand() {
            super(Plonk.SYSTEM, "circuit.zkey", "circuit.zkey");
        }
    }

    abstract static class Step extends Subcommand {
        final Parent parent() {
            return (Parent) parentCommand();
        }
    }

    @Command(
            name = "setup",
            description =
                    "Make a circuit's key from a prepared ceremony. A Groth16 key needs a contribution before use.")
    static final class Setup extends Step {
        @Parameters(
                index = "0",
                paramLabel = "R1CS",
                arity = "0..1",
                defaultValue = "circuit.r1cs",
                description = DEFAULT)
        private String circuitName;

        @Parameters(
                index = "1",
                paramLabel = "PTAU",
                arity = "0..1",
                defaultValue = "powersoftau.ptau",
                description = DEFAULT)
        private String ceremonyName;

        @Parameters(
                index = "2",
                paramLabel = "ZKEY",
                arity = "0..1",
                description = "By default circuit_0000.zkey for Groth16, and circuit.zkey for PLONK.")
        private @Nullable String keyName;

        @Mixin
        private Trust trust;

        @Override
        public void run() {
            InputFile circuitFile = input(circuitName);
            InputFile ceremonyFile = input(ceremonyName);
            OutputFile key = root().streams().output(Objects.requireNonNullElse(keyName, parent().firstKeyName));
            circuitFile.open(
                    R1cs::of, circuit -> ceremonyFile.open(this::trusted, ceremony -> write(circuit, ceremony, key)));
        }

        private Ptau trusted(MemorySegment bytes) {
            Ptau ceremony = trust.of(Ptau.of(bytes));
            Ceremony.trusted(ceremony);
            return ceremony;
        }

        private void write(R1cs circuit, Ptau ceremony, OutputFile key) {
            inScope(
                    Effort.ofSeconds(SETUP_SECONDS_PER_CONSTRAINT * (double) circuit.constraints()),
                    scope -> key.write(out ->
                            parent().system.setUp(scope.engine(), circuit, ceremony, out, root()::showProgress)));
        }
    }

    /** What follows once there is a witness. */
    abstract static class Proving extends Step {
        final InputFile keyFile(@Nullable String name) {
            return input(Objects.requireNonNullElse(name, parent().finalKeyName));
        }

        final void prove(
                InputFile keyFile,
                InputFile blamed,
                Supplier<Wtns> witness,
                OutputFile proofFile,
                OutputFile publicFile) {
            inScope(
                    Effort.reading(keyFile, PROOF_SECONDS_PER_MEGABYTE),
                    scope -> keyFile.open(GnarkFiles::refuseProvingKey, zkey -> {
                        SnarkProof proof = prove(scope.engine(), keyFile, zkey, blamed, witness);
                        proofFile.writeWith(proof.toJson(), publicFile, proof.publicInputsToJson());
                    }));
        }

        /** The key may be read only as the proof needs it. So after a refusal all of it is checked, to learn which file to name. */
        private SnarkProof prove(
                Engine engine, InputFile keyFile, MemorySegment zkey, InputFile blamed, Supplier<Wtns> pending) {
            ProofSystem<?> system = parent().system;
            SnarkProvingKey<?> opened = keyFile.blaming(() -> system.openWithoutSubgroupCheck(engine, zkey));
            Wtns witness;
            try {
                witness = pending.get();
            } catch (RuntimeException e) {
                opened.close();
                throw e;
            }
            try (opened) {
                return blamed.blaming(() -> opened.prove(witness));
            } catch (InvalidInputException refusal) {
                keyFile.blaming(() -> system.loadWithoutSubgroupCheck(engine, zkey))
                        .close();
                throw refusal;
            }
        }
    }

    @Command(name = "prove", description = "Prove that a witness satisfies a key's circuit, and verify the proof.")
    static final class Prove extends Proving {
        @Parameters(index = "0", paramLabel = "ZKEY", arity = "0..1", description = FINAL_KEY)
        private @Nullable String keyName;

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
            InputFile keyFile = keyFile(keyName);
            InputFile witnessFile = input(witnessName).secret();
            OutputFile proofFile = root().streams().output(proofName);
            OutputFile publicFile = root().streams().output(publicName);
            witnessFile.open(Wtns::of, witness -> prove(keyFile, witnessFile, () -> witness, proofFile, publicFile));
        }
    }

    @Command(name = "fullprove", description = "Compute the witness of some inputs, and prove it.")
    static final class FullProve extends Proving {
        @Parameters(
                index = "0",
                paramLabel = "INPUT",
                arity = "0..1",
                defaultValue = "input.json",
                description = DEFAULT)
        private String inputName;

        @Parameters(
                index = "1",
                paramLabel = "WASM",
                arity = "0..1",
                defaultValue = "circuit.wasm",
                description = DEFAULT)
        private String wasmName;

        @Parameters(index = "2", paramLabel = "ZKEY", arity = "0..1", description = FINAL_KEY)
        private @Nullable String keyName;

        @Parameters(
                index = "3",
                paramLabel = "PROOF",
                arity = "0..1",
                defaultValue = "proof.json",
                description = DEFAULT)
        private String proofName;

        @Parameters(
                index = "4",
                paramLabel = "PUBLIC",
                arity = "0..1",
                defaultValue = "public.json",
                description = DEFAULT)
        private String publicName;

        @Override
        public void run() {
            InputFile inputs = input(inputName);
            InputFile wasm = input(wasmName);
            InputFile keyFile = keyFile(keyName);
            OutputFile proofFile = root().streams().output(proofName);
            OutputFile publicFile = root().streams().output(publicName);
            // The device starts and the key is opened meanwhile.
            PrintStream log = root().streams().err();
            Task<Wtns> witness = Task.startLong(() -> WtnsCommand.calculate(wasm, inputs, log));
            try {
                prove(keyFile, wasm, witness::get, proofFile, publicFile);
            } catch (RuntimeException e) {
                // Of two bad files, the first argument is named, whichever failed sooner.
                witness.get();
                throw e;
            }
        }
    }

    @Command(name = "verify", description = "Check a proof against a verification key and public inputs.")
    static final class Verify extends Step {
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
        private Trust trust;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            root().requireNamedDevice();
            if (!isValid(parent().system)) {
                throw new CheckFailedException(proofName + ": the proof is not valid");
            }
            destination.deliverText("OK\n");
        }

        private <P extends SnarkProof> boolean isValid(ProofSystem<P> system) {
            InputFile keyFile = input(keyName);
            SnarkVerifyingKey<P> key = trust.of(read(keyFile, system::verifyingKeyFromJson));
            List<FieldElement> inputs = read(input(publicName), key::publicInputsFromJson);
            P proof = read(input(proofName), json -> system.proofFromJson(key.pairing(), json, inputs));
            return keyFile.blaming(() -> key.verify(proof));
        }

        private static <T> T read(InputFile file, Function<String, T> parse) {
            return file.blaming(() -> parse.apply(file.text(GnarkFiles.refuseKeyOrProof(file.bytes()))));
        }
    }
}
