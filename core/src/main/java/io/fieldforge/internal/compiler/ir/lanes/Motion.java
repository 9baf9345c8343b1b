package io.fieldforge.internal.compiler.ir.lanes;

/** How an operand's rows follow each other, which decides how their words get into lanes. */
public enum Motion {
    /** A word apart, so that a vector is read as it lies. */
    UNIT,
    /** One row over and over. What depends on such rows alone is computed before the loop. */
    FIXED,
    /** Any other step. */
    STRIDED;

    static Motion of(int step) {
        return switch (step) {
            case 0 -> FIXED;
            case 1 -> UNIT;
            default -> STRIDED;
        };
    }
}
