package io.fieldforge.groth16;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.groth16.Zkey.Part;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Task;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;

/**
 * The arithmetic of a proof, as in Groth's paper of 2016. With the wires wᵢ, the quotient h, and fresh secrets r and s:
 *
 * <pre>
 * A = α + Σ wᵢ·uᵢ(τ) + r·δ
 * B = β + Σ wᵢ·vᵢ(τ) + s·δ
 * C = (Σ over private wires of wᵢ·(β·uᵢ(τ) + α·vᵢ(τ) + yᵢ(τ)) + h(τ)·t(τ))/δ + s·A + r·B − r·s·δ
 * </pre>
 */
record Prover(Zkey.Header key, KeyParts parts) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Several times what the five MSMs take at once, so that other proofs find room too. */
    private static final long PLENTY_BYTES_PER_WIRE = 16 << 10;

    /** The wires must belong to a scope, where the work on them runs. */
    Proof prove(FieldVector wires) {
        PrimeField field = key.pairing().scalarField();
        FieldElement r = field.random(RANDOM);
        FieldElement s = field.random(RANDOM);
        boolean overlaps = overlaps(wires.scope().engine());
        try (FieldVector operand = overlaps ? wires.copy().share() : wires.slice(0, wires.length())) {
            Function<Function<FieldVector, Point>, Task<Point>> start =
                    sum -> overlaps ? Task.start(() -> operand.withScope(sum)) : Task.now(() -> sum.apply(operand));
            // The quotient takes the most memory, so it comes before the others have left garbage.
            try (Task<Point> quotient = start.apply(own -> own.scope().tidyAll(() -> quotientPoint(own)));
                    Task<Point> b = start.apply(own -> parts.msm(Part.B2, own)
                            .add(key.beta2())
                            .add(key.delta2().mul(s)));
                    Task<Point> a = start.apply(own -> parts.msm(Part.A, own)
                            .add(key.alpha())
                            .add(key.delta1().mul(r)));
                    // This is r·B in G1 without its r·s·δ, which C would only subtract again.
                    Task<Point> rB = start.apply(
                            own -> parts.msm(Part.B1, own).add(key.beta1()).mul(r));
                    Task<Point> privateWires =
                            start.apply(own -> parts.msm(Part.C, own.slice(key.publicInputs() + 1L, key.wires())))) {
                Point c = quotient.get()
                        .add(privateWires.get())
                        .add(a.get().mul(s))
                        .add(rB.get());
                return new Proof(
                        ProverChecks.requireInSubgroup(a.get()),
                        ProverChecks.requireInSubgroup(b.get()),
                        ProverChecks.requireInSubgroup(c),
                        wires.slice(1, key.publicInputs() + 1L).toList());
            }
        }
    }

    /** An MSM ends in steps that leave a GPU idle, and in work of the host. So where memory is plentiful, all run at once. */
    private boolean overlaps(Engine engine) {
        long plenty = PLENTY_BYTES_PER_WIRE * Math.max(key.wires(), key.domain().size());
        return parts instanceof KeyParts.Resident
                && EngineServices.of(engine).traits().hasStreams()
                && engine.memoryBudget() - engine.memoryInUse() >= plenty;
    }

    /** h(τ)·t(τ)/δ. The H points are scaled so that a·b − c on the coset needs no division by the vanishing polynomial t. */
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
