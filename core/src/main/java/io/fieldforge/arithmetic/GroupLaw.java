package io.fieldforge.arithmetic;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Addition and doubling in Jacobian coordinates, for all inputs: infinity, equal and opposite points too. The formulas
 * are those of Cohen, Miyaji and Ono (1998). An instance holds scratch space, so it serves one thread.
 */
public final class GroupLaw {
    private final FieldArithmetic f;
    private final long[] a;
    private final boolean hasA;
    private final long[] h;
    private final long[] r;
    private final long[] s;
    private final long[] t;

    public GroupLaw(CurveModel curve) {
        f = curve.field();
        a = curve.a();
        hasA = !f.isZero(a);
        h = f.element();
        r = f.element();
        s = f.element();
        t = f.element();
    }

    /** p = 2p. 3M + 4S if a = 0. */
    public void twice(Jacobian p) {
        f.square(t, p.x());
        f.add(r, t, t);
        f.add(r, r, t);
        if (hasA) {
            f.square(t, p.z());
            f.square(t, t);
            f.mul(t, t, a);
            f.add(r, r, t);
        }
        f.add(h, p.y(), p.y());
        f.mul(p.z(), p.z(), h);
        f.square(h, h);
        f.mul(s, p.x(), h);
        f.square(t, p.y());
        f.mul(t, t, h);
        f.add(t, t, t);
        f.square(p.x(), r);
        f.sub(p.x(), p.x(), s);
        f.sub(p.x(), p.x(), s);
        finishY(p);
    }

    /** p = p ± q. 8M + 3S. */
    public void add(Jacobian p, Affine q, boolean subtract) {
        if (q.isInfinity(f)) {
            return;
        }
        if (f.isZero(p.z())) {
            p.set(f, q);
            negateIf(subtract, p.y());
            return;
        }
        f.square(t, p.z());
        f.mul(h, q.x(), t);
        f.mul(t, t, p.z());
        f.mul(r, q.y(), t);
        negateIf(subtract, r);
        addOnSameZ(p);
    }

    /** p = p + q, for another object q. 12M + 4S. */
    public void add(Jacobian p, Jacobian q) {
        if (f.isZero(q.z())) {
            return;
        }
        if (f.isZero(p.z())) {
            p.set(f, q);
            return;
        }
        f.square(t, p.z());
        f.mul(h, q.x(), t);
        f.mul(t, t, p.z());
        f.mul(r, q.y(), t);
        f.square(t, q.z());
        f.mul(p.x(), p.x(), t);
        f.mul(t, t, q.z());
        f.mul(p.y(), p.y(), t);
        f.mul(p.z(), p.z(), q.z());
        addOnSameZ(p);
    }

    /** Σ 2^(i·shift)·term(i) for i below {@code count}. */
    public Jacobian horner(int count, int shift, IntFunction<Jacobian> term) {
        Jacobian sum = new Jacobian(f);
        for (int i = count - 1; i >= 0; i--) {
            for (int bit = 0; bit < shift && !f.isZero(sum.z()); bit++) {
                twice(sum);
            }
            add(sum, term.apply(i));
        }
        return sum;
    }

    /** Converts the first {@code count} points with one inversion, and overwrites their z. */
    public void normalize(Affine[] result, Jacobian[] points, int count) {
        long[][] inverses = new long[count][];
        long[][] scratch = new long[count][];
        Arrays.setAll(inverses, i -> points[i].z());
        Arrays.setAll(scratch, i -> result[i].x());
        f.invertAll(inverses, count, scratch);
        for (int i = 0; i < count; i++) {
            f.square(t, inverses[i]);
            f.mul(result[i].x(), points[i].x(), t);
            f.mul(t, t, inverses[i]);
            f.mul(result[i].y(), points[i].y(), t);
        }
    }

    public Affine normalize(Jacobian point) {
        Affine result = new Affine(f);
        normalize(new Affine[] {result}, new Jacobian[] {point}, 1);
        return result;
    }

    /** Adds the point (h, r), which has the same z as p. */
    private void addOnSameZ(Jacobian p) {
        f.sub(h, h, p.x());
        f.sub(r, r, p.y());
        if (f.isZero(h) && f.isZero(r)) {
            twice(p);
            return;
        }
        f.mul(p.z(), p.z(), h);
        f.square(t, h);
        f.mul(s, p.x(), t);
        f.mul(h, h, t);
        f.mul(t, p.y(), h);
        f.square(p.x(), r);
        f.sub(p.x(), p.x(), h);
        f.sub(p.x(), p.x(), s);
        f.sub(p.x(), p.x(), s);
        finishY(p);
    }

    /** y = r·(s − x) − t. */
    private void finishY(Jacobian p) {
        f.sub(s, s, p.x());
        f.mul(s, s, r);
        f.sub(p.y(), s, t);
    }

    private void negateIf(boolean condition, long[] y) {
        if (condition) {
            f.neg(y, y);
        }
    }
}
