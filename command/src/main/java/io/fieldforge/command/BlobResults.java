package io.fieldforge.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.formats.CellsFile;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.formats.Sidecar;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.spi.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What each operation of {@code kzg} prints for a blob. */
public final class BlobResults {
    private BlobResults() {}

    public static JsonNode json(byte[] commitment, byte[] proof) {
        return JsonFiles.object().put("commitment", JsonFiles.hex(commitment)).put("proof", JsonFiles.hex(proof));
    }

    public static <T> List<T> readJson(
            List<InputFile> files, BiFunction<InputFile, JsonFiles.Document, List<T>> parse) {
        return files.stream()
                .flatMap(file -> each(JsonFiles.readAll(file), document -> parse.apply(file, document)).stream())
                .flatMap(List::stream)
                .toList();
    }

    /** Works on blobs side by side, which also lets a GPU take them in batches. Of several failures, that of the first blob is thrown. */
    public static <B, R> List<R> each(List<B> blobs, Function<B, R> work) {
        return Workers.map(blobs.size(), 1, i -> work.apply(blobs.get(i)));
    }

    /** Each check returns its line of the report, or throws. */
    public static List<Function<EthereumKzg, String>> checksOf(InputFile file, JsonFiles.Document document) {
        if (!Sidecar.isReply(document)) {
            return CellsFile.allOf(file, document).stream()
                    .<Function<EthereumKzg, String>>map(blob -> kzg -> verify(kzg, blob))
                    .toList();
        }
        List<Sidecar> sidecars = Sidecar.allOf(file, document);
        return List.of(kzg -> {
            each(sidecars, sidecar -> verify(kzg, sidecar));
            return file + ":" + document.line() + ": " + sidecars.size() + " blobs are valid\n";
        });
    }

    public static List<JsonNode> commit(EthereumKzg kzg, List<byte[]> blobs) {
        List<byte[]> commitments = kzg.blobToKzgCommitment(blobs);
        return Workers.map(
                blobs.size(),
                1,
                i -> json(commitments.get(i), kzg.computeBlobKzgProof(blobs.get(i), commitments.get(i))));
    }

    public static List<JsonNode> cells(EthereumKzg kzg, List<byte[]> blobs) {
        // The proofs come first, since they compile all the kernels side by side.
        List<CellsAndProofs> results = kzg.computeCellsAndKzgProofs(blobs);
        List<byte[]> commitments = kzg.blobToKzgCommitment(blobs);
        return Workers.map(
                blobs.size(),
                1,
                i -> CellsFile.json(
                        commitments.get(i),
                        results.get(i).getCells(),
                        results.get(i).getProofs()));
    }

    /** Any 64 cells decode to some blob, so the commitment and the other cells are what shows damage. */
    public static JsonNode recover(EthereumKzg kzg, CellsFile blob) {
        CellsAndProofs whole = blob.blaming(() -> {
            try {
                return kzg.recoverCellsAndKzgProofs(blob.indices(), blob.cells());
            } catch (InvalidInputException e) {
                // A malformed cell is named by its index. Cells that contradict each other are a failed check.
                boolean contradict = e.index().isEmpty() && blob.indices().length > EthereumKzg.CELLS_PER_EXT_BLOB / 2;
                throw contradict
                        ? new CheckFailedException(blob + ": the cells do not match the commitment, or each other")
                        : e;
            }
        });
        byte[] commitment = kzg.blobToKzgCommitment(Arrays.copyOf(whole.getCells(), EthereumKzg.BYTES_PER_BLOB));
        if (!Arrays.equals(commitment, blob.commitment())) {
            throw new CheckFailedException(blob + ": the cells do not match the commitment");
        }
        return CellsFile.json(commitment, whole.getCells(), whole.getProofs());
    }

    private static Sidecar verify(EthereumKzg kzg, Sidecar sidecar) {
        if (!sidecar.isValid(kzg)) {
            throw new CheckFailedException(sidecar + ": the blob or its proof does not match the commitment");
        }
        return sidecar;
    }

    private static String verify(EthereumKzg kzg, CellsFile blob) {
        if (!blob.blaming(() -> kzg.verifyCellKzgProofBatch(
                blob.commitmentOfEachCell(), blob.indices(), blob.cells(), blob.proofs()))) {
            throw new CheckFailedException(blob + ": a cell or its proof does not match the commitment");
        }
        return blob + ": " + blob.indices().length + " cells are valid\n";
    }
}
