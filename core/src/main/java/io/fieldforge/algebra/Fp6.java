package io.fieldforge.algebra;

/** c0 + c1·v + c2·v² over Fp2, where v³ = ξ. */
record Fp6(Xi xi, FieldElement c0, FieldElement c1, FieldElement c2) {
    Fp6 add(Fp6 other) {
        return new Fp6(xi, c0.add(other.c0), c1.add(other.c1), c2.add(other.c2));
    }

    Fp6 sub(Fp6 other) {
        return new Fp6(xi, c0.sub(other.c0), c1.sub(other.c1), c2.sub(other.c2));
    }

    Fp6 neg() {
        return new Fp6(xi, c0.neg(), c1.neg(), c2.neg());
    }

    Fp6 timesV() {
        return new Fp6(xi, xi.times(c2), c0, c1);
    }

    /** Karatsuba: six products, less those with a zero of {@code other}, as lines have. */
    Fp6 mul(Fp6 other) {
        FieldElement p0 = times(c0, other.c0);
        FieldElement p1 = times(c1, other.c1);
        FieldElement p2 = times(c2, other.c2);
        FieldElement cross12 = times(c1.add(c2), other.c1.add(other.c2)).sub(p1).sub(p2);
        FieldElement cross01 = times(c0.add(c1), other.c0.add(other.c1)).sub(p0).sub(p1);
        FieldElement cross02 = times(c0.add(c2), other.c0.add(other.c2)).sub(p0).sub(p2);
        return new Fp6(xi, p0.add(xi.times(cross12)), cross01.add(xi.times(p2)), cross02.add(p1));
    }

    /** The adjugate over the norm. */
    Fp6 inverse() {
        FieldElement a0 = c0.square().sub(xi.times(c1.mul(c2)));
        FieldElement a1 = xi.times(c2.square()).sub(c0.mul(c1));
        FieldElement a2 = c1.square().sub(c0.mul(c2));
        FieldElement scale =
                c0.mul(a0).add(xi.times(c2.mul(a1).add(c1.mul(a2)))).inverse();
        return new Fp6(xi, a0.mul(scale), a1.mul(scale), a2.mul(scale));
    }

    private static FieldElement times(FieldElement a, FieldElement b) {
        return b.isZero() ? b : a.mul(b);
    }
}
