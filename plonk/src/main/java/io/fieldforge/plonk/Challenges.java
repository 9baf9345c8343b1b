package io.fieldforge.plonk;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.hash.ByteHash;
import java.math.BigInteger;
import java.util.List;

/**
 * The verifier's challenges, by the paper's names. Each is drawn as snarkjs does: the Keccak-256 of some scalars and points, big-endian,
 * modulo r.
 *
 * @param beta weights a place's label in the permutation argument
 * @param gamma shifts each factor of that argument
 * @param alpha combines the constraints
 * @param xi the point ξ at which everything is opened
 * @param v combines the polynomials that are opened at ξ
 */
record Challenges(FieldElement beta, FieldElement gamma, FieldElement alpha, FieldElement xi, FieldElement v) {
    /** All that the prover drew on the way to this proof. */
    static Challenges of(PlonkVerifyingKey key, PlonkProof proof) {
        PlonkProof.Commitments sent = proof.commitments();
        FieldElement beta = beta(key, proof.publicInputs(), List.of(sent.a(), sent.b(), sent.c()));
        FieldElement gamma = gamma(beta);
        FieldElement alpha = alpha(beta, gamma, sent.z());
        FieldElement xi = xi(alpha, List.of(sent.tLow(), sent.tMiddle(), sent.tHigh()));
        return new Challenges(beta, gamma, alpha, xi, v(xi, proof.evaluations()));
    }

    /** The first challenge binds the key and the public inputs too, and each later one binds those before it. */
    static FieldElement beta(PlonkVerifyingKey key, List<FieldElement> publicInputs, List<Point> columns) {
        return hash(key.rows().field(), points(key.commitments()), scalars(publicInputs), points(columns));
    }

    static FieldElement gamma(FieldElement beta) {
        return hash(beta.field(), scalars(List.of(beta)));
    }

    static FieldElement alpha(FieldElement beta, FieldElement gamma, Point z) {
        return hash(beta.field(), scalars(List.of(beta, gamma)), points(List.of(z)));
    }

    static FieldElement xi(FieldElement alpha, List<Point> quotientParts) {
        return hash(alpha.field(), scalars(List.of(alpha)), points(quotientParts));
    }

    static FieldElement v(FieldElement xi, PlonkProof.Evaluations evaluations) {
        return hash(xi.field(), scalars(List.of(xi)), scalars(evaluations.all()));
    }

    /** The weight of the second opening, which only the verifier needs. */
    FieldElement u(PlonkProof proof) {
        return hash(v.field(), points(List.of(proof.openingAtXi(), proof.openingAtNextRow())));
    }

    private static FieldElement hash(Field field, byte[]... parts) {
        return field.reduce(new BigInteger(1, ByteHash.KECCAK_256.hash(SectionWriter.join(parts))));
    }

    private static byte[] points(List<Point> points) {
        return SectionWriter.join(
                points.stream().map(point -> point.toBytes(Encoding.BIG_ENDIAN)).toArray(byte[][]::new));
    }

    private static byte[] scalars(List<FieldElement> scalars) {
        return SectionWriter.join(scalars.stream()
                .map(scalar -> scalar.toBytes(Encoding.BIG_ENDIAN))
                .toArray(byte[][]::new));
    }
}
