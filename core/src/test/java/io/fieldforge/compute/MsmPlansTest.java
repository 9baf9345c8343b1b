package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmPlan;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Forces the plans that only large input on a large GPU would reach, with the limbs of a GPU. */
class MsmPlansTest extends OnEveryDevice {
    private static final Curve CURVE = Bn254.G1;

    @Test
    void everyWindowSizeGivesTheSameSumInOneRoundAndInSeveral() {
        try (Engine own = withGpuLimbs()) {
            for (int width = 1; width <= MsmPlan.MAX_WINDOW_BITS; width++) {
                ForcedPlan plan = ForcedPlan.NONE.withWindowBits(width);
                // Wide windows have millions of buckets each, so their scalars span only two, or one.
                int bits = width <= 12 ? 253 : width <= 21 ? width + 5 : width - 1;
                check(own, width % 2 == 0 && width < 22 ? plan : plan.sortingTwice(), 150, bits);
                if (width <= 16) {
                    check(own, width % 2 == 0 ? plan.sortingTwice() : plan, 150, bits);
                }
            }
        }
    }

    @Test
    void aSortOfManyTilesAndAffineChainsOfAnyLengthAgree() {
        try (Engine own = withGpuLimbs()) {
            for (int length : new int[] {1, 2, 3, 8, 41}) {
                check(
                        own,
                        ForcedPlan.NONE
                                .withWindowBits(length < 3 ? 13 : 5)
                                .withChainLength(length)
                                .sortingTwice(),
                        3001,
                        60);
            }
        }
    }

    @Test
    void transformsWithTheLimbsOfAGpuMatchTheReference() {
        try (Engine own = withGpuLimbs()) {
            for (PrimeField field : List.of(Bn254.FR, SmallFields.GOLDILOCKS)) {
                Domain domain = Domain.of(field, 1 << 13).coset(field.generator());
                FieldVector x = own.scope().random(field, domain.size(), 1);
                assertEquals(
                        Naive.polynomials(field)
                                .transform(
                                        Naive.of(x),
                                        domain.root().toBigInteger(),
                                        domain.shift().toBigInteger()),
                        Naive.of(x.ntt(domain)));
            }
        }
    }

    private Engine withGpuLimbs() {
        return Engine.builder()
                .device(engine.device())
                .limbWidth(LimbWidth.BITS_32)
                .open();
    }

    private void check(Engine own, ForcedPlan plan, int terms, int bits) {
        PrimeField field = CURVE.scalarField();
        List<BigInteger> logs =
                random.longs(terms, -20, 20).mapToObj(BigInteger::valueOf).toList();
        List<BigInteger> scalars = logs.stream()
                .map(_ -> new BigInteger(bits, random).subtract(BigInteger.ONE.shiftLeft(bits - 1)))
                .toList();
        try (Scope brief = own.scope()) {
            PointVector points = brief.points(
                    CURVE,
                    logs.stream()
                            .map(log -> CURVE.generator().mul(log.longValue()))
                            .toList());
            Point sum = plan.run(() -> points.msm(brief.vector(field, Naive.elements(field, scalars))));
            assertEquals(
                    Naive.multiple(CURVE, Naive.polynomials(field).innerProduct(logs, scalars)),
                    Naive.of(sum),
                    plan::toString);
        }
    }
}
