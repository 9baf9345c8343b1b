package io.fieldforge.examples;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Transcript;

/** Shows that one column is a permutation of another, with a grand product and one fused constraint. */
public final class Permutation {
    private Permutation() {}

    public static void main(String[] arguments) {
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            FieldVector a = scope.random(Bn254.FR, 1 << 10, 1);
            FieldVector b = a.reverse();
            // A real protocol would take in commitments to the columns before it draws these.
            Transcript transcript = Transcript.sha256("permutation");
            FieldElement gamma = transcript.challenge("gamma", Bn254.FR);
            FieldElement alpha = transcript.challenge("alpha", Bn254.FR);
            FieldVector z = a.add(gamma).div(b.add(gamma)).exclusivePrefixProducts();

            Expression gate = Expression.parse("(z[1] * (b + gamma) - z * (a + gamma)) * alpha + a * b - c");
            Evaluation evaluation =
                    gate.with("a", a).with("b", b).with("c", a.mul(b)).with("z", z);
            FieldVector values =
                    evaluation.with("alpha", alpha).with("gamma", gamma).evaluate();
            System.out.println(values.trimmedLength() == 0);
        }
    }
}
