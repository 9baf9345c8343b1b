package io.fieldforge.cli;

/** A proof or a comparison failed. */
final class CheckFailedException extends RuntimeException {
    CheckFailedException(String message) {
        super(message);
    }
}
