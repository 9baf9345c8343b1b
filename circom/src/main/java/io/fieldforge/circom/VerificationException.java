package io.fieldforge.circom;

/** A ceremony or a key is well formed, but is not what its history claims. The message names the section or the contribution. */
public final class VerificationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes what is wrong. */
    public VerificationException(String message) {
        super(message);
    }
}
