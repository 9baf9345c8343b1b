package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import java.util.List;
import java.util.Optional;

/**
 * A proof that some traces satisfy a {@link Machine}. It is not zero-knowledge: it shows some of their extension.
 *
 * @param traceCap the commitment to all traces
 * @param permutationCap the commitment to the lookups' columns; empty if there is no lookup
 * @param quotientCap the commitment to the chunks of all quotients
 * @param opening the proof of the tables' values
 */
public record MachineProof(
        List<Digest> traceCap,
        List<Digest> permutationCap,
        List<Digest> quotientCap,
        List<Table> tables,
        FriProof opening) {
    /**
     * What the proof says of one table.
     *
     * @param logRows log₂ of its rows
     * @param permutation the lookups' columns, with each coefficient of the extension as a column of its own
     * @param quotientChunks for each chunk, the value of each of its coefficients at the point
     * @param terminal the total of the lookups' fractions, if the table has any
     */
    public record Table(
            int logRows,
            Values trace,
            Values fixed,
            Values permutation,
            List<List<FieldElement>> quotientChunks,
            Optional<FieldElement> terminal) {
        Values of(Part part) {
            return switch (part) {
                case TRACE -> trace;
                case FIXED -> fixed;
                case PERMUTATION -> permutation;
            };
        }
    }

    /**
     * Some columns' values at the verifier's point.
     *
     * @param next their values one row further on; it may be empty if nothing reads the next row
     */
    public record Values(List<FieldElement> local, List<FieldElement> next) {
        static final Values NONE = new Values(List.of(), List.of());
    }

    /** Returns the JSON that Plonky3 writes and reads. {@link Machine#proofFromJson} reads it too. */
    public String toJson() {
        return ProofWriter.tree(this).toString();
    }

    /** Returns Plonky3's postcard form, which is a third as long. {@link Machine#proofFromPostcard} reads it. */
    public byte[] toPostcard() {
        return ProofLayouts.MACHINE.toBytes(ProofWriter.tree(this));
    }
}
