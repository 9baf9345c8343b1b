package io.fieldforge.hot;

import ethereum.ckzg4844.CKZG4844JNI;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.checks.cases.Case;
import io.fieldforge.checks.cases.Integers;
import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Ethereum's calls, held against c-kzg. They are slow, so they take turns, and even a short run makes each of them. */
final class BlobCases {
    private static final int CELLS = EthereumKzg.CELLS_PER_EXT_BLOB;

    private final EthereumKzg kzg;
    private final AtomicInteger turn = new AtomicInteger();

    BlobCases(Engine engine) {
        CKZG4844JNI.loadNativeLibrary();
        CKZG4844JNI.loadTrustedSetupFromResource("trusted_setup.txt", Setup.class, 0);
        kzg = EthereumKzg.of(engine, Setup.mainnet(), 0);
    }

    void next(Case one) {
        byte[] blob = Integers.bytes(
                Bls12381.FR, one.integers(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB), Encoding.BIG_ENDIAN);
        byte[] commitment = CKZG4844JNI.blobToKzgCommitment(blob);
        switch (turn.getAndIncrement() % 5) {
            case 1 -> cells(one, blob, commitment);
            case 3 -> recovery(one, blob);
            default -> proof(one, blob, commitment);
        }
    }

    private void proof(Case one, byte[] blob, byte[] commitment) {
        byte[] proof = CKZG4844JNI.computeBlobKzgProof(blob, commitment);
        one.expect(
                "commitment", commitment, kzg.blobToKzgCommitment(List.of(blob)).getFirst());
        one.expect("proof", proof, kzg.computeBlobKzgProof(blob, commitment));
        one.expect("verdict on the proof", true, kzg.verifyBlobKzgProof(blob, commitment, proof));
        one.expect("verdict on another point", false, kzg.verifyBlobKzgProof(blob, commitment, commitment));
    }

    private void cells(Case one, byte[] blob, byte[] commitment) {
        ethereum.ckzg4844.CellsAndProofs expected = CKZG4844JNI.computeCellsAndKzgProofs(blob);
        CellsAndProofs actual = kzg.computeCellsAndKzgProofs(blob);
        one.expect("cells", expected.getCells(), actual.getCells());
        one.expect("cell proofs", expected.getProofs(), actual.getProofs());
        byte[] commitments = Integers.join(Collections.nCopies(CELLS, commitment).stream());
        long[] indices = LongStream.range(0, CELLS).toArray();
        one.expect(
                "verdict on the cells",
                true,
                kzg.verifyCellKzgProofBatch(commitments, indices, actual.getCells(), actual.getProofs()));
    }

    private void recovery(Case one, byte[] blob) {
        byte[] cells = CKZG4844JNI.computeCells(blob);
        long[] kept = one.random()
                .longs(0, CELLS)
                .distinct()
                .limit(CELLS / 2)
                .sorted()
                .toArray();
        int each = EthereumKzg.BYTES_PER_CELL;
        byte[] half = Integers.join(LongStream.of(kept)
                .mapToObj(i -> Arrays.copyOfRange(cells, (int) i * each, (int) (i + 1) * each)));
        one.expect("recovered cells", cells, kzg.recoverCells(kept, half));
    }
}
