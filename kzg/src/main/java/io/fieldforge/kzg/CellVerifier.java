package io.fieldforge.kzg;

import static io.fieldforge.kzg.Domains.CELL;
import static io.fieldforge.kzg.Domains.FIELD;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.DeviceTraits;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Task;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Verifies well-sized batches of cells. A proof π that C equals I where X⁶⁴ = c satisfies τ⁶⁴·π = C − I + c·π; a batch is the sum of
 * those equations, weighted by the powers of a challenge.
 */
final class CellVerifier implements AutoCloseable {
    /** Weighing so many cells is worth waking a thread for. */
    private static final int WEIGHING_GRAIN = 512;

    /** For each coefficient j of a cell's interpolant, its weight times the j-th power of its inverse shift. */
    private static final List<Expression> FACTORS = Stream.iterate(
                    Expression.column("weight"), factor -> factor.mul(Expression.column("inverseShift")))
            .limit(CELL.size())
            .toList();

    private final Engine engine;
    private final DeviceTraits traits;
    private final Setup setup;
    private final Lazy<Constants> constants;

    /**
     * What every batch needs, on the device.
     *
     * @param powers the setup's powers that commit to an interpolant
     * @param inverseShifts 1/h for each cell's coset h·H
     * @param labels h⁶⁴, which is the cell's c
     */
    private record Constants(PointVector powers, FieldVector inverseShifts, FieldVector labels) {
        void close() {
            powers.close();
            inverseShifts.close();
            labels.close();
        }
    }

    /** The scalars of the left side, for the proofs; and of the right, for the proofs, the commitments and the setup's powers. */
    private record Scalars(FieldVector left, FieldVector right) {}

    CellVerifier(Engine engine, Setup setup) {
        this.engine = engine;
        this.traits = EngineServices.of(engine).traits();
        this.setup = setup;
        this.constants = new Lazy<>(() -> {
            try (Scope scope = engine.scope()) {
                Function<FieldElement, FieldVector> byCell =
                        root -> scope.powers(FIELD.one(), root, EthereumKzg.CELLS_PER_EXT_BLOB)
                                .bitReverse();
                PointVector powers = setup.g1Powers(scope, EthereumKzg.FIELD_ELEMENTS_PER_CELL);
                FieldVector inverseShifts = byCell.apply(Domains.EXTENDED.root().inverse());
                FieldVector labels = byCell.apply(Domains.CELL_LABELS.root());
                return new Constants(powers.share(), inverseShifts.share(), labels.share());
            }
        });
    }

    boolean verify(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        engine.prepare(FIELD);
        engine.prepareMsm(Bls12381.G1);
        DistinctCommitments distinct = DistinctCommitments.of(commitments);
        byte[] compressed = BlobProver.concat(List.of(proofs, distinct.bytes()));

        Function<Scope, Scalars> scalars = scope -> scalars(scope, distinct, cellIndices, cells, proofs);
        try {
            if (!traits.hasStreams() || Inputs.areCheckedOnHost(engine, compressed)) {
                return holds(scope -> Inputs.points(scope, compressed), scalars);
            }
            // On a GPU the subgroup check is one long wait, so the equation is worked out meanwhile, and counts only if
            // that passes.
            try (Scope checking = engine.scope();
                    Task<PointVector> check =
                            traits.overlap(() -> checking.points(Bls12381.G1, compressed, Encoding.ZCASH))) {
                try {
                    return holds(
                            scope -> scope.pointsWithoutSubgroupCheck(
                                    Bls12381.G1, MemorySegment.ofArray(compressed), Encoding.ZCASH),
                            scalars);
                } finally {
                    check.get();
                }
            }
        } catch (InvalidInputException e) {
            throw inTermsOfArguments(e, distinct);
        }
    }

    @Override
    public void close() {
        constants.close(Constants::close);
    }

    private boolean holds(Function<Scope, PointVector> decode, Function<Scope, Scalars> weigh) {
        try (Scope scope = engine.scope();
                Scope side = engine.scope();
                Task<Scalars> weighing = traits.overlap(() -> weigh.apply(side))) {
            PointVector points = decode.apply(scope).concat(constants.get().powers);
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
        // The host hashes the cells while the device takes them in, and interpolates each as if it lay on H.
        try (Task<FieldElement> hashing =
                traits.overlap(() -> Challenges.forManyCells(distinct, cellIndices, cells, proofs))) {
            int count = cellIndices.length;
            FieldVector coefficients = scope.vector(FIELD, cells, Encoding.BIG_ENDIAN)
                    .inverseNttInPlace(CELL, Ordering.REVERSED_TO_NATURAL)
                    .transpose(count, CELL.size());
            IndexVector indices = scope.indices(cellIndices);
            FieldVector inverseShifts = constants.get().inverseShifts.in(scope).gather(indices);
            FieldVector labels = constants.get().labels.in(scope).gather(indices);

            FieldElement challenge = hashing.get();
            FieldVector weights = scope.powers(FIELD.one(), challenge, count);
            // A cell lies on a coset h·H, so coefficient j of its interpolant is that of the one on H, times h^−j.
            FieldVector factors = Evaluation.of(FACTORS)
                    .with("weight", weights)
                    .with("inverseShift", inverseShifts)
                    .evaluate();
            FieldVector interpolant = coefficients.mulInPlace(factors).rowSums(count);
            return new Scalars(
                    weights,
                    labels.mulInPlace(weights)
                            .concat(scope.vector(FIELD, weightOfEach(distinct, challenge)))
                            .concat(interpolant.negInPlace()));
        }
    }

    private static List<FieldElement> weightOfEach(DistinctCommitments commitments, FieldElement challenge) {
        long[] indices = commitments.indices();
        Map<Long, FieldElement> sums = new ConcurrentSkipListMap<>();
        Workers.forRange(indices.length, WEIGHING_GRAIN, (from, to) -> {
            Map<Long, FieldElement> ofRange = new HashMap<>();
            FieldElement weight = challenge.pow(from);
            for (int cell = (int) from; cell < to; cell++) {
                ofRange.merge(indices[cell], weight, FieldElement::add);
                weight = weight.mul(challenge);
            }
            ofRange.forEach((commitment, sum) -> sums.merge(commitment, sum, FieldElement::add));
        });
        return List.copyOf(sums.values());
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
