package io.fieldforge;

/** A device is missing, is out of memory, failed to compile a kernel, or failed while running one. */
public final class DeviceException extends RuntimeException {
    /**
     * Makes a failure that {@code message} explains.
     *
     * @param message what failed, and what the user can do about it
     */
    public DeviceException(String message) {
        super(message);
    }

    /**
     * Makes a failure that {@code cause} led to.
     *
     * @param message what failed, and what the user can do about it
     */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
