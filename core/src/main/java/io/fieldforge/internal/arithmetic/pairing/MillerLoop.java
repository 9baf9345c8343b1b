package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Miller's loop of the optimal ate pairing. It walks to a multiple of a point Q of G2 by doubling and adding, and multiplies the
 * values at a point P of G1 of all the lines that it draws. The lines depend on Q alone, so they are drawn apart.
 */
public final class MillerLoop {
    private final TowerRoutines tower;
    private final Family family;
    private final boolean seedIsNegative;

    /** The multiple of Q at which the loop ends. */
    private final BigInteger count;

    private final TowerRoutines.Operation timesLine;

    /** y = slope·x − intercept, as the words of both. */
    public record Line(long[] words) {}

    /** One pair of a product: the words of −x and y of its P, and the lines of its Q. */
    public record Pair(long[] place, List<Line> lines) {}

    public MillerLoop(TowerRoutines tower, Family family, BigInteger seed) {
        this.tower = tower;
        this.family = family;
        seedIsNegative = seed.signum() < 0;
        count = family == Family.BN ? seed.multiply(BigInteger.valueOf(6)).add(BigInteger.TWO) : seed.abs();
        timesLine = family == Family.BN
                ? TowerRoutines.Operation.BY_LINE_OF_DIVIDED_TWIST
                : TowerRoutines.Operation.BY_LINE_OF_MULTIPLIED_TWIST;
    }

    /** All pairs share the squarings. */
    public Fp12 product(List<Pair> pairs) {
        Fp12 f = Fp12.one(tower);
        int line = 0;
        for (int bit = count.bitLength() - 2; bit >= 0; bit--) {
            f = timesLines(f.square(), pairs, line++);
            if (count.testBit(bit)) {
                f = timesLines(f, pairs, line++);
            }
        }
        if (family == Family.BN) {
            f = timesLines(timesLines(f, pairs, line), pairs, line + 1);
        }
        return seedIsNegative ? f.conjugate() : f;
    }

    /** In the order in which {@link #product} takes them. */
    public List<Line> linesOf(Point q) {
        Walk walk = new Walk(q);
        for (int bit = count.bitLength() - 2; bit >= 0; bit--) {
            walk.tangent();
            if (count.testBit(bit)) {
                walk.chord(q.x(), q.y());
            }
        }
        // A BN curve adds π(Q) and −π²(Q), where π is the Frobenius map.
        if (family == Family.BN) {
            FieldElement x = tower.frobenius(q.x(), 2);
            FieldElement y = tower.frobenius(q.y(), 3);
            walk.chord(x, y);
            walk.chord(tower.frobenius(x, 2), tower.frobenius(y, 3).neg());
        }
        return List.copyOf(walk.lines);
    }

    /** Each value lacks a factor in a subfield, which the final exponentiation would remove. */
    private Fp12 timesLines(Fp12 start, List<Pair> pairs, int line) {
        Fp12 f = start;
        for (Pair pair : pairs) {
            f = f.apply(timesLine, pair.lines.get(line).words, pair.place);
        }
        return f;
    }

    /** The running multiple (x, y) of Q, in affine coordinates. */
    private final class Walk {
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
            lines.add(new Line(tower.wordsOf(List.of(slope, intercept))));
            x = slope.square().sub(x).sub(otherX);
            y = intercept.sub(slope.mul(x));
        }
    }
}
