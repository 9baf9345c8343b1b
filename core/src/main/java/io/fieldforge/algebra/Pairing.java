package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.formula.Tower;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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
    private final Family family;
    private final BigInteger seed;
    private final Xi xi;
    private final QuadraticField fp2;
    /** Entry k is w^(k·(p−1)) = ξ^(k·(p−1)/6). */
    private volatile @Nullable List<FieldElement> frobeniusFactors;

    /** The BLS12 curve here has a twist that multiplies b by ξ, and the BN curve one that divides it. */
    enum Family {
        BLS12,
        BN
    }

    /** y = slope·x − intercept, as the words of both. */
    record Line(long[] words) {}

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
         * @param other the other operand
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
            return element.equals(Fp12.one(pairing.xi));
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

    Pairing(Curve g1, Curve g2, Family family, BigInteger seed, Xi xi) {
        this.g1 = g1;
        this.g2 = g2;
        this.family = family;
        this.seed = seed;
        this.xi = xi;
        this.fp2 = xi.field();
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
        List<Iterator<UnaryOperator<Fp12>>> walks = new ArrayList<>();
        for (int i = 0; i < first.size(); i++) {
            Point p = first.get(i).on(g1);
            Point q = second.get(i).on(g2);
            if (!p.isInfinity() && !q.isInfinity()) {
                long[] place = FieldElement.join(p.x().neg(), p.y());
                walks.add(q.lines(this::linesOf).stream()
                        .map(line -> timesValueAt(line, place))
                        .iterator());
            }
        }
        return new Value(this, finalExponentiation(millerLoop(walks)));
    }

    @Override
    public String toString() {
        return "pairing of " + g1 + " and " + g2;
    }

    private Fp12 millerLoop(List<Iterator<UnaryOperator<Fp12>>> walks) {
        BigInteger count = loopCount();
        Fp12 f = Fp12.one(xi);
        for (int bit = count.bitLength() - 2; bit >= 0; bit--) {
            f = f.square();
            for (Iterator<UnaryOperator<Fp12>> lines : walks) {
                f = lines.next().apply(f);
                f = count.testBit(bit) ? lines.next().apply(f) : f;
            }
        }
        for (Iterator<UnaryOperator<Fp12>> lines : walks) {
            while (lines.hasNext()) {
                f = lines.next().apply(f);
            }
        }
        return seed.signum() < 0 ? f.conjugate() : f;
    }

    private BigInteger loopCount() {
        return family == Family.BN ? seed.multiply(BigInteger.valueOf(6)).add(BigInteger.TWO) : seed.abs();
    }

    private List<Line> linesOf(Point q) {
        BigInteger count = loopCount();
        Walk walk = new Walk(q);
        for (int bit = count.bitLength() - 2; bit >= 0; bit--) {
            walk.tangent();
            if (count.testBit(bit)) {
                walk.chord(q.x(), q.y());
            }
        }
        if (family == Family.BN) {
            FieldElement x = frobenius(q.x(), 2);
            FieldElement y = frobenius(q.y(), 3);
            walk.chord(x, y);
            walk.chord(frobenius(x, 2), frobenius(y, 3).neg());
        }
        return List.copyOf(walk.lines);
    }

    /** Multiplies by a line's value at a point, up to a factor that the final exponentiation removes. */
    private UnaryOperator<Fp12> timesValueAt(Line line, long[] negatedXAndY) {
        Xi.Operation operation =
                family == Family.BN ? Xi.Operation.BY_LINE_OF_DIVIDED_TWIST : Xi.Operation.BY_LINE_OF_MULTIPLIED_TWIST;
        return f -> f.apply(operation, line.words, negatedXAndY);
    }

    private Fp12 finalExponentiation(Fp12 value) {
        Fp12 unitary = value.conjugate().mul(value.inverse());
        Fp12 f = frobenius(frobenius(unitary)).mul(unitary);
        return family == Family.BN ? hardPartOfBn(f) : hardPartOfBls12(f);
    }

    /** 3·(p⁴ − p² + 1)/r = (z − 1)²·(z + p)·(z² + p² − 1) + 3 (Hayashida, Hayasaka and Teruya, 2020). */
    private Fp12 hardPartOfBls12(Fp12 f) {
        Fp12 a = f.cyclotomicPow(seed).mul(f.conjugate());
        a = a.cyclotomicPow(seed).mul(a.conjugate());
        a = a.cyclotomicPow(seed).mul(frobenius(a));
        return a.cyclotomicPow(seed)
                .cyclotomicPow(seed)
                .mul(frobenius(frobenius(a)))
                .mul(a.conjugate())
                .mul(f.cyclotomicPow(3));
    }

    /** (p⁴ − p² + 1)/r = p³ + (6z² + 1)·p² − (36z³ + 18z² + 12z − 1)·p − (36z³ + 30z² + 18z + 2) (Scott et al., 2009). */
    private Fp12 hardPartOfBn(Fp12 f) {
        Fp12 z = f.cyclotomicPow(seed);
        Fp12 zz = z.cyclotomicPow(seed);
        Fp12 top = zz.cyclotomicPow(seed).cyclotomicPow(-36);
        Fp12 power = frobenius(f).mul(zz.cyclotomicPow(6)).mul(f);
        power = frobenius(power)
                .mul(top)
                .mul(zz.cyclotomicPow(-18))
                .mul(z.cyclotomicPow(-12))
                .mul(f);
        return frobenius(power)
                .mul(top)
                .mul(zz.cyclotomicPow(-30))
                .mul(z.cyclotomicPow(-18))
                .mul(f.cyclotomicPow(-2));
    }

    private Fp12 frobenius(Fp12 f) {
        return f.frobenius(Fp12.of(xi, frobeniusFactors()));
    }

    /** The coefficient of w^power in (c·w^power)^p. */
    private FieldElement frobenius(FieldElement c, int power) {
        List<FieldElement> parts = c.coefficients();
        return fp2.element(parts.get(0), parts.get(1).neg())
                .mul(frobeniusFactors().get(power));
    }

    private List<FieldElement> frobeniusFactors() {
        List<FieldElement> factors = frobeniusFactors;
        if (factors == null) {
            FieldElement step = xi.value().pow(fp2.primeField().modulus().divide(BigInteger.valueOf(Tower.DEGREE)));
            factors = Stream.iterate(fp2.one(), step::mul).limit(Tower.DEGREE).toList();
            frobeniusFactors = factors;
        }
        return factors;
    }

    /** The running multiple (x, y) of q. It is affine, as an inversion costs no more than projective steps would. */
    private static final class Walk {
        private final List<Line> lines = new ArrayList<>();
        private FieldElement x;
        private FieldElement y;

        Walk(Point q) {
            x = q.x();
            y = q.y();
        }

        void tangent() {
            FieldElement square = x.square();
            step(square.doubled().add(square).div(y.doubled()), x);
        }

        void chord(FieldElement otherX, FieldElement otherY) {
            step(otherY.sub(y).div(otherX.sub(x)), otherX);
        }

        private void step(FieldElement slope, FieldElement otherX) {
            FieldElement intercept = slope.mul(x).sub(y);
            lines.add(new Line(FieldElement.join(slope, intercept)));
            x = slope.square().sub(x).sub(otherX);
            y = intercept.sub(slope.mul(x));
        }
    }
}
