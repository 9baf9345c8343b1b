package io.fieldforge.cli;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.groth16.Witness;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;

@Command(
        name = "groth16",
        description = "Groth16 with the files of circom and snarkjs.",
        subcommands = {
            Groth16Command.Setup.class,
            Groth16Command.Prove.class,
            Groth16Command.FullProve.class,
            Groth16Command.Verify.class
        })
final class Groth16Command {
    private static final SnarkCommands.Prover PROVER = new SnarkCommands.Prover() {
        @Override
        public String defaultKeyName() {
            return "circuit_final.zkey";
        }

        @Override
        public Function<Wtns, SnarkCommands.ProofTexts> load(Engine engine, MemorySegment zkey) {
            ProvingKey key = ProvingKey.streaming(engine, zkey);
            return witness -> {
                Proof proof = key.prove(Witness.of(witness.bytes()));
                return new SnarkCommands.ProofTexts(proof.toJson(), proof.publicInputsToJson());
            };
        }

        @Override
        public void checkUnread(Engine engine, MemorySegment zkey) {
            ProvingKey.loadWithoutSubgroupCheck(engine, zkey).close();
        }
    };

    @Command(
            name = "setup",
            description = "Make a circuit's key from a prepared ceremony. It needs a contribution before use.")
    static final class Setup extends SnarkCommands.Setup {
        @Override
        String defaultKeyName() {
            return "circuit_0000.zkey";
        }

        @Override
        void write(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out) throws IOException {
            Groth16Setup.firstKey(engine, circuit, ceremony, out, root()::showProgress);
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
            VerifyingKey key = read(keyFile, VerifyingKey::fromJson);
            List<FieldElement> inputs = read(publicFile, key::publicInputsFromJson);
            return key.verify(read(proofFile, json -> Proof.fromJson(key.pairing(), json, inputs)));
        }
    }
}
