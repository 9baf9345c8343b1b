package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Transcript;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KzgBatchTest extends KzgOnEveryDevice {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final Point G = Bls12381.G1.generator();
    private static final FieldElement POINT = FIELD.element(2);

    /** With the secret 10, a commitment is the coefficients read as decimal digits. */
    private Setup setup() {
        return Setup.insecure(engine, Bls12381.PAIRING, FIELD.element(10), 4, 2);
    }

    @Test
    void aBatchIsCommittedOpenedAndVerified() {
        try (Scope scope = engine.scope();
                KzgScheme scheme = new KzgScheme(engine, setup())) {
            List<FieldVector> polynomials = List.of(
                    scope.vector(FIELD, 1, 2), scope.vector(FIELD, 4, 3, 2, 1).share(), scope.zeros(FIELD, 0));
            List<Point> commitments = scheme.commitAll(polynomials);
            assertEquals(List.of(G.mul(21), G.mul(1234), G.mul(0)), commitments);
            Transcript proving = Transcript.sha256("test");
            Transcript verifying = Transcript.sha256("test");
            KzgScheme.BatchOpening opening = scheme.openAll(polynomials, commitments, POINT, proving);
            assertEquals(elements(5, 26, 0), opening.values());
            assertTrue(scheme.verifyAll(commitments, POINT, opening, verifying));
            assertEquals(proving.challenge("next", FIELD), verifying.challenge("next", FIELD));
            for (List<FieldElement> wrong : List.of(elements(6, 25, 0), elements(5, 26, 1), elements(5, 26))) {
                assertFalse(scheme.verifyAll(
                        commitments,
                        POINT,
                        new KzgScheme.BatchOpening(wrong, opening.proof()),
                        Transcript.sha256("test")));
            }
            assertRefused("allows 4", () -> scheme.commitAll(List.of(scope.zeros(FIELD, 5))));
        }
    }

    @Test
    void valuesCommitAsTheirPolynomialDoes() {
        Domain domain = Domain.of(FIELD, 2).coset(FIELD.element(3));
        try (Scope scope = engine.scope();
                KzgScheme scheme = new KzgScheme(engine, setup())) {
            assertEquals(G.mul(21), scheme.commitEvaluations(scope.vector(FIELD, 7, -5), domain));
        }
    }

    private static List<FieldElement> elements(long... values) {
        return LongStream.of(values).mapToObj(FIELD::element).toList();
    }
}
