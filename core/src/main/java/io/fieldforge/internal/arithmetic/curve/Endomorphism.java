package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The map φ(x, y) = (β·x, y) of a curve with a = 0, which multiplies the subgroup by λ, and what Gallant, Lambert and
 * Vanstone's method needs to write a scalar k as k₁ + k₂·λ with halves of half its length: k₂ = Σ round(k·gᵢ/2^s)·mᵢ,
 * where 2^s is the size of the scalar's words.
 *
 * @param kernel (m, n) with m + n·λ ≡ 0 and m² − m·n + n² = r. The map m + n·φ has degree r, so its kernel is the
 *     subgroup and nothing more.
 * @param quotients g₁ and g₂
 * @param multipliers m₁ and m₂, modulo r
 */
public record Endomorphism(
        long[] beta,
        BigInteger lambda,
        Vector kernel,
        List<BigInteger> quotients,
        List<BigInteger> multipliers,
        ScalarSplit split) {

    /** The Eisenstein integer m + n·λ. */
    public record Vector(BigInteger m, BigInteger n) {
        /** The product with the sixth root of unity 1 + λ. */
        Vector rotate() {
            return new Vector(m.subtract(n), m);
        }

        int weight() {
            return m.bitCount() + n.bitCount();
        }
    }

    /** The endomorphism of the subgroup that {@code generator} spans, if there is one. */
    public static @Nullable Endomorphism find(CurveModel curve, long[] generator) {
        FieldArithmetic field = curve.field();
        BigInteger order = curve.scalars().order();
        BigInteger lambda = cubeRootOfUnity(order);
        BigInteger root = cubeRootOfUnity(field.prime().order());
        if (curve.hasA() || lambda == null || root == null) {
            return null;
        }
        long[] image = curve.multiply(generator, lambda);
        for (BigInteger candidate : List.of(root, root.pow(2))) {
            long[] beta = field.valueOf(candidate);
            long[] mapped = generator.clone();
            field.multiply(1, Rows.of(mapped), Rows.of(generator), Rows.of(beta));
            if (Arrays.equals(mapped, image)) {
                return of(beta, lambda, curve.scalars());
            }
        }
        return null;
    }

    /** The traces of Frobenius that a curve with a = 0 can have, over the field of p elements or that of p². */
    public static Stream<BigInteger> traces(BigInteger p, int degree) {
        BigInteger root = cubeRootOfUnity(p);
        if (root == null) {
            return degree == 1
                    ? Stream.of(BigInteger.ZERO)
                    : IntStream.rangeClosed(-2, 2).mapToObj(k -> p.multiply(BigInteger.valueOf(k)));
        }
        // Frobenius is an Eisenstein integer of norm p, or its square, times a unit.
        Vector prime = shortestVector(root, p);
        Vector square = new Vector(
                prime.m.pow(2).subtract(prime.n.pow(2)),
                prime.m.shiftLeft(1).subtract(prime.n).multiply(prime.n));
        return Stream.iterate(degree == 1 ? prime : square, Vector::rotate)
                .limit(6)
                .map(frobenius -> frobenius.m.shiftLeft(1).subtract(frobenius.n));
    }

    private static Endomorphism of(long[] beta, BigInteger lambda, PrimeArithmetic scalars) {
        BigInteger order = scalars.order();
        int shift = Long.SIZE * scalars.words();
        Vector kernel = Stream.iterate(shortestVector(lambda, order), Vector::rotate)
                .limit(6)
                .filter(vector -> vector.m.signum() > 0 && vector.n.signum() >= 0)
                .min(Comparator.comparingInt(Vector::weight))
                .orElseThrow();
        // The basis (kernel, other) has determinant r, so (k, 0) = k·other.n/r · kernel − k·kernel.n/r · other.
        Vector other = kernel.rotate();
        Function<BigInteger, BigInteger> quotient =
                value -> value.shiftLeft(shift).divide(order);
        List<BigInteger> quotients = List.of(quotient.apply(other.n), quotient.apply(kernel.n));
        List<BigInteger> multipliers = List.of(kernel.n.negate().mod(order), other.n);
        return new Endomorphism(
                beta, lambda, kernel, quotients, multipliers, new ScalarSplit(scalars, lambda, quotients, multipliers));
    }

    /** Lagrange's reduction of the lattice of m + n·λ ≡ 0 under the Eisenstein norm. */
    private static Vector shortestVector(BigInteger lambda, BigInteger order) {
        Vector longer = new Vector(order, BigInteger.ZERO);
        Vector shorter = new Vector(lambda.negate(), BigInteger.ONE);
        while (twiceProduct(shorter, shorter).compareTo(twiceProduct(longer, longer)) < 0) {
            BigInteger norm = twiceProduct(shorter, shorter);
            BigInteger rounded = twiceProduct(longer, shorter).add(norm.shiftRight(1));
            BigInteger steps = rounded.subtract(rounded.mod(norm)).divide(norm);
            Vector rest = new Vector(
                    longer.m.subtract(steps.multiply(shorter.m)), longer.n.subtract(steps.multiply(shorter.n)));
            longer = shorter;
            shorter = rest;
        }
        return longer;
    }

    private static BigInteger twiceProduct(Vector a, Vector b) {
        return a.m.multiply(b.m.shiftLeft(1).subtract(b.n))
                .add(a.n.multiply(b.n.shiftLeft(1).subtract(b.m)));
    }

    private static @Nullable BigInteger cubeRootOfUnity(BigInteger prime) {
        BigInteger[] third = prime.subtract(BigInteger.ONE).divideAndRemainder(BigInteger.valueOf(3));
        if (third[1].signum() != 0) {
            return null;
        }
        return Stream.iterate(BigInteger.TWO, BigInteger.ONE::add)
                .map(base -> base.modPow(third[0], prime))
                .filter(root -> !root.equals(BigInteger.ONE))
                .findFirst()
                .orElseThrow();
    }
}
