package io.fieldforge.circom.ceremony;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.SectionWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One contribution to the powers of τ, as its file records it.
 *
 * @param after τ in both groups, α in G1, and β in both groups, with this contribution in them
 * @param proofs of this contributor's τ, α and β
 * @param partialHash the state of the hash of the last challenge and the new points, before the proofs
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares these.
record TauStep(Secrets after, List<KnowledgeProof> proofs, byte[] partialHash, byte[] nextChallenge, Remarks remarks) {
    /** What the ceremony's secrets have made of the generators so far. */
    record Secrets(Point tau1, Point tau2, Point alpha, Point beta1, Point beta2) {
        static Secrets none(Pairing pairing) {
            return new Secrets(
                    pairing.g1().generator(),
                    pairing.g2().generator(),
                    pairing.g1().generator(),
                    pairing.g1().generator(),
                    pairing.g2().generator());
        }

        List<Point> inG1() {
            return List.of(tau1, alpha, beta1);
        }
    }

    /** A contributor's τ, α and β, with their proofs. */
    record Key(List<FieldElement> secrets, List<KnowledgeProof> proofs) {
        static Key drawn(Pairing pairing, SeededDraws draws, byte[] challenge) {
            List<FieldElement> secrets = Stream.generate(() -> draws.element(pairing.scalarField()))
                    .limit(NAMES.size())
                    .toList();
            return new Key(
                    secrets,
                    IntStream.range(0, secrets.size())
                            .mapToObj(i -> KnowledgeProof.of(pairing, secrets.get(i), draws, challengeOf(i, challenge)))
                            .toList());
        }
    }

    private static final List<String> NAMES = List.of("tau", "alpha", "beta");

    static List<TauStep> allOf(Ceremony ceremony) {
        Curve g1 = ceremony.curve().pairing().g1();
        Curve g2 = ceremony.curve().pairing().g2();
        return Remarks.readHistory(ceremony.sections().open(Ceremony.CONTRIBUTIONS), file -> {
            Secrets after = new Secrets(file.point(g1), file.point(g2), file.point(g1), file.point(g1), file.point(g2));
            List<Point> pairs = Stream.generate(() -> file.point(g1))
                    .limit(2L * NAMES.size())
                    .toList();
            List<KnowledgeProof> proofs = IntStream.range(0, NAMES.size())
                    .mapToObj(i -> new KnowledgeProof(pairs.get(2 * i), pairs.get(2 * i + 1), file.point(g2)))
                    .toList();
            byte[] partialHash = file.bytes(Blake2b.STATE_BYTES);
            Blake2b.resumed(partialHash);
            return new TauStep(after, proofs, partialHash, file.bytes(Blake2b.DIGEST_BYTES), Remarks.read(file));
        });
    }

    /** What the contributor publishes. */
    static byte[] responseHash(byte[] partialHash, List<KnowledgeProof> proofs) {
        return Blake2b.resumed(partialHash).update(points(proofs)).digest();
    }

    byte[] responseHash() {
        return responseHash(partialHash, proofs);
    }

    byte[] toBytes() {
        return SectionWriter.join(
                SectionWriter.points(List.of(after.tau1, after.tau2, after.alpha, after.beta1, after.beta2)),
                SectionWriter.points(points(proofs)),
                partialHash,
                nextChallenge,
                remarks.toBytes());
    }

    /** What is wrong with this step, if anything. */
    Optional<String> fault(Pairing pairing, Secrets before, byte[] challenge) {
        if (remarks.beacon()
                .filter(beacon -> !Key.drawn(pairing, SeededDraws.of(beacon), challenge)
                        .proofs
                        .equals(proofs))
                .isPresent()) {
            return Optional.of("its secrets are not those of its beacon");
        }
        for (int i = 0; i < NAMES.size(); i++) {
            if (!proofs.get(i).takes(pairing, before.inG1().get(i), after.inG1().get(i), challengeOf(i, challenge))) {
                return Optional.of("its " + NAMES.get(i) + " does not follow from what came before it");
            }
        }
        boolean agree = KnowledgeProof.haveOneRatio(pairing, before.tau1, after.tau1, before.tau2, after.tau2)
                && KnowledgeProof.haveOneRatio(pairing, before.beta1, after.beta1, before.beta2, after.beta2);
        return agree ? Optional.empty() : Optional.of("its points in G2 do not match those in G1");
    }

    private static Function<List<Point>, byte[]> challengeOf(int secret, byte[] challenge) {
        return pair -> new Blake2b()
                .update(new byte[] {(byte) secret})
                .update(challenge)
                .update(pair)
                .digest();
    }

    private static List<Point> points(List<KnowledgeProof> proofs) {
        return Stream.concat(
                        proofs.stream().flatMap(proof -> proof.inG1().stream()),
                        proofs.stream().map(KnowledgeProof::response))
                .toList();
    }
}
