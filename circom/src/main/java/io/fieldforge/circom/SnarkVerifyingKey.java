package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.ProverChecks;
import java.util.List;

/**
 * What checks the proofs of one circuit, on the host. Immutable.
 *
 * <p>Some keys show that everyone knows their secret: one from a ceremony with no contribution, or a Groth16 key with none of its own.
 * Anyone can forge their proofs, so they neither verify nor export until {@link #insecure} is called.
 */
public interface SnarkVerifyingKey<P extends SnarkProof> {
    /** Returns the curves. */
    Pairing pairing();

    /** Returns the number of public inputs, outputs included. */
    int publicInputCount();

    /**
     * Reads snarkjs's public.json.
     *
     * @throws InvalidInputException if it is malformed, has another number of values, or one past the modulus
     */
    default List<FieldElement> publicInputsFromJson(String json) {
        return ProverChecks.requirePublicInputs(
                this, SnarkJson.publicInputs(pairing().scalarField(), json));
    }

    /**
     * Returns whether a proof is valid.
     *
     * @throws InvalidInputException if the key's secret is known, or the proof has other curves or another number of public inputs
     */
    boolean verify(P proof);

    /**
     * Returns whether all proofs are valid. Their equations are combined with secret random weights, into one product of pairings.
     *
     * @throws InvalidInputException as {@link #verify} does
     */
    boolean verifyAll(List<P> proofs);

    /**
     * Returns the text of snarkjs's verification_key.json.
     *
     * @throws InvalidInputException if the key's secret is known
     */
    String toJson();

    /**
     * Returns a contract that verifies this key's proofs, with the name and the {@code verifyProof} of snarkjs's.
     *
     * @throws InvalidInputException if the key's secret is known, or it is not on BN254
     */
    String toSolidity();

    /** Returns this key for tests: it verifies and exports even if everyone knows its secret. */
    SnarkVerifyingKey<P> insecure();
}
