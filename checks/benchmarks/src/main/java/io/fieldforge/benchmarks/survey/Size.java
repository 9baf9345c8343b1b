package io.fieldforge.benchmarks.survey;

import java.util.Locale;

/** The inputs that every call is tried on. */
enum Size {
    TINY,
    /** Too short to fill a GPU, so the time is that of its slowest thread. */
    MIDDLING,
    LARGE,
    /** An odd number of short rows; or, for calls that have no rows, an odd length at an odd address. */
    AWKWARD,
    /** Nearly all values are equal, as padding makes them. */
    SKEWED;

    private static final int TINY_LENGTH = 16;
    private static final int SHORT_ROW = 128;

    /** A power of two. */
    long rowLength(int logLarge) {
        return switch (this) {
            case TINY -> TINY_LENGTH;
            case MIDDLING -> 1L << (2 * logLarge / 3);
            case LARGE, SKEWED -> 1L << logLarge;
            case AWKWARD -> SHORT_ROW;
        };
    }

    long rows(int logLarge) {
        return this == AWKWARD ? (3L << logLarge) / 4 / SHORT_ROW | 1 : 1;
    }

    /** For calls on whole items, such as blobs. */
    int batch(int large) {
        return switch (this) {
            case TINY -> 1;
            case MIDDLING -> Math.max(2, large / 12);
            case AWKWARD -> large / 2 | 1;
            case LARGE, SKEWED -> large;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
