package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.proving.ProofPipeline;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;

/** A circuit's key on one engine's device. It serves any number of proofs, from any number of threads. */
public interface SnarkProvingKey<P extends SnarkProof> extends AutoCloseable {
    /** Returns the engine that holds the key. */
    Engine engine();

    /** Returns the key that verifies this one's proofs. */
    SnarkVerifyingKey<P> verifyingKey();

    /**
     * Proves, with fresh blinding, and verifies the proof.
     *
     * @param wires the value of every wire: 1, then the public ones, and then the rest
     * @throws InvalidInputException if the wires are of another number or field, or do not satisfy the circuit
     */
    P prove(FieldVector wires);

    /**
     * Proves as {@link #prove(FieldVector)} does, from a witness file.
     *
     * @throws InvalidInputException if the witness is not one of this circuit
     */
    default P prove(Wtns witness) {
        try (Scope scope = engine().scope()) {
            return prove(witness.toVector(scope));
        }
    }

    /**
     * Computes the witness of some inputs, and proves it.
     *
     * @param inputs the text of an input.json
     * @throws InvalidInputException if the inputs do not fit the circuit, or the circuit is not this key's
     */
    default P fullProve(WitnessSource circuit, String inputs) {
        return prove(circuit.calculate(inputs));
    }

    /**
     * Returns a proof for each of many inputs. The host's cores compute witnesses while the device proves.
     *
     * @param inputs the text of each input.json
     * @throws InvalidInputException with the index of the first inputs that fail
     */
    default List<P> fullProveAll(WitnessSource circuit, List<String> inputs) {
        return ProofPipeline.run(inputs, circuit::calculate, this::prove);
    }

    /** Frees the device memory. The engine stays open. */
    @Override
    void close();
}
