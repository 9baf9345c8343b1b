package io.fieldforge.hash;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.values.ElementList;
import java.util.List;

/** A node of a Merkle tree. */
public sealed interface Digest {
    /** The digest of a hash over a field. */
    record Elements(List<FieldElement> values) implements Digest {
        /** Keeps a copy of the list. */
        public Elements {
            values = ElementList.copyOf(values);
        }
    }

    /**
     * The digest of a {@link ByteHash}.
     *
     * @param hex its bytes, as two digits each in lower case
     */
    record Bytes(String hex) implements Digest {}
}
