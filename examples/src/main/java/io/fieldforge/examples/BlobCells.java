package io.fieldforge.examples;

import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Extends a blob to cells with proofs, and recovers them all from the upper half. */
public final class BlobCells {
    private BlobCells() {}

    public static void main(String[] arguments) {
        byte[] blob = new byte[EthereumKzg.BYTES_PER_BLOB];
        blob[31] = 1;
        try (Engine engine = Engine.open();
                EthereumKzg kzg = EthereumKzg.mainnet(engine)) {
            CellsAndProofs whole = kzg.computeCellsAndKzgProofs(blob);

            long[] known = LongStream.range(64, 128).toArray();
            byte[] half = Arrays.copyOfRange(whole.getCells(), blob.length, 2 * blob.length);
            System.out.println(kzg.recoverCellsAndKzgProofs(known, half).equals(whole));
        }
    }
}
