package io.fieldforge.command;

/** A proof or a comparison failed. */
public final class CheckFailedException extends RuntimeException {
    public CheckFailedException(String message) {
        super(message);
    }
}
