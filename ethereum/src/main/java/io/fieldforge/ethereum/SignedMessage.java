package io.fieldforge.ethereum;

import io.fieldforge.algebra.Point;
import java.util.Objects;

/** One member of a batch: a claim that a key, or a sum of keys, has signed a message. Immutable. */
public final class SignedMessage {
    private final BlsKey key;
    private final byte[] message;
    private final byte[] signature;

    /** Copies the bytes, and checks nothing yet: a malformed signature is one that does not verify. */
    public SignedMessage(BlsKey key, byte[] message, byte[] signature) {
        this.key = Objects.requireNonNull(key);
        this.message = message.clone();
        this.signature = signature.clone();
    }

    Point key() {
        return key.point();
    }

    byte[] message() {
        return message;
    }

    byte[] signature() {
        return signature;
    }

    boolean isValid() {
        return Bls.verify(key, message, signature);
    }
}
