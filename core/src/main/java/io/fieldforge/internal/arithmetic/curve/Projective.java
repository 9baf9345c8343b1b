package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import java.math.BigInteger;
import java.util.List;

/**
 * The point (x/z, y/z) of y² = x³ + a·x + b, in a dataflow. Infinity is (0, 1, 0). The formulas are the complete ones of Renes, Costello and
 * Batina (2016): they take any two points of the whole curve, unless their difference has order 2.
 */
public record Projective(Equation curve, Wire x, Wire y, Wire z) {
    /** The constants a and 3b. */
    public record Equation(Wire a, Wire threeB) {
        /** A finite point. */
        public Projective point(Wire x, Wire y) {
            return new Projective(this, x, y, x.constant(1));
        }
    }

    public Projective neg() {
        return new Projective(curve, x, y.neg(), z);
    }

    public Projective sub(Projective other) {
        return add(other.neg());
    }

    /** 12M, and the products with the constants. */
    public Projective add(Projective other) {
        Wire xx = x.mul(other.x);
        Wire yy = y.mul(other.y);
        Wire zz = z.mul(other.z);
        Wire xy = x.add(y).mul(other.x.add(other.y)).sub(xx.add(yy));
        Wire yz = y.add(z).mul(other.y.add(other.z)).sub(yy.add(zz));
        Wire xz = x.add(z).mul(other.x.add(other.z)).sub(xx.add(zz));
        Wire e = curve.a.mul(xz).add(curve.threeB.mul(zz));
        Wire f = curve.a.mul(xx.sub(curve.a.mul(zz))).add(curve.threeB.mul(xz));
        Wire g = xx.times(3).add(curve.a.mul(zz));
        return new Projective(
                curve,
                xy.mul(yy.sub(e)).sub(yz.mul(f)),
                g.mul(f).add(yy.add(e).mul(yy.sub(e))),
                yz.mul(yy.add(e)).add(xy.mul(g)));
    }

    /** Where a = 0, it takes 3M + 5S (Costello, Lange and Naehrig, 2010). */
    public Projective twice() {
        if (!curve.a.equals(x.constant(0))) {
            return add(this);
        }
        Wire yy = y.square();
        Wire e = threeBzz();
        Wire f = e.times(3);
        return new Projective(
                curve,
                x.mul(y).mul(yy.sub(f)).doubled(),
                yy.add(f).square().sub(e.doubled().square().times(3)),
                yy.mul(twoYz()).times(4));
    }

    /** For any integer but zero. */
    public Projective times(BigInteger k) {
        return SignedDigits.multiple(k, this, Projective::neg, Projective::twice, Projective::add);
    }

    public Wire threeBzz() {
        return curve.threeB.mul(z.square());
    }

    public Wire twoYz() {
        return y.add(z).square().sub(y.square().add(z.square()));
    }

    public Wire isInfinity() {
        return z.isZero();
    }

    /** x and y, which are zeros for infinity. */
    public List<Wire> affine() {
        Wire inverse = z.inverse();
        return List.of(x.mul(inverse), y.mul(inverse));
    }
}
