package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.Wires;

/** RFC 9380's map_to_curve, from the base field to the whole curve, in a dataflow. */
interface MapToCurve {
    Projective apply(Wire u);

    /** x³ + a·x + b. */
    static Wire ySquared(Wire x, FieldElement a, FieldElement b) {
        return x.square().add(Wires.of(x.recorder(), a)).mul(x).add(Wires.of(x.recorder(), b));
    }

    static FieldElement ySquared(FieldElement x, FieldElement a, FieldElement b) {
        return x.square().add(a).mul(x).add(b);
    }

    /** Of y and −y, the one with the sign of u. */
    static Wire withSignOf(Wire u, Wire y) {
        return u.sign().sub(y.sign()).square().select(y.neg(), y);
    }
}
