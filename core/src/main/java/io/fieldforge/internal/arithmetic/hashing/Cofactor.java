package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.Endomorphism;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.arithmetic.pairing.HostPairing;
import io.fieldforge.internal.arithmetic.pairing.Twist;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What takes the whole curve into its subgroup: the cofactor, or RFC 9380's h_eff on BLS12-381. */
final class Cofactor {
    /** The points that a candidate for the curve's order must take to infinity. */
    private static final int WITNESSES = 8;

    private final Curve curve;
    private final CurveModel model;

    /** On BLS12-381's G2, it is only what {@link #clear(Projective)} amounts to. */
    private final BigInteger factor;

    /** Throws if the curve's order cannot be found without counting its points. */
    Cofactor(Curve curve) {
        this.curve = curve;
        model = HostCurve.of(curve).model();
        factor = curve.equals(Bls12381.G1)
                ? BigInteger.ONE.subtract(blsTwist().seed())
                : curve.equals(Bls12381.G2) ? BigInteger.ONE : find();
    }

    /** On BLS12-381's G2, that is (z² − z − 1)·P + (z − 1)·ψ(P) + ψ²(2P) (Budroni and Pintore, 2017). */
    Projective clear(Projective point) {
        if (!curve.equals(Bls12381.G2)) {
            return point.times(factor);
        }
        Twist twist = blsTwist();
        Projective part = point.times(twist.seed()).add(twist.psi(point));
        return part.times(twist.seed()).sub(part).sub(point).add(twist.psi(twist.psi(point.twice())));
    }

    /** The image of a sum. Points of order 2 would trip the formula for the sum, so where there are any, they are cleared first. */
    Projective clearSum(Projective first, Projective second) {
        return factor.testBit(0) ? clear(first.add(second)) : clear(first).add(clear(second));
    }

    /** By Hasse's bound, the curve has within 2√q of q + 1 points. */
    private BigInteger find() {
        BigInteger q = model.field().order();
        BigInteger r = curve.scalarField().modulus();
        if (r.pow(2).compareTo(q.shiftLeft(4)) > 0) {
            return q.add(BigInteger.ONE).add(r.shiftRight(1)).divide(r);
        }
        List<BigInteger> orders = model.hasA()
                ? List.of()
                : Endomorphism.traces(
                                curve.baseField().primeField().modulus(),
                                curve.baseField().degree())
                        .map(q.add(BigInteger.ONE)::subtract)
                        .filter(order -> order.mod(r).signum() == 0
                                && witnesses()
                                        .allMatch(point -> model.isInfinity(Rows.of(model.multiply(point, order)), 0)))
                        .distinct()
                        .toList();
        if (orders.size() != 1) {
            throw new InvalidInputException("the cofactor of " + curve
                    + " is unknown: it is found where a = 0, or where the order is above 4√q");
        }
        return orders.getFirst().divide(r);
    }

    private Stream<long[]> witnesses() {
        Random random = new Random(1);
        return Stream.generate(() -> Arrays.copyOf(
                        HostField.of(curve.baseField()).words(curve.baseField().random(random)), model.pointWords()))
                .filter(point -> model.recoverY(1, Rows.of(point), SignRule.PARITY, _ -> false)
                        .isEmpty())
                .limit(WITNESSES);
    }

    private static Twist blsTwist() {
        return HostPairing.of(Bls12381.PAIRING).twist();
    }
}
