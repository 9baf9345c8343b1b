package io.fieldforge;

/** A device is missing, is out of memory, failed to compile a kernel, or failed while running one. */
public final class DeviceException extends RuntimeException {
    /** A failure that {@code message} explains. */
    public DeviceException(String message) {
        super(message);
    }

    /** A failure that {@code cause} led to. */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
