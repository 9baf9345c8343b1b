package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.pairing.Family;
import io.fieldforge.internal.arithmetic.pairing.FinalExponentiation;
import io.fieldforge.internal.arithmetic.pairing.Fp12;
import io.fieldforge.internal.arithmetic.pairing.MillerLoop;
import io.fieldforge.internal.arithmetic.pairing.TowerRoutines;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bilinear map from two curves, on the host: {@link Bls12381#PAIRING} or {@link Bn254#PAIRING}. It is a fixed power
 * of the optimal ate pairing, so its values compare with each other, and not with another library's.
 *
 * {@snippet :
 * Pairing e = Bn254.PAIRING;
 * Point p = e.g1().generator();
 * Point q = e.g2().generator();
 * boolean holds = e.product(List.of(p.mul(6), p.mul(-2)), List.of(q, q.mul(3))).isOne();
 * }
 */
public final class Pairing {
    private final Curve g1;
    private final Curve g2;
    private final TowerRoutines tower;
    private final MillerLoop loop;
    private final FinalExponentiation finalExponentiation;

    /** An element of the target group. */
    public static final class Value {
        private final Pairing pairing;
        private final Fp12 element;

        private Value(Pairing pairing, Fp12 element) {
            this.pairing = pairing;
            this.element = element;
        }

        /**
         * Returns the product of this and another value.
         *
         * @throws InvalidInputException if it is a value of another pairing
         */
        public Value mul(Value other) {
            if (other.pairing != pairing) {
                throw new InvalidInputException(
                        "expected a value of the " + pairing + ", but got one of the " + other.pairing);
            }
            return new Value(pairing, element.mul(other.element));
        }

        /**
         * Returns this to the power of a scalar.
         *
         * @param scalar the exponent, in the pairing's scalar field
         */
        public Value pow(FieldElement scalar) {
            return new Value(
                    pairing,
                    element.cyclotomicPow(scalar.in(pairing.g1.scalarField()).toBigInteger()));
        }

        /** Returns whether this is the neutral element. */
        public boolean isOne() {
            return element.equals(Fp12.one(pairing.tower));
        }

        /** Returns the six coefficients in Fp2 of 1, w, ..., w⁵, where w⁶ is 9 + u on BN254 and 1 + u on BLS12-381. */
        public List<FieldElement> coefficients() {
            return element.coefficients();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Value value && element.equals(value.element);
        }

        @Override
        public int hashCode() {
            return element.hashCode();
        }
    }

    Pairing(Curve g1, Curve g2, Family family, BigInteger seed, TowerRoutines tower) {
        this.g1 = g1;
        this.g2 = g2;
        this.tower = tower;
        this.loop = new MillerLoop(tower, family, seed);
        this.finalExponentiation = new FinalExponentiation(family, seed);
    }

    /** Returns the curve of the first argument. */
    public Curve g1() {
        return g1;
    }

    /** Returns the curve of the second argument. */
    public Curve g2() {
        return g2;
    }

    /** Returns the scalar field of both. */
    public PrimeField scalarField() {
        return g1.scalarField();
    }

    /**
     * Returns e(p, q).
     *
     * @param p a point of G1
     * @param q a point of G2
     */
    public Value apply(Point p, Point q) {
        return product(List.of(p), List.of(q));
    }

    /**
     * Returns the product of e(first[i], second[i]), with one Miller loop and one final exponentiation.
     *
     * @param first points of G1
     * @param second as many points of G2
     * @throws InvalidInputException if the lists differ in length, or a point is on another curve
     */
    public Value product(List<Point> first, List<Point> second) {
        if (first.size() != second.size()) {
            throw new InvalidInputException("the lengths differ: " + first.size() + " and " + second.size());
        }
        List<MillerLoop.Pair> pairs = new ArrayList<>();
        for (int i = 0; i < first.size(); i++) {
            Point p = first.get(i).on(g1);
            Point q = second.get(i).on(g2);
            if (!p.isInfinity() && !q.isInfinity()) {
                pairs.add(new MillerLoop.Pair(FieldElement.join(p.x().neg(), p.y()), q.lines(loop::linesOf)));
            }
        }
        return new Value(this, finalExponentiation.apply(loop.product(pairs)));
    }

    @Override
    public String toString() {
        return "pairing of " + g1 + " and " + g2;
    }
}
