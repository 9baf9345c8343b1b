package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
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
