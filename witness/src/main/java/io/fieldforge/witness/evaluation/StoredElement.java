package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;

/**
 * An element as circom's library stores it: a short integer, a word of flags, and a long integer. The flags' highest bit marks a long
 * element, and the next marks Montgomery's form, which a short one may have beside it.
 */
final class StoredElement {
    private static final int FIRST_LONG_WORD = 2;

    private StoredElement() {}

    /** Returns the constant that some words of four bytes spell. */
    static int decode(LiftedModule module, Graph graph, IntUnaryOperator words) {
        ByteBuffer bytes = ByteBuffer.allocate(module.valueBytes());
        while (bytes.hasRemaining()) {
            bytes.putInt(words.applyAsInt(FIRST_LONG_WORD + bytes.remaining() / Integer.BYTES - 1));
        }
        BigInteger stored = new BigInteger(1, bytes.array());
        int flags = words.applyAsInt(1);
        boolean montgomery = flags << 1 < 0;
        int asLong =
                graph.constant((montgomery ? stored.multiply(module.fromMontgomery()) : stored).mod(module.modulus()));
        int asShort = graph.constant(words.applyAsInt(0));
        if (stored.compareTo(module.modulus()) >= 0 || (flags >= 0 && montgomery && asLong != asShort)) {
            throw new NotSpecialised("it has a malformed constant");
        }
        return flags < 0 ? asLong : asShort;
    }
}
