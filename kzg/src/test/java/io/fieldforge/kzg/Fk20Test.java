package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class Fk20Test extends KzgOnEveryDevice {
    @Test
    void matchesTheKnownAnswersOfBothGenerators() throws IOException {
        Map<?, ?> known = new Yaml().load(Files.readString(PublicVectors.file("fk20-known-answers.json")));
        PrimeField field = Bls12381.FR;
        Setup setup = Setup.insecure(
                engine, Bls12381.PAIRING, field.element(new BigInteger((String) known.get("secret"))), 4096, 2);
        List<FieldElement> fibonacci = Stream.iterate(
                        List.of(field.one(), field.one()),
                        pair -> List.of(pair.get(1), pair.get(0).add(pair.get(1))))
                .map(List::getFirst)
                .limit(4096)
                .toList();
        try (Scope scope = engine.scope();
                KzgScheme scheme = new KzgScheme(engine, setup)) {
            FieldVector coefficients = scope.vector(field, fibonacci);
            assertArrayEquals(
                    PublicVectors.hex(known.get("commitment")),
                    scheme.commit(coefficients).toBytes(Encoding.ZCASH));
            for (int generator : isSlow() ? new int[] {5} : new int[] {5, 7}) {
                List<?> proofs =
                        (List<?>) ((Map<?, ?>) known.get("proofs_by_generator")).get(Integer.toString(generator));
                try (Fk20 fk20 = new Fk20(engine, setup, 4096, 16, field.element(generator), 0)) {
                    assertArrayEquals(
                            BlobProver.concat(
                                    proofs.stream().map(PublicVectors::hex).toList()),
                            fk20.prove(coefficients).toBytes(Encoding.ZCASH));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1,1", "2,1", "2,2", "8,1", "8,8", "32,4"})
    void everyProofOfABatchIsItsQuotientAtTheSecret(int length, int cosetSize) {
        for (Pairing pairing : pairings()) {
            PrimeField field = pairing.scalarField();
            FieldElement secret = field.element(987_654_321);
            Setup setup = Setup.insecure(engine, pairing, secret, length, cosetSize + 1);
            try (Scope scope = engine.scope();
                    KzgScheme scheme = new KzgScheme(engine, setup);
                    Fk20 fk20 = new Fk20(engine, setup, length, cosetSize, field.element(5), 1 << 16)) {
                FieldVector batch = scope.random(field, 2L * length, 1);
                List<Point> proofs = fk20.prove(batch).toList();
                Polynomial second =
                        Polynomial.of(field, batch.slice(length, 2L * length).toList());
                for (int i = 0; i < fk20.proofCount(); i++) {
                    FieldElement label = Domain.of(field.withGenerator(field.element(5)), fk20.proofCount())
                            .element(i);
                    FieldElement quotient =
                            second.divideByBinomial(cosetSize, label).quotient().evaluate(secret);
                    assertEquals(pairing.g1().generator().mul(quotient), proofs.get(fk20.proofCount() + i));
                }
                Domain coset = fk20.coset(fk20.proofCount() - 1);
                List<FieldElement> values = second.evaluateOn(coset, scope).toList();
                Point commitment = scheme.commit(second, scope);
                assertTrue(scheme.verifyCoset(commitment, coset, values, proofs.getLast()));
                assertFalse(scheme.verifyCoset(
                        commitment,
                        coset,
                        values.stream().map(FieldElement::doubled).toList(),
                        proofs.getLast()));
            }
        }
    }

    @Test
    void opensAndVerifiesAtAnySize() {
        for (Pairing pairing : pairings()) {
            PrimeField field = pairing.scalarField();
            FieldElement point = field.element(-77);
            try (Scope scope = engine.scope();
                    KzgScheme scheme =
                            new KzgScheme(engine, Setup.insecure(engine, pairing, field.element(1234), 37, 2))) {
                for (int length : new int[] {0, 1, 37}) {
                    FieldVector coefficients = scope.random(field, length, 2);
                    KzgScheme.Opening opening = scheme.open(coefficients, point);
                    assertEquals(Polynomial.of(field, coefficients.toList()).evaluate(point), opening.value());
                    assertTrue(scheme.verify(scheme.commit(coefficients), point, opening));
                    assertFalse(scheme.verify(
                            scheme.commit(coefficients),
                            point,
                            new KzgScheme.Opening(opening.value().add(field.one()), opening.proof())));
                }
                assertRefused("the setup allows 37", () -> scheme.commit(scope.zeros(field, 38)));
                assertRefused("powers of two", () -> new Fk20(engine, scheme.setup(), 32, 3));
            }
        }
    }

    private List<Pairing> pairings() {
        return isSlow() ? List.of(Bls12381.PAIRING) : List.of(Bls12381.PAIRING, Bn254.PAIRING);
    }
}
