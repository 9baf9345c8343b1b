package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.internal.compiler.ir.dataflow.Wire;

/** c0 + c1·v + c2·v², where v³ = ξ, in a dataflow. */
record Fp6(Wire xi, Wire c0, Wire c1, Wire c2) {
    Fp6 add(Fp6 other) {
        return new Fp6(xi, c0.add(other.c0), c1.add(other.c1), c2.add(other.c2));
    }

    Fp6 sub(Fp6 other) {
        return add(other.neg());
    }

    Fp6 neg() {
        return new Fp6(xi, c0.neg(), c1.neg(), c2.neg());
    }

    /** Karatsuba: six products, and fewer where coefficients are zero, as those of lines are. */
    Fp6 mul(Fp6 other) {
        Wire p0 = c0.mul(other.c0);
        Wire p1 = c1.mul(other.c1);
        Wire p2 = c2.mul(other.c2);
        Wire cross12 = c1.add(c2).mul(other.c1.add(other.c2)).sub(p1.add(p2));
        Wire cross01 = c0.add(c1).mul(other.c0.add(other.c1)).sub(p0.add(p1));
        Wire cross02 = c0.add(c2).mul(other.c0.add(other.c2)).sub(p0.add(p2));
        return new Fp6(xi, p0.add(xi.mul(cross12)), cross01.add(xi.mul(p2)), cross02.add(p1));
    }

    Fp6 timesV() {
        return new Fp6(xi, xi.mul(c2), c0, c1);
    }

    /** The adjugate, over its product with this, which is in Fp2. */
    Fp6 inverse() {
        Wire a0 = c0.square().sub(xi.mul(c1.mul(c2)));
        Wire a1 = xi.mul(c2.square()).sub(c0.mul(c1));
        Wire a2 = c1.square().sub(c0.mul(c2));
        Wire scale = c0.mul(a0).add(xi.mul(c2.mul(a1).add(c1.mul(a2)))).inverse();
        return new Fp6(xi, a0.mul(scale), a1.mul(scale), a2.mul(scale));
    }
}
