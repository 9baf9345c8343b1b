package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import java.security.SecureRandom;

/** Computes (a·b − c)/(Xⁿ − 1), as a prover does to show that a·b = c on a domain, and checks it at a random point. */
public final class Quotient {
    private Quotient() {}

    public static void main(String[] arguments) {
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Domain domain = Domain.of(Bls12381.FR, 1 << 12);
            FieldVector left = scope.random(Bls12381.FR, domain.size(), 1);
            FieldVector right = scope.random(Bls12381.FR, domain.size(), 2);

            Polynomial a = Polynomial.fromEvaluations(left, domain);
            Polynomial b = Polynomial.fromEvaluations(right, domain);
            Polynomial c = Polynomial.fromEvaluations(left.mul(right), domain);
            Polynomial quotient = a.mul(b).sub(c).divideByVanishing(domain).quotient();

            FieldElement z = Bls12381.FR.random(new SecureRandom());
            FieldElement vanishing = z.pow(domain.size()).sub(Bls12381.FR.one());
            System.out.println(a.evaluate(z)
                    .mul(b.evaluate(z))
                    .sub(c.evaluate(z))
                    .equals(quotient.evaluate(z).mul(vanishing)));
        }
    }
}
