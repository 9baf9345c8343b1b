package io.fieldforge.algebra.internal;

/** What the flags of an encoded point say. Kernels receive the ordinal, as one byte. */
public enum PointMarker {
    /** Both coordinates are given. */
    EXPLICIT,
    INFINITY,
    /** y is the smaller, or the even, root. */
    SIGN_CLEAR,
    SIGN_SET,
    MALFORMED;

    public byte code() {
        return (byte) ordinal();
    }
}
