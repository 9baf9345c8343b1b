package io.fieldforge.algebra;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;

/** even + odd·w over Fp6, where w² = v; so w⁶ = ξ. */
record Fp12(Fp6 even, Fp6 odd) {
    /** From the coefficients of 1, w, ..., w⁵. */
    static Fp12 of(Xi xi, IntFunction<FieldElement> coefficient) {
        return new Fp12(
                new Fp6(xi, coefficient.apply(0), coefficient.apply(2), coefficient.apply(4)),
                new Fp6(xi, coefficient.apply(1), coefficient.apply(3), coefficient.apply(5)));
    }

    static Fp12 one(Xi xi) {
        return of(xi, k -> k == 0 ? xi.field().one() : xi.field().zero());
    }

    FieldElement coefficient(int power) {
        Fp6 half = power % 2 == 0 ? even : odd;
        return power < 2 ? half.c0() : power < 4 ? half.c1() : half.c2();
    }

    Fp12 mul(Fp12 other) {
        Fp6 low = even.mul(other.even);
        Fp6 high = odd.mul(other.odd);
        return new Fp12(
                low.add(high.timesV()),
                even.add(odd).mul(other.even.add(other.odd)).sub(low).sub(high));
    }

    Fp12 square() {
        Fp6 cross = even.mul(odd);
        return new Fp12(even.add(odd).mul(even.add(odd.timesV())).sub(cross).sub(cross.timesV()), cross.add(cross));
    }

    /** The power p⁶, which is the inverse in the cyclotomic subgroup. */
    Fp12 conjugate() {
        return new Fp12(even, odd.neg());
    }

    Fp12 inverse() {
        Fp6 scale = even.mul(even).sub(odd.mul(odd).timesV()).inverse();
        return new Fp12(even.mul(scale), odd.neg().mul(scale));
    }

    /** For an element of the cyclotomic subgroup. */
    Fp12 cyclotomicPow(BigInteger exponent) {
        BigInteger magnitude = exponent.abs();
        Fp12 power = magnitude.signum() == 0 ? one(even.xi()) : this;
        for (int bit = magnitude.bitLength() - 2; bit >= 0; bit--) {
            power = magnitude.testBit(bit) ? power.cyclotomicSquare().mul(this) : power.cyclotomicSquare();
        }
        return exponent.signum() < 0 ? power.conjugate() : power;
    }

    Fp12 cyclotomicPow(int exponent) {
        return cyclotomicPow(BigInteger.valueOf(exponent));
    }

    /** Granger and Scott (2010): with s = w³, (A + B·w + C·w²)² = (3A² − 2Ā) + (3s·C² + 2B̄)·w + (3B² − 2C̄)·w². */
    private Fp12 cyclotomicSquare() {
        Xi xi = even.xi();
        FieldElement[] low = new FieldElement[3];
        FieldElement[] high = new FieldElement[3];
        for (int k = 0; k < 3; k++) {
            FieldElement lowSquare = coefficient(k).square();
            FieldElement highSquare = coefficient(k + 3).square();
            low[k] = lowSquare.add(xi.times(highSquare));
            high[k] = coefficient(k)
                    .add(coefficient(k + 3))
                    .square()
                    .sub(lowSquare)
                    .sub(highSquare);
        }
        List<FieldElement> squares = List.of(low[0], xi.times(high[2]), low[1], high[0], low[2], high[1]);
        return of(xi, k -> {
            FieldElement square = squares.get(k);
            return (k % 2 == 0 ? square.sub(coefficient(k)) : square.add(coefficient(k)))
                    .doubled()
                    .add(square);
        });
    }
}
