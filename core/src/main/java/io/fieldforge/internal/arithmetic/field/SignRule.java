package io.fieldforge.internal.arithmetic.field;

/** Which of the two roots y and −y a compressed point calls negative. */
public enum SignRule {
    /** The larger integer. */
    MAGNITUDE,
    /** The odd one. */
    PARITY
}
