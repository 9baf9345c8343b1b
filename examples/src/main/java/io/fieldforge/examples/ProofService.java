package io.fieldforge.examples;

import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Proves many inputs of one circom circuit. The arguments are its .wasm file, its .zkey file, and the JSON text of each input. */
public final class ProofService {
    private ProofService() {}

    public static void main(String[] arguments) throws IOException {
        List<String> inputs = List.of(arguments).subList(2, arguments.length);
        WitnessCalculator circuit = WitnessCalculator.load(Path.of(arguments[0]));
        try (Engine engine = Engine.open();
                ProvingKey key = ProvingKey.load(engine, Path.of(arguments[1]))) {
            List<Proof> proofs = key.fullProveAll(circuit, inputs);
            System.out.println(key.verifyingKey().verifyAll(proofs));
        }
    }
}
