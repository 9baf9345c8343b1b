package io.fieldforge.arithmetic;

/** Which of the two roots y and −y a compressed point calls negative. */
public enum SignRule {
    /** The larger integer. */
    MAGNITUDE,
    /** The odd one. */
    PARITY
}
