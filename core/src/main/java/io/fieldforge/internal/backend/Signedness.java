package io.fieldforge.internal.backend;

/** How a 64-bit word is read as an integer. */
public enum Signedness {
    SIGNED,
    UNSIGNED
}
