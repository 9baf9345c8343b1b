package io.fieldforge.internal.compiler.ir.formula;

import java.util.List;

/**
 * The formulas of y² = x³ + a·x + b. None handles infinity, nor a sum of equal points: whoever runs them looks for those. Costs are
 * in products (M) and squares (S). The names in brackets are those of Bernstein and Lange's Explicit-Formulas Database,
 * https://hyperelliptic.org/EFD/g1p/. Steps are in the order that keeps the fewest values alive, which a GPU needs.
 */
public final class GroupLaw {
    /** The point (x, y). */
    public record Affine(Term x, Term y) {
        public static Affine of(List<Term> terms, int first) {
            return new Affine(terms.get(first), terms.get(first + 1));
        }

        public List<Term> coordinates() {
            return List.of(x, y);
        }
    }

    /** The point (x/z², y/z³). Its formulas are those of Cohen, Miyaji and Ono (1998). */
    public record Jacobian(Term x, Term y, Term z) {
        public static Jacobian of(List<Term> terms) {
            return new Jacobian(terms.get(0), terms.get(1), terms.get(2));
        }

        public List<Term> coordinates() {
            return List.of(x, y, z);
        }
    }

    /** The point (x/zz, y/zzz), where zz³ = zzz². Its formulas are Sutherland's (2008). */
    public record Xyzz(Term x, Term y, Term zz, Term zzz) {
        public static Xyzz of(List<Term> terms) {
            return new Xyzz(terms.get(0), terms.get(1), terms.get(2), terms.get(3));
        }

        public List<Term> coordinates() {
            return List.of(x, y, zz, zzz);
        }
    }

    private GroupLaw() {}

    /** The right side of the curve's equation. */
    public static Term ySquared(Term x, Term a, Term b) {
        return x.square().add(a).mul(x).add(b);
    }

    /** The numerator of the tangent's slope, 3x² + a. The denominator is 2y. */
    public static Term tangentNumerator(Term x, Term a) {
        return x.square().times(3).add(a);
    }

    /** The sum of p and another point, from the slope λ between them: x₃ = λ² − x₁ − x₂ and y₃ = λ(x₁ − x₃) − y₁. 1M + 1S. */
    public static Affine sumAlong(Term slope, Affine p, Term otherX) {
        Term x = slope.square().sub(p.x).sub(otherX);
        Term y = slope.mul(p.x.sub(x)).sub(p.y);
        return new Affine(x, y);
    }

    /** The x and y of the same Jacobian point once its z is multiplied by {@code factor}. With 1/z, they are affine. 3M + 1S. */
    public static Affine rescale(Affine p, Term factor) {
        Term square = factor.square();
        return new Affine(p.x.mul(square), p.y.mul(square.mul(factor)));
    }

    /**
     * 2p (dbl-1998-cmo-2). With m = 3x² + a·z⁴ and s = 4x·y², it is x₃ = m² − 2s, y₃ = m(s − x₃) − 8y⁴ and z₃ = 2y·z. If a = 0, that takes
     * 4M + 3S, with one reduction saved.
     */
    public static Jacobian twice(Jacobian p, Term a) {
        Term slope = tangentNumerator(p.x, a.mul(p.z.pow(4)));
        Term z = p.y.mul(p.z).doubled();
        Term yy = p.y.square().doubled();
        Term s = p.x.mul(yy).doubled();
        Term x = slope.square().sub(s.doubled());
        Term y = slope.mul(s.sub(x)).sub(yy.doubled().mul(yy));
        return new Jacobian(x, y, z);
    }

    /**
     * 2p (dbl-2008-s-1). With m = 3x² + a·zz², u = 2y and s = x·u², it is x₃ = m² − 2s, y₃ = m(s − x₃) − y·u³, zz₃ = zz·u² and zzz₃ = zzz·u³.
     * If a = 0, that takes 6M + 3S.
     */
    public static Xyzz twice(Xyzz p, Term a) {
        Term slope = tangentNumerator(p.x, a.mul(p.zz.square()));
        Term u = p.y.doubled();
        Term uu = u.square();
        Term uuu = u.mul(uu);
        Term s = p.x.mul(uu);
        Term zz = p.zz.mul(uu);
        Term zzz = p.zzz.mul(uuu);
        Term x = slope.square().sub(s.doubled());
        Term y = slope.mul(s.sub(x)).sub(p.y.mul(uuu));
        return new Xyzz(x, y, zz, zzz);
    }

    /**
     * p plus the point (x + dx, y + dy, z), with z₃ = z·dx (zadd-2007-m). 5M + 2S. Opposite points give
     * z = 0, which is right; equal ones give x = z = 0, which is not.
     */
    public static Jacobian addOnSameZ(Jacobian p, Term dx, Term dy) {
        Term z = p.z.mul(dx);
        Affine sum = chord(new Affine(p.x, p.y), dx, dy);
        return new Jacobian(sum.x, sum.y, z);
    }

    /** As for a Jacobian point. 6M + 2S. */
    public static Xyzz addOnSameZ(Xyzz p, Term dx, Term dy) {
        Term zz = p.zz.mul(dx.square());
        Term zzz = p.zzz.mul(dx.mul(dx.square()));
        Affine sum = chord(new Affine(p.x, p.y), dx, dy);
        return new Xyzz(sum.x, sum.y, zz, zzz);
    }

    /** p + q (madd-2004-hmv), with the exceptions of {@link #addOnSameZ(Jacobian, Term, Term)}. 8M + 3S. */
    public static Jacobian add(Jacobian p, Affine q) {
        Affine scaled = rescale(q, p.z);
        return addOnSameZ(p, scaled.x.sub(p.x), scaled.y.sub(p.y));
    }

    /** p, with its zz and zzz multiplied by those of {@code other}. Swapping the two gives the same zz and zzz. 4M. */
    public static Xyzz onCommonZ(Xyzz p, Xyzz other) {
        return new Xyzz(p.x.mul(other.zz), p.y.mul(other.zzz), p.zz.mul(other.zz), p.zzz.mul(other.zzz));
    }

    /** p + q (add-2008-s), with the exceptions of {@link #addOnSameZ(Jacobian, Term, Term)}. 12M + 2S. */
    public static Xyzz add(Xyzz p, Xyzz q) {
        Xyzz left = onCommonZ(p, q);
        Xyzz right = onCommonZ(q, p);
        return addOnSameZ(left, right.x.sub(left.x), right.y.sub(left.y));
    }

    /** With s = x·dx², the sum has x₃ = dy² − dx³ − 2s and y₃ = dy(s − x₃) − y·dx³, once z is multiplied by dx. */
    private static Affine chord(Affine p, Term dx, Term dy) {
        Term s = p.x.mul(dx.square());
        Term cube = dx.mul(dx.square());
        Term x = dy.square().sub(cube).sub(s.doubled());
        Term y = dy.mul(s.sub(x)).sub(p.y.mul(cube));
        return new Affine(x, y);
    }
}
