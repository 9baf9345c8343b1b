package io.fieldforge.cli;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Engine;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.plonk.PlonkSetup;
import io.fieldforge.plonk.PlonkVerifyingKey;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;

@Command(
        name = "plonk",
        description = "PLONK with the files of circom and snarkjs.",
        subcommands = {
            PlonkCommand.Setup.class,
            PlonkCommand.Prove.class,
            PlonkCommand.FullProve.class,
            PlonkCommand.Verify.class
        })
final class PlonkCommand {
    private static final SnarkCommands.Prover PROVER = new SnarkCommands.Prover() {
        @Override
        public String defaultKeyName() {
            return "circuit.zkey";
        }

        @Override
        public Function<Wtns, SnarkCommands.ProofTexts> load(Engine engine, MemorySegment zkey) {
            PlonkProvingKey key = PlonkProvingKey.loadCompact(engine, zkey);
            return witness -> {
                PlonkProof proof = key.prove(witness);
                return new SnarkCommands.ProofTexts(proof.toJson(), proof.publicInputsToJson());
            };
        }
    };

    @Command(name = "setup", description = "Make a circuit's key from a prepared ceremony.")
    static final class Setup extends SnarkCommands.Setup {
        @Override
        String defaultKeyName() {
            return "circuit.zkey";
        }

        @Override
        void write(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out) throws IOException {
            PlonkSetup.key(engine, circuit, ceremony, out, root()::showProgress);
        }
    }

    @Command(name = "prove", description = "Prove that a witness satisfies a key's circuit, and verify the proof.")
    static final class Prove extends SnarkCommands.Prove {
        @Override
        SnarkCommands.Prover prover() {
            return PROVER;
        }
    }

    @Command(name = "fullprove", description = "Compute the witness of some inputs, and prove it.")
    static final class FullProve extends SnarkCommands.FullProve {
        @Override
        SnarkCommands.Prover prover() {
            return PROVER;
        }
    }

    @Command(name = "verify", description = "Check a proof against a verification key and public inputs.")
    static final class Verify extends SnarkCommands.Verify {
        @Override
        boolean isValid(String keyFile, String publicFile, String proofFile) {
            PlonkVerifyingKey key = read(keyFile, PlonkVerifyingKey::fromJson);
            List<FieldElement> inputs = read(publicFile, key::publicInputsFromJson);
            return key.verify(read(proofFile, json -> PlonkProof.fromJson(key.pairing(), json, inputs)));
        }
    }
}
