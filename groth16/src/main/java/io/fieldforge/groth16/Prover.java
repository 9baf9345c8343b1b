package io.fieldforge.groth16;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.proving.Overlap;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.groth16.Zkey.Part;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The arithmetic of a proof. */
record Prover(Zkey.Header key, KeyParts parts) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Several times what its five MSMs take at once, so that other proofs find room too. */
    private static final long PLENTY_BYTES_PER_WIRE = 16 << 10;

    /** The wires are in a scope. */
    Proof prove(FieldVector wires) {
        PrimeField field = key.pairing().scalarField();
        FieldElement r = field.random(RANDOM);
        FieldElement s = field.random(RANDOM);
        List<Point> sums = workOut(
                wires,
                List.of(
                        // It takes the most memory, so it comes before the others have left garbage.
                        own -> own.scope().tidyAll(() -> quotientPoint(own)),
                        own -> parts.msm(Part.B2, own)
                                .add(key.beta2())
                                .add(key.delta2().mul(s)),
                        own -> parts.msm(Part.A, own)
                                .add(key.alpha())
                                .add(key.delta1().mul(r)),
                        // The r·s·δ of r·B cancels the one that the proof must subtract.
                        own -> parts.msm(Part.B1, own).add(key.beta1()).mul(r),
                        own -> parts.msm(Part.C, own.slice(key.publicInputs() + 1L, key.wires()))));
        Point b = sums.get(1);
        Point a = sums.get(2);
        Point c = Stream.of(sums.getFirst(), sums.get(3), sums.get(4)).reduce(a.mul(s), Point::add);
        return new Proof(
                ProverChecks.requireInSubgroup(a),
                ProverChecks.requireInSubgroup(b),
                ProverChecks.requireInSubgroup(c),
                wires.slice(1, key.publicInputs() + 1L).toList());
    }

    private List<Point> workOut(FieldVector wires, List<Function<FieldVector, Point>> sums) {
        if (!overlaps(wires.scope().engine())) {
            return sums.stream().map(sum -> sum.apply(wires)).toList();
        }
        try (FieldVector shared = wires.copy().share()) {
            return Overlap.map(sums, sums.size(), shared::withScope);
        }
    }

    /** An MSM ends in steps that leave a GPU idle, and in work of the host. So where memory is plentiful, all run at once. */
    private boolean overlaps(Engine engine) {
        long plenty = PLENTY_BYTES_PER_WIRE * Math.max(key.wires(), key.domain().size());
        return parts instanceof KeyParts.Resident
                && engine.device().kind() != Device.Kind.CPU
                && engine.memoryBudget() - engine.memoryInUse() >= plenty;
    }

    /** The H points are scaled so that a·b − c on the coset needs no division by the vanishing polynomial. */
    private Point quotientPoint(FieldVector wires) {
        return parts.msm(Part.H, wires.scope().tidy(() -> negatedDefect(wires))).neg();
    }

    /** c − a·b on the coset. With this sign it takes the place of c, so that a and b can be freed. */
    private FieldVector negatedDefect(FieldVector wires) {
        long size = key.domain().size();
        FieldVector ab = parts.timesMatrices(wires);
        FieldVector a = ab.slice(0, size);
        FieldVector b = ab.slice(size, 2 * size);
        FieldVector c = a.mul(b);
        for (FieldVector values : List.of(ab, c)) {
            values.inverseNttInPlace(key.domain(), Ordering.NATURAL_TO_REVERSED)
                    .nttInPlace(key.coset(), Ordering.REVERSED_TO_NATURAL);
        }
        return c.subInPlace(a.mulInPlace(b));
    }
}
