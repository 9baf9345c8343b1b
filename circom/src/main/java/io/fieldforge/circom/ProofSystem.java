package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.compute.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Groth16 or PLONK, for code that serves both. Each method refuses a damaged file, or one of the other system, with
 * {@link InvalidInputException}.
 */
public interface ProofSystem<P extends SnarkProof> extends Serializable {
    /**
     * Writes a circuit's key, byte for byte as snarkjs's {@code setup} would.
     *
     * @param ceremony the powers of tau, prepared for phase 2
     * @param out where the .zkey file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws IOException if the stream fails
     */
    void setUp(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out, DoubleConsumer progress)
            throws IOException;

    /** Uploads a key for many proofs, and checks that each of its points is in its subgroup. The bytes are not kept. */
    SnarkProvingKey<P> load(Engine engine, MemorySegment zkey);

    /** Loads a key for many proofs, and checks only that its points are on their curves. Those of each proof are checked in full. */
    SnarkProvingKey<P> loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey);

    /**
     * Opens a key for one proof, with the least time and memory, and with the checks of {@link #loadWithoutSubgroupCheck}. The bytes must
     * outlast the key, and it may be the proof that refuses a damaged point.
     */
    SnarkProvingKey<P> openWithoutSubgroupCheck(Engine engine, MemorySegment zkey);

    /** Reads snarkjs's verification_key.json. */
    SnarkVerifyingKey<P> verifyingKeyFromJson(String json);

    /** Reads the verifying key out of a .zkey file. */
    SnarkVerifyingKey<P> verifyingKeyFromZkey(MemorySegment zkey);

    /** Reads snarkjs's proof.json, with inputs such as {@link SnarkVerifyingKey#publicInputsFromJson} reads. */
    P proofFromJson(Pairing pairing, String json, List<FieldElement> publicInputs);
}
