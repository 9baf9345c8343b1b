package io.fieldforge.stark;

import io.fieldforge.hash.Digest;
import java.util.List;
import java.util.Map;

/**
 * What a verifier knows of a {@link Machine}'s fixed columns.
 *
 * @param cap the commitment to them; empty if there are none
 * @param rows the height of each table that has any, by its name
 */
public record VerifierKey(List<Digest> cap, Map<String, Long> rows) {
    /** The key of a machine with no fixed columns. */
    public static final VerifierKey NONE = new VerifierKey(List.of(), Map.of());

    /** Copies both. */
    public VerifierKey {
        cap = List.copyOf(cap);
        rows = Map.copyOf(rows);
    }
}
