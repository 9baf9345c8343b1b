package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import java.util.List;
import java.util.Optional;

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
        return ProofWriter.tree(this).toString();
    }

    /** Returns Plonky3's postcard form, which is a third as long. {@link Stark#proofFromPostcard} reads it. */
    public byte[] toPostcard() {
        return ProofLayouts.SINGLE.toBytes(ProofWriter.tree(this));
    }

    /** The proof of a statement of one table, with no fixed column or lookup. */
    static StarkProof of(MachineProof proof) {
        MachineProof.Table table = proof.tables().getFirst();
        return new StarkProof(
                table.logRows(),
                proof.traceCap(),
                proof.quotientCap(),
                table.trace().local(),
                table.trace().next(),
                table.quotientChunks(),
                proof.opening());
    }

    MachineProof asMachineProof() {
        MachineProof.Table table = new MachineProof.Table(
                logRows,
                new MachineProof.Values(local, next),
                MachineProof.Values.NONE,
                MachineProof.Values.NONE,
                quotientChunks,
                Optional.empty());
        return new MachineProof(traceCap, List.of(), quotientCap, List.of(table), opening);
    }
}
