package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.arithmetic.pairing.HostPairing;
import io.fieldforge.internal.arithmetic.pairing.Twist;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Lazy;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bilinear map from two curves, on the host: {@link Bls12381#PAIRING} or {@link Bn254#PAIRING}. It is a fixed power of the optimal ate
 * pairing, so its values compare with each other, and not with another library's. Many pairs take all cores; for a device, see
 * {@code PointVector.pairWith}.
 *
 * {@snippet :
 * Pairing e = Bn254.PAIRING;
 * Point p = e.g1().generator();
 * Point q = e.g2().generator();
 * boolean holds = e.product(List.of(p.mul(6), p.mul(-2)), List.of(q, q.mul(3))).isOne();
 * }
 */
public final class Pairing extends HostPairing.Owner {
    private final Curve g1;
    private final Curve g2;
    private final HostPairing host = HostPairing.of(this);

    /** An element of the target group. */
    public static final class Value {
        private final Pairing pairing;
        private final long[] words;

        private Value(Pairing pairing, long[] words) {
            this.pairing = pairing;
            this.words = words;
        }

        /**
         * Returns the product of this and another value.
         *
         * @throws InvalidInputException if it is a value of another pairing
         */
        public Value mul(Value other) {
            return new Value(pairing, pairing.multiply(words, other.pairing, other.words));
        }

        /**
         * Returns this to the power of a scalar.
         *
         * @param scalar the exponent, in the pairing's scalar field
         */
        public Value pow(FieldElement scalar) {
            BigInteger exponent = scalar.in(pairing.scalarField()).toBigInteger();
            HostDataflow square = pairing.host.square();
            long[] power = pairing.host.one();
            for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
                power = square.apply(power);
                power = exponent.testBit(bit) ? pairing.multiply(power, pairing, words) : power;
            }
            return new Value(pairing, power);
        }

        /** Returns whether this is the neutral element. */
        public boolean isOne() {
            return Arrays.equals(words, pairing.host.one());
        }

        /** Returns the six coefficients in Fp2 of 1, w, ..., w⁵, where w⁶ is 9 + u on BN254 and 1 + u on BLS12-381. */
        public List<FieldElement> coefficients() {
            Field field = pairing.g2.baseField();
            Rows parts = new Rows(words, 0, field.arithmetic().words());
            return IntStream.range(0, words.length / parts.step())
                    .mapToObj(k -> new FieldElement(field, parts.get(k, parts.step())))
                    .toList();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Value value && Arrays.equals(words, value.words);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(words);
        }
    }

    /**
     * A product of pairings before its final exponentiation, which costs as much as two pairs do. So threads or devices can each take some
     * pairs, and share one. Many of these stand for the same {@link Value}, so they do not compare.
     */
    public static final class MillerValue {
        private final Pairing pairing;
        private final long[] words;

        private MillerValue(Pairing pairing, long[] words) {
            this.pairing = pairing;
            this.words = words;
        }

        /**
         * Returns the value of the pairs of both.
         *
         * @throws InvalidInputException if it is a value of another pairing
         */
        public MillerValue mul(MillerValue other) {
            return new MillerValue(pairing, pairing.multiply(words, other.pairing, other.words));
        }

        /** Returns the product of the pairings. */
        public Value finalExponentiation() {
            return new Value(pairing, pairing.host.finalExponentiation().apply(words));
        }
    }

    /** A point of G2 with the lines of its Miller loop, which take 13 KB. A pair with it then costs two thirds. */
    public static final class Prepared {
        private final Point point;
        private final Lazy<long[]> lines;

        private Prepared(Point point, Lazy<long[]> lines) {
            this.point = point;
            this.lines = lines;
        }

        /** Returns the point. */
        public Point point() {
            return point;
        }

        long[] lines() {
            return lines.get();
        }
    }

    Pairing(Curve g1, Curve g2, Twist twist) {
        super(g2, twist);
        this.g1 = g1;
        this.g2 = g2;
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
     * Returns the product of e(first[i], second[i]), with one final exponentiation.
     *
     * @param first points of G1
     * @param second as many points of G2
     * @throws InvalidInputException if the lists differ in length, or a point is on another curve
     */
    public Value product(List<Point> first, List<Point> second) {
        return pairs().addAll(first, second).product();
    }

    /** Returns an empty list of pairs, for a product with prepared points, or for its Miller loop alone. */
    public PairingProduct pairs() {
        return new PairingProduct(this);
    }

    /** Prepares a point of G2 for many pairings. Its lines are drawn on first need, which takes as long as they save in two to six. */
    public Prepared prepare(Point q) {
        return new Prepared(q.on(g2), new Lazy<>(() -> host.lines().apply(q.words())));
    }

    @Override
    public String toString() {
        return "pairing of " + g1 + " and " + g2;
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected MillerValue millerValueOf(long[] words) {
        return new MillerValue(this, words);
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected Value valueOf(long[] words) {
        return new Value(this, words);
    }

    long[] multiply(long[] first, Pairing ofSecond, long[] second) {
        if (ofSecond != this) {
            throw new InvalidInputException("expected a value of the " + this + ", but got one of the " + ofSecond);
        }
        long[] both = Arrays.copyOf(first, 2 * first.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return host.product(2).apply(both);
    }
}
