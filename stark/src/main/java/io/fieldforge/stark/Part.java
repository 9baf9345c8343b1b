package io.fieldforge.stark;

/** The three matrices of a table that constraints read. */
enum Part {
    TRACE,
    FIXED,
    PERMUTATION
}
