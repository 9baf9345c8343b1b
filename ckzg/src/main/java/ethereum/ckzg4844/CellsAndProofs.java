package ethereum.ckzg4844;

/** The 128 cells of a blob, with their proofs. The arrays are not copied. */
public class CellsAndProofs {
    private final byte[] cells;
    private final byte[] proofs;

    /** Takes the items of each array one after another. */
    public CellsAndProofs(byte[] cells, byte[] proofs) {
        this.cells = cells;
        this.proofs = proofs;
    }

    /** Calls the constructor. */
    public static CellsAndProofs of(byte[] cells, byte[] proofs) {
        return new CellsAndProofs(cells, proofs);
    }

    /** Returns 2,048 bytes for each cell. */
    public byte[] getCells() {
        return cells;
    }

    /** Returns 48 bytes for each cell. */
    public byte[] getProofs() {
        return proofs;
    }
}
