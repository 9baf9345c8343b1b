package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;

/** How many groups of 128 threads of point formulas one multiprocessor runs at once, which its registers decide. */
public final class Occupancy {
    /** The bytes of an affine point above which its formulas need all the registers that a thread can have. */
    private static final int NARROW_POINT_BYTES = 96;

    private Occupancy() {}

    public static int ofPointFormulas(Curve curve) {
        return isNarrow(curve) ? 3 : 2;
    }

    private static boolean isNarrow(Curve curve) {
        return curve.byteLength(Encoding.MONTGOMERY) <= NARROW_POINT_BYTES;
    }
}
