package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.curve.SignedDigits;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Miller's loop of the optimal ate pairing, in a dataflow. It walks to a multiple of a point Q of G2 by doubling and adding, and multiplies
 * the values at a point P of G1 of all the lines that it draws. Factors in a subfield are left out or in, since the final exponentiation
 * removes them.
 */
final class MillerLoop {
    private final Twist twist;

    /** Of the multiple of Q at which the loop ends. */
    private final int[] digits;

    /** The line on which ofY·y + ofX·x + constant = 0. */
    record Line(Wire ofY, Wire ofX, Wire constant) {}

    /** One pair of a product: the coordinates of its P, and the lines of its Q in their order. */
    record Pair(Wire x, Wire y, Supplier<Line> lines) {}

    MillerLoop(Twist twist) {
        this.twist = twist;
        BigInteger z = twist.seed();
        digits = SignedDigits.afterTheFirst(
                twist.family() == Family.BN ? z.multiply(BigInteger.valueOf(6)).add(BigInteger.TWO) : z.abs());
    }

    /** How many lines each Q has. */
    int lineCount() {
        return digits.length
                + (int) IntStream.of(digits).filter(digit -> digit != 0).count()
                + (twist.family() == Family.BN ? 2 : 0);
    }

    /** All pairs share the squarings. */
    Fp12 product(List<Pair> pairs) {
        Wire xi = twist.xi(pairs.getFirst().x.recorder());
        Fp12 f = Fp12.of(xi, k -> xi.constant(k == 0 ? 1 : 0));
        for (int digit : digits) {
            f = timesLines(f.square(), pairs);
            if (digit != 0) {
                f = timesLines(f, pairs);
            }
        }
        if (twist.family() == Family.BN) {
            f = timesLines(timesLines(f, pairs), pairs);
        }
        return twist.seed().signum() < 0 ? f.conjugate() : f;
    }

    /** Each is drawn when it is asked for, so that few values are alive. Q has z = 1. */
    Supplier<Line> linesOf(Projective q) {
        Walk walk = new Walk(q);
        Deque<Supplier<Line>> steps = new ArrayDeque<>();
        for (int digit : digits) {
            steps.add(walk::tangent);
            if (digit != 0) {
                steps.add(() -> walk.chord(digit > 0 ? q : q.neg()));
            }
        }
        // A BN curve adds ψ(Q) and −ψ²(Q).
        steps.add(() -> walk.chord(twist.psi(q)));
        steps.add(() -> walk.chord(twist.psi(twist.psi(q)).neg()));
        return () -> steps.remove().get();
    }

    /** Two lines are first multiplied by each other, which takes 23 products in Fp2 for both, in place of 26. */
    private Fp12 timesLines(Fp12 start, List<Pair> pairs) {
        Fp12 f = start;
        for (int i = 0; i < pairs.size(); i += 2) {
            Fp12 lines = nextValue(f.even().xi(), pairs.get(i));
            f = f.mul(i + 1 < pairs.size() ? lines.mul(nextValue(f.even().xi(), pairs.get(i + 1))) : lines);
        }
        return f;
    }

    /** The powers of w are those that bring the twist's points to the curve of G1. */
    private Fp12 nextValue(Wire xi, Pair pair) {
        Line line = pair.lines.get();
        Wire ofY = line.ofY.mul(pair.y);
        Wire ofX = line.ofX.mul(pair.x);
        Wire zero = ofY.constant(0);
        return twist.family() == Family.BN
                ? Fp12.of(xi, ofY, ofX, zero, line.constant, zero, zero)
                : Fp12.of(xi, line.constant, zero, ofX, ofY, zero, zero);
    }

    /** The running multiple T of Q, which is never Q, −Q or infinity where it meets Q. The formulas are Costello, Lange and Naehrig's (2010). */
    private static final class Walk {
        private Projective t;

        Walk(Projective q) {
            t = q;
        }

        Line tangent() {
            Line line = new Line(
                    t.twoYz(), t.x().square().times(3).neg(), t.y().square().sub(t.threeBzz()));
            t = t.twice();
            return line;
        }

        /** The slope is dy/dx. */
        Line chord(Projective q) {
            Wire dy = t.y().sub(q.y().mul(t.z()));
            Wire dx = t.x().sub(q.x().mul(t.z()));
            Wire cube = dx.mul(dx.square());
            Wire g = t.x().mul(dx.square());
            Wire h = cube.add(t.z().mul(dy.square())).sub(g.doubled());
            t = new Projective(t.curve(), dx.mul(h), dy.mul(g.sub(h)).sub(cube.mul(t.y())), t.z().mul(cube));
            return new Line(dx, dy.neg(), dy.mul(q.x()).sub(dx.mul(q.y())));
        }
    }
}
