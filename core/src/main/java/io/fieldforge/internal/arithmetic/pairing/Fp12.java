package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.internal.arithmetic.curve.SignedDigits;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** even + odd·w, where w² = v, in a dataflow. */
record Fp12(Fp6 even, Fp6 odd) {
    /** The elements of Fp2 in one. */
    static final int DEGREE = 6;

    /** From its coefficients of 1, w, ..., w⁵. */
    static Fp12 of(Wire xi, Wire... c) {
        return new Fp12(new Fp6(xi, c[0], c[2], c[4]), new Fp6(xi, c[1], c[3], c[5]));
    }

    static Fp12 of(Wire xi, IntFunction<Wire> coefficient) {
        return of(xi, IntStream.range(0, DEGREE).mapToObj(coefficient).toArray(Wire[]::new));
    }

    List<Wire> coefficients() {
        return List.of(even.c0(), odd.c0(), even.c1(), odd.c1(), even.c2(), odd.c2());
    }

    /** Karatsuba. */
    Fp12 mul(Fp12 other) {
        Fp6 low = even.mul(other.even);
        Fp6 high = odd.mul(other.odd);
        Fp6 both = even.add(odd).mul(other.even.add(other.odd));
        return new Fp12(low.add(high.timesV()), both.sub(low.add(high)));
    }

    Fp12 square() {
        Fp6 cross = even.mul(odd);
        Fp6 both = even.add(odd).mul(even.add(odd.timesV()));
        return new Fp12(both.sub(cross.add(cross.timesV())), cross.add(cross));
    }

    /** The power p⁶, which is the inverse in the cyclotomic subgroup. */
    Fp12 conjugate() {
        return new Fp12(even, odd.neg());
    }

    Fp12 inverse() {
        Fp6 scale = even.mul(even).sub(odd.mul(odd).timesV()).inverse();
        return new Fp12(even.mul(scale), odd.mul(scale).neg());
    }

    /** The power p. */
    Fp12 frobenius(Twist twist) {
        List<Wire> c = coefficients();
        return of(
                even.xi(),
                k -> c.get(k).conjugate().mul(twist.frobeniusFactor(even.xi().recorder(), k)));
    }

    /**
     * In the cyclotomic subgroup, with s = w³, (A + B·w + C·w²)² = (3A² − 2Ā) + (3s·C² + 2B̄)·w + (3B² − 2C̄)·w² (Granger and Scott, 2010).
     */
    Fp12 cyclotomicSquare() {
        Fp4 a = squareOf(even.c0(), odd.c1());
        Fp4 b = squareOf(odd.c0(), even.c2());
        Fp4 c = squareOf(even.c1(), odd.c2());
        Fp6 evenSquares = new Fp6(even.xi(), a.low, b.low, c.low);
        Fp6 oddSquares = new Fp6(even.xi(), a.high, b.high, c.high).timesV();
        Fp6 evenExcess = evenSquares.sub(even);
        Fp6 oddExcess = oddSquares.add(odd);
        return new Fp12(
                evenExcess.add(evenExcess).add(evenSquares),
                oddExcess.add(oddExcess).add(oddSquares));
    }

    /** In the cyclotomic subgroup, for any exponent but zero. */
    Fp12 cyclotomicPow(BigInteger exponent) {
        return SignedDigits.multiple(exponent, this, Fp12::conjugate, Fp12::cyclotomicSquare, Fp12::mul);
    }

    Fp12 cyclotomicPow(int exponent) {
        return cyclotomicPow(BigInteger.valueOf(exponent));
    }

    /** low + high·s, where s² = ξ. */
    private record Fp4(Wire low, Wire high) {}

    private Fp4 squareOf(Wire low, Wire high) {
        Wire lowSquare = low.square();
        Wire highSquare = high.square();
        return new Fp4(
                lowSquare.add(even.xi().mul(highSquare)), low.add(high).square().sub(lowSquare.add(highSquare)));
    }
}
