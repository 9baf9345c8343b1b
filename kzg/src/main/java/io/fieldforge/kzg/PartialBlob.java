package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_CELL;
import static io.fieldforge.kzg.EthereumKzg.CELLS_PER_EXT_BLOB;

import io.fieldforge.InvalidInputException;
import java.util.Arrays;
import java.util.BitSet;

/** The cells of one blob, with zeros for those that are missing, and the polynomial that {@link Recovery} needs for those. */
record PartialBlob(byte[] cells, BitSet missing, byte[] vanishing) {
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
        return new PartialBlob(cells, missing, Recovery.vanishingOn(missing));
    }

    /** Any 64 cells decode to some blob. Each cell beyond those can contradict it, and then the result is worthless. */
    void requirePartOf(byte[] recovered) {
        for (int cell = missing.nextClearBit(0); cell < CELLS_PER_EXT_BLOB; cell = missing.nextClearBit(cell + 1)) {
            int from = cell * BYTES_PER_CELL;
            if (!Arrays.equals(cells, from, from + BYTES_PER_CELL, recovered, from, from + BYTES_PER_CELL)) {
                throw new InvalidInputException("the cells contradict each other: no blob has them all");
            }
        }
    }
}
