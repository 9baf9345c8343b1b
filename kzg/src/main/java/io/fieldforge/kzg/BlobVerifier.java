package io.fieldforge.kzg;

import static io.fieldforge.kzg.Domains.FIELD;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Workers;
import java.util.List;

/**
 * Verifies well-sized batches of blobs. A proof π that C is y at z satisfies τ·π = C − y + z·π; a batch is the sum of those
 * equations, weighted by the powers of a challenge.
 */
final class BlobVerifier {
    /** From f(x) and f(−x), which are neighbours in a blob, to g(x²), where g has half the degree and g(z²) = 2·f(z). */
    private static final Expression FOLD = Expression.parse("plus + minus + (plus - minus) * inverse * z");

    private final Engine engine;
    private final KzgScheme scheme;

    /** 1/x for each pair of a blob. The pairs of each shorter fold have the first of these. */
    private final Lazy<byte[]> inversePoints;

    BlobVerifier(Engine engine, KzgScheme scheme) {
        this.engine = engine;
        this.scheme = scheme;
        this.inversePoints = new Lazy<>(() -> {
            try (Scope scope = engine.scope()) {
                return scope.powers(FIELD.one(), Domains.BLOB.root().inverse(), Domains.BLOB.size() / 2)
                        .bitReverse()
                        .toBytes(Encoding.MONTGOMERY);
            }
        });
    }

    boolean verifyBlobs(byte[] blobs, byte[] commitments, byte[] proofs) {
        int count = blobs.length / EthereumKzg.BYTES_PER_BLOB;
        if (count == 1) {
            return verifyBlob(blobs, commitments, proofs);
        }
        engine.prepare(FIELD);
        engine.prepareMsm(Bls12381.G1);
        List<FieldElement> challenges = Workers.map(count, 1, i -> Challenges.forBlob(blobs, i, commitments, i));
        try (Scope scope = engine.scope()) {
            FieldVector points = scope.vector(FIELD, challenges);
            FieldVector values = Polynomial.evaluateRows(Domains.coefficients(scope, List.of(blobs)), points);

            FieldVector weights = scope.powers(
                    FIELD.one(), Challenges.forOpenings(commitments, challenges, values.toList(), proofs), count);
            PointVector bases = points(scope, commitments, proofs)
                    .concat(scope.points(Bls12381.G1, List.of(Bls12381.G1.generator())));
            FieldVector scalars = weights.concat(weights.mul(points))
                    .concat(values.mul(weights).rowSums(count).neg());
            return scheme.setup().isShiftedBy(1, bases.slice(count, 2L * count).msm(weights), bases.msm(scalars));
        }
    }

    /** One blob's points are checked on the host, as its pairing is. */
    private boolean verifyBlob(byte[] blob, byte[] commitment, byte[] proof) {
        FieldElement point = Challenges.forBlob(blob, 0, commitment, 0);
        try (Scope scope = engine.scope()) {
            FieldElement value = evaluate(Domains.upload(scope, List.of(blob)), point);
            return scheme.verify(
                    Inputs.point("commitment", commitment),
                    point,
                    new KzgScheme.Opening(value, Inputs.point("proof", proof)));
        }
    }

    /** A blob's value at any point, from two products an element and no division. */
    private FieldElement evaluate(FieldVector blob, FieldElement point) {
        FieldVector inverses = blob.scope().vector(FIELD, inversePoints.get(), Encoding.MONTGOMERY);
        FieldVector values = blob;
        for (FieldElement z = point; values.length() > 1; z = z.square()) {
            values = FOLD.with("z", z)
                    .withStride("plus", values, 2)
                    .withStride("minus", values.slice(1, values.length()), 2)
                    .with("inverse", inverses.slice(0, values.length() / 2))
                    .evaluate();
        }
        return values.get(0).div(FIELD.element(blob.length()));
    }

    /** The commitments and then the proofs, from one pass. */
    private static PointVector points(Scope scope, byte[] commitments, byte[] proofs) {
        try {
            return Inputs.points(scope, BlobProver.concat(List.of(commitments, proofs)));
        } catch (InvalidInputException e) {
            long place = e.index().orElseThrow(() -> e);
            long count = commitments.length / EthereumKzg.BYTES_PER_COMMITMENT;
            throw new InvalidInputException(place % count, (place < count ? "commitments: " : "proofs: ") + e.reason());
        }
    }
}
