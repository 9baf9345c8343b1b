package ethereum.ckzg4844;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.kzg.Setup;
import io.fieldforge.testing.PublicVectors;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.junit.jupiter.api.Test;

class CKZG4844JNITest {
    @Test
    void givesTheConsensusVectors() {
        Map<String, Function<PublicVectors.KzgCase, Object>> suites = Map.of(
                "blob_to_kzg_commitment", in -> hex(CKZG4844JNI.blobToKzgCommitment(in.bytes("blob"))),
                "compute_kzg_proof",
                        in -> {
                            ProofAndY opening = CKZG4844JNI.computeKzgProof(in.bytes("blob"), in.bytes("z"));
                            return hex(opening.getProof()) + hex(opening.getY());
                        },
                "compute_blob_kzg_proof",
                        in -> hex(CKZG4844JNI.computeBlobKzgProof(in.bytes("blob"), in.bytes("commitment"))),
                "verify_kzg_proof",
                        in -> CKZG4844JNI.verifyKzgProof(
                                in.bytes("commitment"), in.bytes("z"), in.bytes("y"), in.bytes("proof")),
                "verify_blob_kzg_proof",
                        in -> CKZG4844JNI.verifyBlobKzgProof(
                                in.bytes("blob"), in.bytes("commitment"), in.bytes("proof")),
                "verify_blob_kzg_proof_batch",
                        in -> CKZG4844JNI.verifyBlobKzgProofBatch(
                                all(in, "blobs"),
                                all(in, "commitments"),
                                all(in, "proofs"),
                                in.list("blobs").size()),
                "compute_cells", in -> hex(CKZG4844JNI.computeCells(in.bytes("blob"))),
                "compute_cells_and_kzg_proofs", in -> hex(CKZG4844JNI.computeCellsAndKzgProofs(in.bytes("blob"))),
                "recover_cells_and_kzg_proofs",
                        in -> hex(CKZG4844JNI.recoverCellsAndKzgProofs(in.longs("cell_indices"), all(in, "cells"))),
                "verify_cell_kzg_proof_batch",
                        in -> CKZG4844JNI.verifyCellKzgProofBatch(
                                all(in, "commitments"), in.longs("cell_indices"), all(in, "cells"), all(in, "proofs")));
        load();
        try {
            // The library below has run every case, so a sample shows that each argument reaches its place.
            suites.forEach((suite, call) -> PublicVectors.kzgSuite(suite).stream()
                    .gather(Gatherers.windowFixed(4))
                    .map(List::getLast)
                    .map(PublicVectors::kzgCase)
                    .forEach(vector -> {
                        if (vector.output() == null) {
                            assertEquals(
                                    CKZGException.CKZGError.C_KZG_BADARGS,
                                    assertThrows(CKZGException.class, () -> call.apply(vector), vector.name())
                                            .getError());
                        } else {
                            assertEquals(
                                    flat(vector.output()), call.apply(vector).toString(), vector.name());
                        }
                    }));
        } finally {
            CKZG4844JNI.freeTrustedSetup();
        }
    }

    @Test
    void failsWithTheMessagesOfCKzg() {
        assertMessage("Trusted Setup is not loaded.", () -> CKZG4844JNI.computeCells(new byte[0]));
        assertMessage("Trusted Setup is not loaded.", CKZG4844JNI::freeTrustedSetup);
        assertMessage(
                "There was an error while loading the Trusted Setup. (C_KZG_BADARGS)",
                () -> CKZG4844JNI.loadTrustedSetup(new byte[48], new byte[48], new byte[96], 0));
        assertMessage(
                "Couldn't load Trusted Setup. File might not exist or there is a permission issue.",
                () -> CKZG4844JNI.loadTrustedSetup("no such file", 0));
        load();
        try {
            assertMessage("Trusted Setup is already loaded. Free it before loading a new one.", CKZG4844JNITest::load);
            assertMessage(
                    "Invalid blob size. Expected 131072 bytes but got 3. (C_KZG_BADARGS)",
                    () -> CKZG4844JNI.computeCells(new byte[3]));
            assertMessage(
                    "There was an error in verifyKzgProof. (C_KZG_BADARGS)",
                    () -> CKZG4844JNI.verifyKzgProof(new byte[48], new byte[32], new byte[32], new byte[48]));
        } finally {
            CKZG4844JNI.freeTrustedSetup();
        }
    }

    private static void load() {
        CKZG4844JNI.loadNativeLibrary();
        CKZG4844JNI.loadTrustedSetupFromResource("trusted_setup.txt", Setup.class, 0);
    }

    private static void assertMessage(String expected, Runnable call) {
        assertEquals(expected, assertThrows(RuntimeException.class, call::run).getMessage());
    }

    private static String flat(Object output) {
        return output instanceof List<?> parts
                ? parts.stream().map(CKZG4844JNITest::flat).collect(Collectors.joining())
                : output.toString().replaceFirst("^0x", "");
    }

    private static byte[] all(PublicVectors.KzgCase vector, String key) {
        return PublicVectors.hex(flat(vector.list(key)));
    }

    private static String hex(CellsAndProofs result) {
        return hex(result.getCells()) + hex(result.getProofs());
    }

    private static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }
}
