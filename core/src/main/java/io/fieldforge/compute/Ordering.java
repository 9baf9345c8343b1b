package io.fieldforge.compute;

import io.fieldforge.algebra.Domain;
import io.fieldforge.internal.backend.Transform;

/** The order of a transform's input, then of its output. Bit-reversed order on one side saves a GPU a buffer. */
public enum Ordering {
    /** Natural order on both sides. */
    NATURAL,
    /** Natural order in, bit-reversed order out. */
    NATURAL_TO_REVERSED,
    /** Bit-reversed order in, natural order out. */
    REVERSED_TO_NATURAL,
    /** Bit-reversed order on both sides. */
    REVERSED;

    Transform on(Domain domain, Transform.Way way) {
        boolean reversedIn = this == REVERSED_TO_NATURAL || this == REVERSED;
        boolean reversedOut = this == NATURAL_TO_REVERSED || this == REVERSED;
        return new Transform(
                domain,
                way,
                reversedIn ? Transform.Order.REVERSED : Transform.Order.NATURAL,
                reversedOut ? Transform.Order.REVERSED : Transform.Order.NATURAL);
    }
}
