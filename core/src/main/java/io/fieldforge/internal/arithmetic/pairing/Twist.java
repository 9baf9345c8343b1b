package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.Wires;
import io.fieldforge.spi.Lazy;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The curve of a pairing's G2: that of G1, twisted by ξ = real + u. Fp12 is Fp2 with w, where w⁶ = ξ and u² = −1.
 */
public final class Twist {
    private final Family family;
    private final BigInteger seed;
    private final QuadraticField field;
    private final int real;

    /** Entry k is w^(k·(p−1)) = ξ^(k·(p−1)/6). */
    private final Lazy<List<FieldElement>> frobeniusFactors;

    public Twist(Family family, BigInteger seed, QuadraticField field, int real) {
        this.family = family;
        this.seed = seed;
        this.field = field;
        PrimeField prime = field.primeField();
        this.real = real;
        frobeniusFactors = new Lazy<>(() -> {
            FieldElement step = field.element(prime.element(real), prime.one())
                    .pow(prime.modulus().divide(BigInteger.valueOf(Fp12.DEGREE)));
            return Stream.iterate(field.one(), step::mul).limit(Fp12.DEGREE).toList();
        });
    }

    public Family family() {
        return family;
    }

    /** The z of which the family's numbers are polynomials. */
    public BigInteger seed() {
        return seed;
    }

    /** The map ψ: over to the curve of G1, the power p there, and back. On G2 it multiplies by p. */
    public Projective psi(Projective point) {
        IntFunction<Wire> factor = k -> {
            FieldElement forward = frobeniusFactors.get().get(k);
            return Wires.of(point.x().recorder(), family == Family.BN ? forward : forward.inverse());
        };
        return new Projective(
                point.curve(),
                point.x().conjugate().mul(factor.apply(2)),
                point.y().conjugate().mul(factor.apply(3)),
                point.z().conjugate());
    }

    /**
     * From a finite point of the twist to whether it is in G2. On a BLS12 curve that is ψ(Q) = zQ (Scott, 2021). On a BN curve it is
     * (z + 1)Q + ψ(zQ) + ψ²(zQ) = ψ³(2zQ) (Dai, Lin, Zhao and Zhou, 2023).
     */
    public HostDataflow subgroupTest(Curve curve) {
        return Wires.dataflow(field, recorder -> {
            Projective q = Wires.equation(recorder, curve).point(recorder.input(2), recorder.input(2));
            Projective zq = q.times(seed);
            Projective difference = family == Family.BLS12
                    ? psi(q).sub(zq)
                    : psi(psi(psi(zq.twice()).sub(zq)).sub(zq)).sub(zq).sub(q);
            return recorder.finish(1, List.of(difference.isInfinity()));
        });
    }

    Wire xi(Recorder recorder) {
        return recorder.constant(List.of(BigInteger.valueOf(real), BigInteger.ONE));
    }

    Wire frobeniusFactor(Recorder recorder, int power) {
        return Wires.of(recorder, frobeniusFactors.get().get(power));
    }
}
