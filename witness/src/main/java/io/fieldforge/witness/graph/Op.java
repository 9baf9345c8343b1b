package io.fieldforge.witness.graph;

/** An operation on up to three values, a, b and c. None of them can fail, so both arms of a branch may run. */
public enum Op {
    /** The input value with the index a. */
    INPUT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    /** Zero for zero, as in circom's library. */
    INVERSE,
    POWER,
    /** Of the integers under p, and zero for a divisor of zero. */
    QUOTIENT,
    REMAINDER,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    AND,
    OR,
    XOR,
    COMPLEMENT,
    /** Bit b of a, where b is a constant under the length of p. */
    BIT,
    EQUAL,
    /** Values above p/2 count as negative. */
    LESS,
    /** The lowest 32 bits of the signed value. */
    TO_INT,
    /** b unless a is zero, and else c. */
    SELECT,
    /** The value at index a of list b, or zero past its end. */
    LOOKUP,
    /** Result b of the region a, which comes just before; zero if that did not run. */
    RESULT,
    /** Unless a is zero, runs region c on the values of list b. */
    REGION,
    /** If a is zero, the input is left to the module. */
    GUARD,
    /** Unless a is zero, logs the value b. */
    LOG_VALUE,
    /** Unless a is zero, logs the text with the index b. */
    LOG_TEXT,

    // The rest occur only on a tape.

    /** A product with the constant b, whose Montgomery form is in the register after it. */
    SCALE,
    /** A guard that a equals b. */
    GUARD_EQUAL,
    /** Writes the inverses of the registers of list a to those of list b. */
    INVERT_ALL,
    /** Makes a the value of wire b. */
    OUTPUT;

    private static final Op[] ALL = values();

    public static Op of(int ordinal) {
        return ALL[ordinal];
    }

    /** Whether it must run, though no wire depends on it. */
    public boolean isEffect() {
        return this == REGION || this == GUARD || this == LOG_VALUE || this == LOG_TEXT;
    }

    public boolean readsList() {
        return this == LOOKUP || this == REGION;
    }
}
