package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.List;

/**
 * The formulas of the twisted Edwards curve −x² + y² = 1 + d·x²·y², which has the same group as y² = x³ + a·x + b where that has a point
 * (α, 0) of order two and the roots below exist. Its sums take fewer products, and have no exceptions among points of odd order: Hisil,
 * Wong, Carter and Dawson, "Twisted Edwards curves revisited" (2008), theorem 1. The names in brackets are as in {@link GroupLaw}.
 *
 * <p>With w = x − α, the map to it is (x, y) ↦ (γ·w/y, (w − s)/(w + s)).
 *
 * @param s a root of 3α² + a
 * @param gamma a root of −(3α + 2s)
 * @param d (2s − 3α)/(2s + 3α)
 * @param half the inverse of 2
 */
public record EdwardsLaw(BigInteger alpha, BigInteger s, BigInteger gamma, BigInteger d, BigInteger half) {
    /** The point (x/z, y/z), with t = x·y/z. */
    public record Extended(Term x, Term y, Term z, Term t) {
        public static Extended of(List<Term> terms, int first) {
            return new Extended(terms.get(first), terms.get(first + 1), terms.get(first + 2), terms.get(first + 3));
        }

        public List<Term> coordinates() {
            return List.of(x, y, z, t);
        }
    }

    /** The point (x, y) as a sum needs it: (y − x)/2, (y + x)/2 and d·x·y. */
    public record Base(Term halfDifference, Term halfSum, Term dxy) {
        public List<Term> coordinates() {
            return List.of(halfDifference, halfSum, dxy);
        }
    }

    /** The x, y and z of the image of a finite point. */
    public List<Term> image(GroupLaw.Affine p) {
        Term w = p.x().sub(constant(p.x(), alpha));
        Term above = w.add(constant(w, s));
        Term below = w.sub(constant(w, s));
        return List.of(w.mul(constant(w, gamma)).mul(above), below.mul(p.y()), above.mul(p.y()));
    }

    /** The way back, by w = s(z + y)/(z − y). The neutral point (0, 1) gives z = 0, which is infinity. */
    public GroupLaw.Jacobian preimage(Term x, Term y, Term z) {
        Term below = z.sub(y);
        Term above = z.add(y).mul(constant(z, s));
        Term denominator = below.mul(x);
        return new GroupLaw.Jacobian(
                above.add(below.mul(constant(z, alpha))).mul(x).mul(denominator),
                above.mul(constant(z, gamma)).mul(z).mul(denominator.square()),
                denominator);
    }

    public Base base(Term x, Term y) {
        return new Base(
                y.sub(x).mul(constant(x, half)),
                y.add(x).mul(constant(x, half)),
                x.mul(y).mul(constant(x, d)));
    }

    /** p + q (madd-2008-hwcd-3, with all its terms halved). 7M. */
    public static Extended add(Extended p, Base q) {
        return sum(p.y.sub(p.x).mul(q.halfDifference), p.y.add(p.x).mul(q.halfSum), p.t.mul(q.dxy), p.z);
    }

    /** p + q (add-2008-hwcd-3). 9M. */
    public Extended add(Extended p, Extended q) {
        return sum(
                p.y.sub(p.x).mul(q.y.sub(q.x)),
                p.y.add(p.x).mul(q.y.add(q.x)),
                p.t.mul(q.t).mul(constant(p.t, d)).doubled(),
                p.z.mul(q.z).doubled());
    }

    /** 2p (dbl-2008-hwcd), which is (2x·y/(y² − x²), (y² + x²)/(2z² − y² + x²)). 4M + 4S. */
    public static Extended twice(Extended p) {
        Term xx = p.x.square();
        Term yy = p.y.square();
        Term squares = yy.add(xx);
        Term difference = yy.sub(xx);
        return ofFractions(
                p.x.add(p.y).square().sub(squares),
                difference,
                squares,
                p.z.square().doubled().sub(difference));
    }

    /** x₃ = (x₁y₂ + y₁x₂)/(zz + dtt) and y₃ = (y₁y₂ + x₁x₂)/(zz − dtt), from the products of the differences y − x and of the sums y + x. */
    private static Extended sum(Term differences, Term sums, Term dtt, Term zz) {
        return ofFractions(sums.sub(differences), zz.add(dtt), sums.add(differences), zz.sub(dtt));
    }

    private static Extended ofFractions(Term xAbove, Term xBelow, Term yAbove, Term yBelow) {
        return new Extended(xAbove.mul(yBelow), yAbove.mul(xBelow), xBelow.mul(yBelow), xAbove.mul(yAbove));
    }

    private static Term constant(Term beside, BigInteger value) {
        return beside.builder().constant(value);
    }
}
