package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.cli.files.GnarkFiles;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.OutputFile;
import io.fieldforge.compute.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments and the steps that Groth16 and PLONK share. A file that is left out has snarkjs's default name. */
final class SnarkCommands {
    private static final double PROOF_SECONDS_PER_MEGABYTE = 0.06;

    private static final double SETUP_SECONDS_PER_CONSTRAINT = 1e-4;

    static final String DEFAULT = "By default ${DEFAULT-VALUE}.";

    private SnarkCommands() {}

    /** The text of proof.json and of public.json. */
    record ProofTexts(String proof, String publicInputs) {}

    /** One proof system's prover. Loading is apart from proving, so that a refusal names the key's file or the witness's. */
    interface Prover {
        String defaultKeyName();

        Function<Wtns, ProofTexts> load(Engine engine, MemorySegment zkey);

        /** Checks what loading leaves for the proof to read. It is called only once a proof has been refused. */
        default void checkUnread(Engine engine, MemorySegment zkey) {}
    }

    abstract static class Setup extends Subcommand {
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

        abstract String defaultKeyName();

        abstract void write(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out) throws IOException;

        @Override
        public final void run() {
            InputFile circuitFile = input(circuitName);
            InputFile ceremonyFile = input(ceremonyName);
            OutputFile key = root().streams().output(Objects.requireNonNullElse(keyName, defaultKeyName()));
            circuitFile.open(
                    R1cs::of,
                    circuit -> ceremonyFile.open(
                            Ptau::of,
                            ceremony -> inScope(
                                    Effort.ofSeconds(SETUP_SECONDS_PER_CONSTRAINT * (double) circuit.constraints()),
                                    scope -> key.write(out -> write(scope.engine(), circuit, ceremony, out)))));
        }
    }

    /** What follows once there is a witness. */
    abstract static class Proving extends Subcommand {
        abstract Prover prover();

        final void prove(InputFile keyFile, InputFile blamed, Wtns witness, List<OutputFile> outputs) {
            inScope(
                    Effort.reading(keyFile, PROOF_SECONDS_PER_MEGABYTE),
                    scope -> keyFile.open(GnarkFiles::refuseProvingKey, zkey -> {
                        ProofTexts texts = prove(scope.engine(), keyFile, zkey, blamed, witness);
                        outputs.getFirst().writeWith(texts.proof, outputs.getLast(), texts.publicInputs);
                    }));
        }

        /** A refusal during the proof names the key's file if that is damaged, and else the witness's. */
        private ProofTexts prove(Engine engine, InputFile keyFile, MemorySegment zkey, InputFile blamed, Wtns witness) {
            Function<Wtns, ProofTexts> key = keyFile.blaming(() -> prover().load(engine, zkey));
            try {
                return blamed.blaming(() -> key.apply(witness));
            } catch (InvalidInputException refusal) {
                throw keyFile.blaming(() -> {
                    prover().checkUnread(engine, zkey);
                    return refusal;
                });
            }
        }

        final List<OutputFile> outputs(String proofName, String publicName) {
            return Stream.of(proofName, publicName)
                    .map(root().streams()::output)
                    .toList();
        }
    }

    abstract static class Prove extends Proving {
        @Parameters(
                index = "0",
                paramLabel = "ZKEY",
                arity = "0..1",
                description = "By default circuit_final.zkey for Groth16, and circuit.zkey for PLONK.")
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
        public final void run() {
            InputFile keyFile = input(Objects.requireNonNullElse(keyName, prover().defaultKeyName()));
            InputFile witnessFile = input(witnessName);
            List<OutputFile> outputs = outputs(proofName, publicName);
            witnessFile.open(Wtns::of, witness -> prove(keyFile, witnessFile, witness, outputs));
        }
    }

    abstract static class FullProve extends Proving {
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

        @Parameters(
                index = "2",
                paramLabel = "ZKEY",
                arity = "0..1",
                description = "By default circuit_final.zkey for Groth16, and circuit.zkey for PLONK.")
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
        public final void run() {
            InputFile inputs = input(inputName);
            InputFile wasm = input(wasmName);
            InputFile keyFile = input(Objects.requireNonNullElse(keyName, prover().defaultKeyName()));
            List<OutputFile> outputs = outputs(proofName, publicName);
            prove(
                    keyFile,
                    wasm,
                    WtnsCommand.calculate(wasm, inputs, root().streams().err()),
                    outputs);
        }
    }

    abstract static class Verify extends Subcommand {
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

        abstract boolean isValid(String keyFile, String publicFile, String proofFile);

        @Override
        public final void run() {
            root().requireNamedDevice();
            if (!isValid(keyName, publicName, proofName)) {
                throw new CheckFailedException(proofName + ": the proof is not valid");
            }
            destination.deliverText("OK\n");
        }

        final <T> T read(String name, Function<String, T> parse) {
            InputFile file = input(name);
            return file.blaming(() -> parse.apply(file.text(GnarkFiles.refuseKeyOrProof(file.bytes()))));
        }
    }
}
