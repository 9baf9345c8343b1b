package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.PublicVectors;
import io.fieldforge.testing.PublicVectors.KzgCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ethereum's 344 reference cases. OpenCL on a CPU takes three of each suite. */
class ReferenceVectorsTest extends KzgOnEveryDevice {
    @ParameterizedTest
    @CsvSource({
        "blob_to_kzg_commitment,11",
        "compute_blob_kzg_proof,15",
        "compute_cells,11",
        "compute_cells_and_kzg_proofs,11",
        "compute_challenge,9",
        "compute_kzg_proof,52",
        "compute_verify_cell_kzg_proof_batch_challenge,10",
        "recover_cells_and_kzg_proofs,18",
        "verify_blob_kzg_proof,29",
        "verify_blob_kzg_proof_batch,24",
        "verify_cell_kzg_proof_batch,32",
        "verify_kzg_proof,122"
    })
    void passes(String suite, int count) {
        List<Path> cases = PublicVectors.kzgSuite(suite);
        assertEquals(count, cases.size());
        for (Path folder : isSlow() ? List.of(cases.getFirst(), cases.get(count - 3), cases.getLast()) : cases) {
            KzgCase test = PublicVectors.kzgCase(folder);
            if (test.output() == null) {
                assertThrows(InvalidInputException.class, () -> run(suite, test), test.name());
            } else {
                Object result = run(suite, test);
                assertEquals(
                        flatten(test.output()),
                        result instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : result.toString(),
                        test.name());
            }
        }
    }

    @Test
    void anMsmOfTheLagrangePointsGivesEachCommitment() throws IOException {
        List<String> lines =
                Files.readAllLines(PublicVectors.unpacked("kzg-vectors").resolve("setups/trusted_setup.txt"));
        List<KzgCase> valid = PublicVectors.kzgSuite("blob_to_kzg_commitment").stream()
                .map(PublicVectors::kzgCase)
                .filter(test -> test.output() != null)
                .toList();
        assertEquals(7, valid.size());
        try (Scope scope = engine.scope()) {
            PointVector lagrange = scope.points(
                            Bls12381.G1, PublicVectors.hex(String.join("", lines.subList(2, 4098))), Encoding.ZCASH)
                    .bitReverse();
            for (KzgCase test : valid) {
                assertArrayEquals(
                        PublicVectors.hex(test.output()),
                        lagrange.msm(scope.vector(Bls12381.FR, test.bytes("blob"), Encoding.BIG_ENDIAN))
                                .toBytes(Encoding.ZCASH));
            }
        }
    }

    private Object run(String suite, KzgCase test) {
        return switch (suite) {
            case "blob_to_kzg_commitment" -> kzg.blobToKzgCommitment(test.bytes("blob"));
            case "compute_blob_kzg_proof" -> kzg.computeBlobKzgProof(test.bytes("blob"), test.bytes("commitment"));
            case "compute_cells" -> kzg.computeCells(test.bytes("blob"));
            case "compute_cells_and_kzg_proofs" -> join(kzg.computeCellsAndKzgProofs(test.bytes("blob")));
            case "compute_challenge" ->
                Challenges.forBlob(test.bytes("blob"), 0, test.bytes("commitment"), 0)
                        .toBytes(Encoding.BIG_ENDIAN);
            case "compute_kzg_proof" -> {
                ProofAndY result = kzg.computeKzgProof(test.bytes("blob"), test.bytes("z"));
                yield BlobProver.concat(List.of(result.getProof(), result.getY()));
            }
            case "compute_verify_cell_kzg_proof_batch_challenge" ->
                Challenges.forCells(
                                new DistinctCommitments(all(test, "commitments"), test.longs("commitment_indices")),
                                test.longs("cell_indices"),
                                all(test, "cosets_evals"),
                                all(test, "proofs"))
                        .toBytes(Encoding.BIG_ENDIAN);
            case "recover_cells_and_kzg_proofs" ->
                join(kzg.recoverCellsAndKzgProofs(test.longs("cell_indices"), all(test, "cells")));
            case "verify_blob_kzg_proof" ->
                kzg.verifyBlobKzgProof(test.bytes("blob"), test.bytes("commitment"), test.bytes("proof"));
            case "verify_blob_kzg_proof_batch" ->
                kzg.verifyBlobKzgProofBatch(
                        all(test, "blobs"),
                        all(test, "commitments"),
                        all(test, "proofs"),
                        test.list("blobs").size());
            case "verify_cell_kzg_proof_batch" ->
                kzg.verifyCellKzgProofBatch(
                        all(test, "commitments"), test.longs("cell_indices"), all(test, "cells"), all(test, "proofs"));
            default ->
                kzg.verifyKzgProof(test.bytes("commitment"), test.bytes("z"), test.bytes("y"), test.bytes("proof"));
        };
    }

    private static byte[] join(CellsAndProofs result) {
        return BlobProver.concat(List.of(result.getCells(), result.getProofs()));
    }

    private static byte[] all(KzgCase test, String key) {
        return PublicVectors.hex(flatten(test.list(key)));
    }

    private static String flatten(Object value) {
        return value instanceof List<?> list
                ? list.stream().map(ReferenceVectorsTest::flatten).collect(Collectors.joining())
                : value.toString().replaceFirst("^0x", "");
    }
}
