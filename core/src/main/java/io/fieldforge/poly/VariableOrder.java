package io.fieldforge.poly;

/** Which variable each round of sumcheck binds. */
public enum VariableOrder {
    /** The first of those left: the highest bit of the index. */
    FIRST_TO_LAST,
    /** The last of those left: the lowest bit of the index. */
    LAST_TO_FIRST
}
