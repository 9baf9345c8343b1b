package io.fieldforge;

import java.util.OptionalLong;

/** The caller's data or parameters are malformed. It never stands for a fault of the device. */
public final class InvalidInputException extends IllegalArgumentException {
    private static final long NO_INDEX = -1;

    private final String reason;
    private final long index;

    /** Refuses input that is wrong as a whole. */
    public InvalidInputException(String reason) {
        super(reason);
        this.reason = reason;
        this.index = NO_INDEX;
    }

    /**
     * Refuses input whose first bad element is at {@code index}.
     *
     * @param index the index of the first bad element
     */
    public InvalidInputException(long index, String reason) {
        super("at index " + index + ": " + reason);
        this.reason = reason;
        this.index = index;
    }

    /** Returns what is wrong, without the index. */
    public String reason() {
        return reason;
    }

    /** Returns the index of the first bad element, if one element is to blame. */
    public OptionalLong index() {
        return index == NO_INDEX ? OptionalLong.empty() : OptionalLong.of(index);
    }
}
