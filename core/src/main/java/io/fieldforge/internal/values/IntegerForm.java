package io.fieldforge.internal.values;

import io.fieldforge.algebra.Encoding;
import java.nio.ByteOrder;

/** How a packed integer stands for an element. */
public enum IntegerForm {
    LITTLE_ENDIAN,
    BIG_ENDIAN,
    /** Little-endian, and times R: the form of every vector. */
    MONTGOMERY;

    /** The form in which an encoding's integers are once the host has packed them into little-endian words. */
    public IntegerForm repacked() {
        return this == BIG_ENDIAN ? LITTLE_ENDIAN : this;
    }

    public static IntegerForm of(Encoding encoding) {
        if (encoding == Encoding.MONTGOMERY) {
            return MONTGOMERY;
        }
        return encoding.order().equals(ByteOrder.BIG_ENDIAN) ? BIG_ENDIAN : LITTLE_ENDIAN;
    }
}
