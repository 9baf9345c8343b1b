package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;

/** Interpolates values, and commits to the polynomial with an MSM. */
public final class Commitment {
    private Commitment() {}

    public static void main(String[] arguments) {
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Domain domain = Domain.of(Bls12381.FR, 1 << 10);
            FieldVector values = scope.random(Bls12381.FR, domain.size(), 1);
            FieldVector coefficients = values.inverseNtt(domain);

            FieldVector powers = scope.powers(Bls12381.FR.one(), domain.root(), domain.size());
            Bases bases = scope.multiples(Bls12381.G1.generator(), powers).toBases();
            Point commitment = bases.msm(coefficients);

            // The bases hold the powers of the domain's root, so the commitment is the value there.
            System.out.println(commitment.equals(Bls12381.G1.generator().mul(values.get(1))));
        }
    }
}
