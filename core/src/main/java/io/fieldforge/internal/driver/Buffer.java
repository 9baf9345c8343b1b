package io.fieldforge.internal.driver;

import java.util.Optional;

/** A block of one device's memory. */
public interface Buffer {
    long bytes();

    /** The part from a byte offset on, as a kernel argument, if the driver has pointers into a buffer. */
    default Optional<Buffer> from(long offset) {
        return Optional.empty();
    }
}
