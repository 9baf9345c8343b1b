package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_CELL;
import static io.fieldforge.kzg.EthereumKzg.CELLS_PER_EXT_BLOB;

import io.fieldforge.InvalidInputException;
import java.util.BitSet;

/** The cells of one blob, with zeros for those that are missing, and the polynomial that {@link Recovery} needs for those. */
record PartialBlob(byte[] cells, byte[] vanishing) {
    static PartialBlob of(long[] cellIndices, byte[] given) {
        long[] indices = Inputs.cellIndices(cellIndices);
        if (indices.length < CELLS_PER_EXT_BLOB / 2) {
            throw new InvalidInputException("recovery needs at least 64 cells, and was given " + indices.length);
        }
        byte[] known = Inputs.elements("cells", given.clone(), indices.length, BYTES_PER_CELL);
        byte[] cells = new byte[CELLS_PER_EXT_BLOB * BYTES_PER_CELL];
        BitSet missing = new BitSet();
        missing.set(0, CELLS_PER_EXT_BLOB);
        for (int i = 0; i < indices.length; i++) {
            if (i > 0 && indices[i] <= indices[i - 1]) {
                throw new InvalidInputException(
                        i, "cell indices must ascend, and " + indices[i] + " follows " + indices[i - 1]);
            }
            missing.clear((int) indices[i]);
            System.arraycopy(known, i * BYTES_PER_CELL, cells, (int) indices[i] * BYTES_PER_CELL, BYTES_PER_CELL);
        }
        return new PartialBlob(cells, Recovery.vanishingOn(missing));
    }
}
