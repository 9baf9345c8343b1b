package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.Machine;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import supranational.blst.P1;
import supranational.blst.P2;
import supranational.blst.PT;

class PairingTest {
    private final Random random = new Random(7);

    @Test
    void isBilinearAndNotDegenerate() {
        for (Pairing pairing : List.of(Bls12381.PAIRING, Bn254.PAIRING)) {
            FieldElement a = pairing.scalarField().random(random);
            FieldElement b = pairing.scalarField().random(random);
            Point p = pairing.g1().generator();
            Point q = pairing.g2().generator();
            Pairing.Value base = pairing.apply(p, q);
            assertFalse(base.isOne());
            assertEquals(base.pow(a.mul(b)), pairing.apply(p.mul(a), q.mul(b)));
            assertTrue(base.pow(pairing.scalarField().element(-1)).mul(base).isOne());
            assertEquals(
                    base.pow(a.add(b)),
                    pairing.product(
                            List.of(p.mul(a), p, pairing.g1().infinity(), p),
                            List.of(q, q.mul(b), q, pairing.g2().infinity())));
            assertTrue(pairing.product(List.of(), List.of()).isOne());
            assertThrows(InvalidInputException.class, () -> pairing.apply(q, p));
        }
    }

    @Test
    void preparedPointsAndPartialLoopsGiveTheSameValue() {
        for (Pairing pairing : List.of(Bls12381.PAIRING, Bn254.PAIRING)) {
            Point p = pairing.g1().generator();
            Point q = pairing.g2().generator();
            Pairing.Prepared thrice = pairing.prepare(q.mul(3));
            // The largest comes first, since a process takes its first few pairs one by one.
            for (int plain : new int[] {37, 0, 1, 3, 4}) {
                PairingProduct pairs = pairing.pairs()
                        .add(p, pairing.prepare(pairing.g2().infinity()))
                        .add(pairing.g1().infinity(), thrice);
                IntStream.range(0, plain).forEach(_ -> pairs.add(p, q.doubled()));
                IntStream.range(0, 5).forEach(_ -> pairs.add(p.neg(), thrice));
                assertEquals(
                        pairing.apply(p.mul(2L * plain - 14), q),
                        pairs.millerLoop()
                                .mul(pairing.pairs().add(p, q).millerLoop())
                                .finalExponentiation());
            }
        }
        assertThrows(
                InvalidInputException.class,
                () -> Bn254.PAIRING
                        .pairs()
                        .millerLoop()
                        .mul(Bls12381.PAIRING.pairs().millerLoop()));
    }

    static List<String> devices() {
        return Machine.devices();
    }

    @ParameterizedTest
    @MethodSource("devices")
    void vectorsPairAsSinglePointsDo(String device) {
        try (Engine engine = Engine.open(device);
                Scope scope = engine.scope()) {
            for (Pairing pairing : List.of(Bls12381.PAIRING, Bn254.PAIRING)) {
                FieldVector left =
                        scope.vector(pairing.scalarField(), 0, 0, 5).concat(scope.random(pairing.scalarField(), 67, 1));
                FieldVector right =
                        scope.vector(pairing.scalarField(), 0, 7, 0).concat(scope.random(pairing.scalarField(), 67, 2));
                PointVector first = scope.multiples(pairing.g1().generator(), left);
                PointVector second = scope.multiples(pairing.g2().generator(), right);
                Pairing.Value base =
                        pairing.apply(pairing.g1().generator(), pairing.g2().generator());
                assertEquals(base.pow(left.mul(right).sum()), first.pairWith(second));
                assertEquals(
                        left.mul(right).rowSums(7).toList().stream()
                                .map(base::pow)
                                .toList(),
                        first.pairRowsWith(second, 7));
                assertTrue(first.slice(0, 3).pairRowsWith(second.slice(0, 3), 1).stream()
                        .allMatch(Pairing.Value::isOne));
                assertTrue(first.slice(0, 0).pairWith(second.slice(0, 0)).isOne());
                assertThrows(InvalidInputException.class, () -> second.pairWith(first));
                assertThrows(InvalidInputException.class, () -> first.pairWith(second.slice(0, 3)));
                assertThrows(InvalidInputException.class, () -> first.pairRowsWith(second, 3));
            }
        }
    }

    @Test
    void judgesEquationsAsBlstDoes() {
        for (int error = 0; error < 2; error++) {
            FieldElement a = Bls12381.FR.random(random);
            Point p = Bls12381.G1.generator().mul(a);
            Point q = Bls12381.G2.generator().mul(a.add(Bls12381.FR.element(error)));
            boolean expected = PT.finalverify(
                    new PT(new P1(p.toBytes(Encoding.ZCASH)), P2.generator()),
                    new PT(P1.generator(), new P2(q.toBytes(Encoding.ZCASH))));
            assertEquals(error == 0, expected);
            assertEquals(
                    expected,
                    Bls12381.PAIRING
                            .product(List.of(p, Bls12381.G1.generator().neg()), List.of(Bls12381.G2.generator(), q))
                            .isOne());
        }
    }
}
