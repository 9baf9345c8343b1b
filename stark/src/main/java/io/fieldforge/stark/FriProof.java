package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Merkle;
import java.util.List;

/**
 * The proof that committed polynomials have some values.
 *
 * @param foldings a commitment, a proof of work and the answers to the queries, for each folding
 * @param inputOpenings the queried rows of each commitment that was opened
 * @param finalPolynomial the coefficients that folding ends with, lowest first
 * @param queryWitness the proof of work before the queries
 */
public record FriProof(
        List<Folding> foldings,
        List<Merkle.Opening> inputOpenings,
        List<FieldElement> finalPolynomial,
        FieldElement queryWitness) {
    /**
     * One folding.
     *
     * @param cap the commitment to the values before it
     * @param witness its proof of work
     * @param logArity log₂ of the values that it takes to one
     * @param neighbours for each query, the values that are folded with the one that the verifier knows
     * @param siblings the digests that prove those
     */
    public record Folding(
            List<Digest> cap,
            FieldElement witness,
            int logArity,
            List<List<FieldElement>> neighbours,
            List<Digest> siblings) {}

    /** Returns Plonky3's postcard form, for BabyBear and KoalaBear. {@link Fri#proofFromPostcard} reads it. */
    public byte[] toPostcard() {
        return ProofLayouts.fri(queryWitness.field(), finalPolynomial.getFirst().field())
                .toBytes(ProofWriter.tree(this));
    }
}
