package io.fieldforge.groth16;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.ceremony.Blake2b;
import io.fieldforge.circom.ceremony.KnowledgeProof;
import io.fieldforge.circom.ceremony.Remarks;
import io.fieldforge.circom.ceremony.SeededDraws;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.spi.sections.Cursor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One contribution to a key's δ, as its file records it.
 *
 * @param transcript the hash of the circuit, the earlier steps and the proof's points in G1
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares these.
record DeltaStep(Point deltaAfter, KnowledgeProof proof, byte[] transcript, Remarks remarks) {
    /** The hash of the first key, and the steps since. */
    record History(Pairing pairing, byte[] circuitHash, List<DeltaStep> steps) {
        static History of(Zkey key) {
            Pairing pairing = key.header.pairing();
            Curve g1 = pairing.g1();
            Cursor section = key.sections.open(Zkey.CONTRIBUTIONS);
            return new History(
                    pairing,
                    section.bytes(Blake2b.DIGEST_BYTES),
                    Remarks.readHistory(
                            section,
                            file -> new DeltaStep(
                                    file.point(g1),
                                    new KnowledgeProof(file.point(g1), file.point(g1), file.point(pairing.g2())),
                                    file.bytes(Blake2b.DIGEST_BYTES),
                                    Remarks.read(file))));
        }

        /** The transcript of the step that follows so many. */
        Function<List<Point>, byte[]> challengeAfter(int count) {
            return pair -> {
                Blake2b hash = new Blake2b().update(circuitHash);
                steps.subList(0, count).forEach(step -> step.addTo(hash));
                return hash.update(pair).digest();
            };
        }

        Point deltaAfter(int count) {
            return count == 0 ? pairing.g1().generator() : steps.get(count - 1).deltaAfter;
        }

        /** What is wrong with a step, if anything. */
        Optional<String> fault(int index) {
            DeltaStep step = steps.get(index);
            Function<List<Point>, byte[]> challenge = challengeAfter(index);
            if (!Arrays.equals(step.transcript, challenge.apply(step.proof.inG1()))
                    || !step.proof.takes(pairing, deltaAfter(index), step.deltaAfter, challenge)) {
                return Optional.of("its delta does not follow from what came before it");
            }
            return step.remarks
                    .beacon()
                    .map(SeededDraws::of)
                    .filter(draws -> !KnowledgeProof.of(pairing, draws.element(pairing.scalarField()), draws, challenge)
                            .equals(step.proof))
                    .map(_ -> "its secret is not that of its beacon");
        }
    }

    /** What the contributor publishes. */
    byte[] hash() {
        return addTo(new Blake2b()).digest();
    }

    byte[] toBytes() {
        return SectionWriter.join(SectionWriter.points(points()), transcript, remarks.toBytes());
    }

    private Blake2b addTo(Blake2b hash) {
        return hash.update(points()).update(transcript);
    }

    private List<Point> points() {
        return List.of(deltaAfter, proof.base(), proof.multiple(), proof.response());
    }
}
