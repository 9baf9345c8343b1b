package io.fieldforge.kzg;

import static io.fieldforge.kzg.Domains.CELL;
import static io.fieldforge.kzg.Domains.FIELD;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Verifies batches of well-sized input. A proof π that C equals I where X^L = c satisfies τ^L·π = C − I + c·π; a batch
 * is the sum of those equations, weighted by the powers of a challenge.
 */
final class BlobVerifier {
    /** From f(x) and f(−x), which are neighbours in a blob, to g(x²), where g has half the degree and g(z²) = 2·f(z). */
    private static final Expression FOLD = Expression.parse("plus + minus + (plus - minus) * inverse * z");

    private final Engine engine;
    private final KzgScheme scheme;
    private final Lazy<byte[]> cellPowers;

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
        this.cellPowers = new Lazy<>(() -> {
            try (Scope scope = engine.scope()) {
                return scheme.setup()
                        .g1Powers(scope, EthereumKzg.FIELD_ELEMENTS_PER_CELL)
                        .toBytes(Encoding.MONTGOMERY);
            }
        });
    }

    boolean verifyBlobs(byte[] blobs, byte[] commitments, byte[] proofs) {
        int count = blobs.length / EthereumKzg.BYTES_PER_BLOB;
        if (count == 1) {
            return verifyBlob(blobs, commitments, proofs);
        }
        List<FieldElement> challenges = IntStream.range(0, count)
                .mapToObj(i -> Challenges.forBlob(blobs, i, commitments, i))
                .toList();
        try (Scope scope = engine.scope()) {
            FieldVector points = scope.vector(FIELD, challenges);
            FieldVector values = Polynomial.evaluateRows(Domains.coefficients(scope, List.of(blobs)), points);

            FieldVector weights = scope.powers(
                    FIELD.one(), Challenges.forOpenings(commitments, challenges, values.toList(), proofs), count);
            PointVector others = points(scope, "commitments", commitments)
                    .concat(scope.points(Bls12381.G1, List.of(Bls12381.G1.generator())));
            return holds(
                    1,
                    points(scope, "proofs", proofs),
                    weights,
                    points,
                    others,
                    weights.concat(values.mul(weights).rowSums(count).neg()));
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

    boolean verifyCells(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        DistinctCommitments distinct = DistinctCommitments.of(commitments);
        // Hashing the cells takes as long as checking the points.
        CompletableFuture<FieldElement> hashing = CompletableFuture.supplyAsync(
                () -> Challenges.forCells(distinct, cellIndices, cells, proofs), Thread::startVirtualThread);
        try (Scope scope = engine.scope()) {
            PointVector committed = distinctPoints(scope, distinct);
            PointVector proved = points(scope, "proofs", proofs);
            FieldVector values = scope.vector(FIELD, cells, Encoding.BIG_ENDIAN);
            FieldElement challenge = hashing.join();
            FieldVector weights = scope.powers(FIELD.one(), challenge, cellIndices.length);
            IndexVector indices = scope.indices(cellIndices);
            Function<FieldElement, FieldVector> byCell =
                    root -> scope.powers(FIELD.one(), root, EthereumKzg.CELLS_PER_EXT_BLOB)
                            .bitReverse()
                            .gather(indices);
            FieldVector interpolant = weightedInterpolant(
                    values, weights, byCell.apply(Domains.EXTENDED.root().inverse()));
            PointVector others = committed.concat(
                    scope.uncheckedPoints(Bls12381.G1, MemorySegment.ofArray(cellPowers.get()), Encoding.MONTGOMERY));
            FieldVector scalars =
                    scope.vector(FIELD, weightOfEach(distinct, challenge)).concat(interpolant.neg());
            return holds((int) CELL.size(), proved, weights, byCell.apply(Domains.CELL_LABELS.root()), others, scalars);
        }
    }

    /** {@code others} times {@code scalars} is the weighted sum of C − I. */
    private boolean holds(
            int power,
            PointVector proofs,
            FieldVector weights,
            FieldVector labels,
            PointVector others,
            FieldVector scalars) {
        return scheme.setup()
                .isShiftedBy(
                        power, proofs.msm(weights), others.concat(proofs).msm(scalars.concat(weights.mul(labels))));
    }

    /** Cell k lies on a coset hₖ·H, so coefficient j of its interpolant is that of the one on H, times hₖ^−j. */
    private static FieldVector weightedInterpolant(FieldVector cells, FieldVector weights, FieldVector inverseShifts) {
        FieldVector factors = weights;
        for (FieldVector step = inverseShifts; factors.length() < cells.length(); step = step.mul(step)) {
            factors = factors.concat(factors.mulRows(step));
        }
        return cells.inverseNttInPlace(CELL, Ordering.REVERSED_TO_NATURAL)
                .transpose(weights.length(), CELL.size())
                .mulInPlace(factors)
                .rowSums(weights.length());
    }

    private static List<FieldElement> weightOfEach(DistinctCommitments commitments, FieldElement challenge) {
        List<FieldElement> sums = new ArrayList<>(Collections.nCopies(commitments.count(), FIELD.zero()));
        FieldElement weight = FIELD.one();
        for (long index : commitments.indices()) {
            sums.set((int) index, sums.get((int) index).add(weight));
            weight = weight.mul(challenge);
        }
        return sums;
    }

    /** A refusal names the caller's index, not that among the distinct commitments. */
    private static PointVector distinctPoints(Scope scope, DistinctCommitments commitments) {
        try {
            return points(scope, "commitments", commitments.bytes());
        } catch (InvalidInputException e) {
            long before = LongStream.of(commitments.indices())
                    .takeWhile(index -> index != e.index().orElse(0))
                    .count();
            throw new InvalidInputException(before, e.reason());
        }
    }

    private static PointVector points(Scope scope, String what, byte[] bytes) {
        return Inputs.named(what, () -> scope.points(Bls12381.G1, bytes, Encoding.ZCASH));
    }
}
