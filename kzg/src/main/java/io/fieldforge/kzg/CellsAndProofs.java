package io.fieldforge.kzg;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The 128 cells of a blob and their proofs, each as one array. The arrays are the caller's own. */
public final class CellsAndProofs {
    private final byte[] cells;
    private final byte[] proofs;

    CellsAndProofs(byte[] cells, byte[] proofs) {
        this.cells = cells;
        this.proofs = proofs;
    }

    /** Returns the 128 cells of 2,048 bytes, one after another. */
    public byte[] getCells() {
        return cells;
    }

    /** Returns the 128 proofs of 48 bytes, one after another. */
    public byte[] getProofs() {
        return proofs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CellsAndProofs that
                && Arrays.equals(cells, that.cells)
                && Arrays.equals(proofs, that.proofs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(proofs);
    }
}
