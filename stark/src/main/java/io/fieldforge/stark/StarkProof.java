package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import java.util.List;

/**
 * A proof that some trace satisfies an {@link Air}. It is not zero-knowledge: it shows some of the trace's extension.
 *
 * @param logRows log₂ of the trace's rows, which the prover chooses unless {@link Air#withRows} fixes them
 * @param traceCap the commitment to the trace
 * @param quotientCap the commitment to the chunks of the quotient
 * @param local each column's value at the verifier's point
 * @param next each column's value one row further on; it may be empty if no constraint reads the next row
 * @param quotientChunks for each chunk, the value of each of its coefficients at the point
 * @param opening the proof of those values
 */
public record StarkProof(
        int logRows,
        List<Digest> traceCap,
        List<Digest> quotientCap,
        List<FieldElement> local,
        List<FieldElement> next,
        List<List<FieldElement>> quotientChunks,
        FriProof opening) {
    /** Returns the JSON that Plonky3 writes and reads. {@link Stark#proofFromJson} reads it too. */
    public String toJson() {
        return ProofWriter.json(this).toString();
    }
}
