package io.fieldforge.poly;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** The Fiat-Shamir state of a proof: each challenge depends on all that came before it. One serves one thread. */
public interface Transcript {
    /**
     * Returns the default transcript. Its state is 32 bytes, zeros at first, and a step is state ← SHA-256(state ‖ tag
     * ‖ length(label) ‖ label ‖ data), with a one-byte tag, a 4-byte big-endian length and a UTF-8 label. It starts
     * with tag 0 and the protocol's name as label; absorbing is tag 1. A challenge takes steps with tag 2 and no data,
     * and joins the states until it has 128 bits more than the modulus; that is a big-endian integer, reduced modulo
     * p. An extension draws its coefficients, lowest first.
     *
     * @param protocol keeps this protocol's proofs apart from all others
     */
    static Transcript sha256(String protocol) {
        return new Sha256Transcript(protocol);
    }

    /**
     * Takes in a message, such as a commitment.
     *
     * @param label names the message or the challenge, and is hashed with it
     */
    void absorb(String label, byte[] data);

    /**
     * Takes in elements, as one message of their {@link Encoding#BIG_ENDIAN} bytes.
     *
     * @param label names the message or the challenge, and is hashed with it
     */
    default void absorb(String label, List<FieldElement> elements) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        elements.forEach(element -> bytes.writeBytes(element.toBytes(Encoding.BIG_ENDIAN)));
        absorb(label, bytes.toByteArray());
    }

    /**
     * Takes in points, as one message of their {@link Encoding#BIG_ENDIAN} bytes: x and y, or zeros for infinity.
     *
     * @param label names the message or the challenge, and is hashed with it
     */
    default void absorbPoints(String label, List<Point> points) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        points.forEach(point -> bytes.writeBytes(point.toBytes(Encoding.BIG_ENDIAN)));
        absorb(label, bytes.toByteArray());
    }

    /**
     * Draws an element. Two draws in a row differ.
     *
     * @param label names the message or the challenge, and is hashed with it
     */
    FieldElement challenge(String label, Field field);
}
