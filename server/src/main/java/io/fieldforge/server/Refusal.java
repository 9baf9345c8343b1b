package io.fieldforge.server;

/** A request that ends in an error status. The message goes to the client, and never quotes the request. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    Refusal(int status, String cause) {
        super(cause, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
