package io.fieldforge.internal.values;

/** What the flags of an encoded point say. A back end receives one byte for each point. */
public enum PointMarker {
    /** Both coordinates are given, and are zeros for infinity. It comes first, so that zeroed markers say this. */
    UNFLAGGED,
    /** Both coordinates of a finite point are given. */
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
