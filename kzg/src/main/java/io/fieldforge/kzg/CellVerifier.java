package io.fieldforge.kzg;

import static io.fieldforge.kzg.Domains.CELL;
import static io.fieldforge.kzg.Domains.FIELD;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.DeviceTraits;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Task;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Verifies well-sized batches of cells. A proof π that C equals I where X⁶⁴ = c satisfies τ⁶⁴·π = C − I + c·π; a batch is the sum of
 * those equations, weighted by the powers of a challenge.
 */
final class CellVerifier {
    private final Engine engine;
    private final DeviceTraits traits;
    private final Setup setup;
    private final Lazy<byte[]> cellPowers;

    /** The scalars of the left side, for the proofs; and of the right, for the proofs, the commitments and the setup's powers. */
    private record Scalars(FieldVector left, FieldVector right) {}

    CellVerifier(Engine engine, Setup setup) {
        this.engine = engine;
        this.traits = EngineServices.of(engine).traits();
        this.setup = setup;
        this.cellPowers = new Lazy<>(() -> {
            try (Scope scope = engine.scope()) {
                return setup.g1Powers(scope, EthereumKzg.FIELD_ELEMENTS_PER_CELL)
                        .toBytes(Encoding.MONTGOMERY);
            }
        });
    }

    boolean verify(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        engine.prepare(FIELD);
        engine.prepareMsm(Bls12381.G1);
        DistinctCommitments distinct = DistinctCommitments.of(commitments);
        MemorySegment compressed = MemorySegment.ofArray(BlobProver.concat(List.of(proofs, distinct.bytes())));
        Function<Scope, PointVector> checked = scope -> scope.points(Bls12381.G1, compressed, Encoding.ZCASH);
        Function<Scope, Scalars> scalars = scope -> scalars(scope, distinct, cellIndices, cells, proofs);
        try {
            if (!traits.hasStreams()) {
                return holds(checked, scalars);
            }
            // On a GPU the subgroup check is one long wait, so the equation is worked out meanwhile, and counts only if
            // that passes.
            try (Scope checking = engine.scope();
                    Task<PointVector> check = traits.overlap(() -> checked.apply(checking))) {
                try {
                    return holds(
                            scope -> scope.pointsWithoutSubgroupCheck(Bls12381.G1, compressed, Encoding.ZCASH),
                            scalars);
                } finally {
                    check.get();
                }
            }
        } catch (InvalidInputException e) {
            throw inTermsOfArguments(e, distinct);
        }
    }

    private boolean holds(Function<Scope, PointVector> decode, Function<Scope, Scalars> weigh) {
        try (Scope scope = engine.scope();
                Scope side = engine.scope();
                Task<Scalars> weighing = traits.overlap(() -> weigh.apply(side))) {
            PointVector powers =
                    scope.uncheckedPoints(Bls12381.G1, MemorySegment.ofArray(cellPowers.get()), Encoding.MONTGOMERY);
            PointVector points = decode.apply(scope).concat(powers);
            Scalars scalars = weighing.get();
            FieldVector right = scalars.right.moveTo(scope);
            PointVector proofs = points.slice(0, scalars.left.length()).copy().moveTo(side);
            try (Task<Point> left = traits.overlap(() -> proofs.msm(scalars.left))) {
                Point sum = points.msm(right);
                return setup.isShiftedBy((int) CELL.size(), left.get(), sum);
            }
        }
    }

    private Scalars scalars(
            Scope scope, DistinctCommitments distinct, long[] cellIndices, byte[] cells, byte[] proofs) {
        // The host hashes the cells, and then weighs the commitments, while the device takes them in and interpolates.
        try (Task<FieldElement> challenge =
                        traits.overlap(() -> Challenges.forManyCells(distinct, cellIndices, cells, proofs));
                Task<List<FieldElement>> ofCommitments =
                        traits.overlap(() -> weightOfEach(distinct, challenge.get()))) {
            FieldVector values = scope.vector(FIELD, cells, Encoding.BIG_ENDIAN);
            return scalars(scope, values, cellIndices, challenge.get(), ofCommitments);
        }
    }

    private static Scalars scalars(
            Scope scope,
            FieldVector cells,
            long[] cellIndices,
            FieldElement challenge,
            Task<List<FieldElement>> ofCommitments) {
        FieldVector weights = scope.powers(FIELD.one(), challenge, cellIndices.length);
        IndexVector indices = scope.indices(cellIndices);
        Function<FieldElement, FieldVector> byCell =
                root -> scope.powers(FIELD.one(), root, EthereumKzg.CELLS_PER_EXT_BLOB)
                        .bitReverse()
                        .gather(indices);
        FieldVector interpolant = weightedInterpolant(
                cells, weights, byCell.apply(Domains.EXTENDED.root().inverse()));
        return new Scalars(
                weights,
                weights.mul(byCell.apply(Domains.CELL_LABELS.root()))
                        .concat(scope.vector(FIELD, ofCommitments.get()))
                        .concat(interpolant.neg()));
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

    /** A refusal names the caller's argument and index, not the place among the proofs and the distinct commitments. */
    private static InvalidInputException inTermsOfArguments(
            InvalidInputException refusal, DistinctCommitments commitments) {
        if (refusal.index().isEmpty()) {
            return refusal;
        }
        long place = refusal.index().getAsLong();
        long proofs = commitments.indices().length;
        return place < proofs
                ? new InvalidInputException(place, "proofs: " + refusal.reason())
                : new InvalidInputException(
                        LongStream.of(commitments.indices())
                                .takeWhile(index -> index != place - proofs)
                                .count(),
                        "commitments: " + refusal.reason());
    }
}
