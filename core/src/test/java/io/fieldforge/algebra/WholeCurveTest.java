package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Samples;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WholeCurveTest {
    private final Random random = new Random(3);

    @Test
    void sumsAndMsmsFollowFromTheLogarithms() {
        for (Curve curve : List.of(Bls12381.G1, Bn254.G2, P256.CURVE)) {
            PrimeField field = curve.scalarField();
            List<FieldElement> pool = List.of(
                    field.zero(),
                    field.one(),
                    field.element(-1),
                    field.element(2),
                    field.random(random),
                    field.random(random));
            Map<FieldElement, Point> multiples =
                    pool.stream().collect(Collectors.toMap(log -> log, curve.generator()::mul));
            for (int count : new int[] {0, 1, 2, 33, 2100}) {
                List<FieldElement> logs =
                        random.ints(count, 0, pool.size()).mapToObj(pool::get).toList();
                List<FieldElement> scalars = random.ints(count, 0, 2 * pool.size())
                        .mapToObj(i -> i < pool.size() ? pool.get(i) : field.random(random))
                        .toList();
                List<Point> points = logs.stream().map(multiples::get).toList();
                assertEquals(
                        curve.generator().mul(logs.stream().reduce(field.zero(), FieldElement::add)),
                        curve.sum(points));
                assertEquals(
                        curve.generator()
                                .mul(IntStream.range(0, count)
                                        .mapToObj(i -> logs.get(i).mul(scalars.get(i)))
                                        .reduce(field.zero(), FieldElement::add)),
                        curve.msm(points, scalars));
            }
            assertThrows(InvalidInputException.class, () -> curve.msm(List.of(curve.generator()), List.of()));
            assertThrows(InvalidInputException.class, () -> curve.sum(List.of(Pasta.PALLAS.generator())));
        }
    }

    /** r times a random point has none of the subgroup in it, and its multiples reach the small orders that a flawed test would let through. */
    @Test
    void theTestOfG2AgreesWithMultiplyingByTheOrder() {
        Map<Curve, List<Integer>> smallOrders =
                Map.of(Bls12381.G2, List.of(13, 23, 2713, 11953, 262069), Bn254.G2, List.of(10069, 5864401));
        BigInteger ofBls = new BigInteger(
                "5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa628f1cb4d9e82ef21537e293a6691ae1616ec6e786f0c70cf1c38e31c7238e5",
                16);
        smallOrders.forEach((curve, orders) -> {
            BigInteger r = curve.scalarField().modulus();
            BigInteger cofactor =
                    curve.equals(Bn254.G2) ? Bn254.FP.modulus().shiftLeft(1).subtract(r) : ofBls;
            CurvePoint any = randomPoint(curve);
            assertFalse(any.isInSubgroup());
            assertTrue(Samples.times(any, cofactor).isInSubgroup());
            assertEquals(CurvePoint.of(curve.infinity()), Samples.times(CurvePoint.of(any.clearCofactor()), r));
            for (int order : orders) {
                BigInteger rest =
                        cofactor.divide(cofactor.gcd(BigInteger.valueOf(order).pow(2)));
                CurvePoint small = Samples.times(any, rest.multiply(r));
                assertNotEquals(CurvePoint.of(curve.infinity()), small);
                assertFalse(small.isInSubgroup());
                assertThrows(InvalidInputException.class, small.add(CurvePoint.of(curve.generator()))::toSubgroup);
                assertTrue(small.clearCofactor().isInfinity());
            }
        });
    }

    @Test
    void pointsOfSmallOrderAdd() {
        CurvePoint third = CurvePoint.of(Bls12381.G1, Bls12381.FP.zero(), Bls12381.FP.element(2));
        assertEquals(third.neg(), third.add(third));
        assertEquals(third, CurvePoint.fromBytes(Bls12381.G1, third.toBytes(Encoding.ZCASH), Encoding.ZCASH));
        CurvePoint half = CurvePoint.of(Bls12377.G1, Bls12377.FP.element(-1), Bls12377.FP.zero());
        assertEquals(CurvePoint.of(Bls12377.G1.infinity()), half.add(half));
        assertTrue(half.clearCofactor().isInfinity());
        assertEquals(
                CurvePoint.of(Bls12377.G1.generator()).clearCofactor(),
                half.add(CurvePoint.of(Bls12377.G1.generator())).clearCofactor());
        assertThrows(
                InvalidInputException.class, () -> CurvePoint.of(Bls12381.G1, Bls12381.FP.zero(), Bls12381.FP.zero()));
    }

    private CurvePoint randomPoint(Curve curve) {
        FieldElement x = curve.baseField().random(random);
        return x.pow(3)
                .add(curve.b())
                .sqrt()
                .map(y -> CurvePoint.of(curve, x, y))
                .orElseGet(() -> randomPoint(curve));
    }
}
