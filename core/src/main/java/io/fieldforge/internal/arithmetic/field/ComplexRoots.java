package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import java.math.BigInteger;
import java.util.List;

/**
 * Square roots in Fp[u]/(u² + 1), where p = 3 mod 4, from two powers in Fp: a third of the work of one power in Fp². If a is (x + yu)², its
 * norm is α² for α = x² + y², and so x² = (a₀ + α)/2 and y = a₁/2x (Scott, 2020: A note on the calculation of some functions in finite fields).
 */
public final class ComplexRoots {
    private ComplexRoots() {}

    public static boolean serve(FieldType type) {
        return type instanceof FieldType.Quadratic(BigInteger p, BigInteger nonResidue)
                && nonResidue.add(BigInteger.ONE).mod(p).signum() == 0;
    }

    /** A root of the norm if a is a square, and else a root of the norm's negative. */
    public static Wire rootOfNorm(Wire a) {
        Wire norm = a.norm();
        return inverseRoot(norm).mul(norm);
    }

    /** A root of a, given one of its norm. */
    public static Wire root(Wire a, Wire alpha) {
        Wire half = a.recorder()
                .constant(List.of(a.recorder().modulus().shiftRight(1).add(BigInteger.ONE)));
        Wire mean = a.real().add(alpha).mul(half);
        // Only an element of Fp can cancel its α, and then the other root of the norm serves.
        Wire delta = mean.isZero().select(a.real(), mean);
        Wire inverse = inverseRoot(delta);
        Wire first = inverse.mul(delta);
        Wire second = inverse.mul(half).mul(a.imaginary());
        // If δ is no square, then α had the wrong sign, and these are the coefficients of the root over u.
        return first.square()
                .isEqualTo(delta)
                .select(first.withImaginary(second), second.neg().withImaginary(first));
    }

    /** a^((p − 3)/4), whose square is 1/a or −1/a. */
    private static Wire inverseRoot(Wire a) {
        return a.pow(a.recorder().modulus().shiftRight(2));
    }
}
