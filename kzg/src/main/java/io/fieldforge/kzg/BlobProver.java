package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_COMMITMENT;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_PROOF;
import static io.fieldforge.kzg.EthereumKzg.CELLS_PER_EXT_BLOB;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_CELL;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Ethereum's commitments, cells and proofs on one engine, for batches of checked input. */
final class BlobProver implements AutoCloseable {
    /** More would not make a commitment faster. */
    private static final long COMMITMENT_TABLE_BYTES = 16 << 20;

    private final Engine engine;
    private final KzgScheme scheme;
    private final Lazy<Fk20> fk20;
    private final BlobVerifier verifier;

    BlobProver(Engine engine, Setup setup, long tableBytes) {
        this.engine = engine;
        long forCommitments = Math.min(tableBytes / 4, COMMITMENT_TABLE_BYTES);
        scheme = new KzgScheme(engine, setup, forCommitments);
        fk20 = new Lazy<>(() -> new Fk20(
                engine,
                setup,
                FIELD_ELEMENTS_PER_BLOB,
                FIELD_ELEMENTS_PER_CELL,
                Domains.FIELD.generator(),
                tableBytes - forCommitments));
        verifier = new BlobVerifier(engine, scheme);
    }

    KzgScheme scheme() {
        return scheme;
    }

    BlobVerifier verifier() {
        return verifier;
    }

    byte[] commit(byte[] blob) {
        return withCoefficients(
                List.of(blob), coefficients -> scheme.commit(coefficients).toBytes(Encoding.ZCASH));
    }

    List<byte[]> commitAll(List<byte[]> blobs) {
        return withCoefficients(
                blobs,
                coefficients -> split(
                        scheme.commitRows(coefficients, FIELD_ELEMENTS_PER_BLOB).toBytes(Encoding.ZCASH),
                        BYTES_PER_COMMITMENT));
    }

    ProofAndY open(byte[] blob, FieldElement point) {
        KzgScheme.Opening opening = withCoefficients(List.of(blob), coefficients -> scheme.open(coefficients, point));
        return new ProofAndY(
                opening.proof().toBytes(Encoding.ZCASH), opening.value().toBytes(Encoding.BIG_ENDIAN));
    }

    List<byte[]> cells(List<byte[]> blobs) {
        return withCoefficients(blobs, coefficients -> joinCells(blobs, valuesOn(Domains.EXTENSION, coefficients)));
    }

    List<byte[]> proofs(List<byte[]> blobs) {
        return withCoefficients(blobs, coefficients -> fetchProofs(queueProofs(coefficients)));
    }

    List<CellsAndProofs> cellsAndProofs(List<byte[]> blobs) {
        return withCoefficients(blobs, coefficients -> cellsAndProofs(blobs, coefficients));
    }

    List<byte[]> recover(List<PartialBlob> blobs) {
        try (Scope scope = engine.scope()) {
            FieldVector coefficients = Recovery.coefficients(scope, blobs);
            return joinCells(
                    split(valuesOn(Domains.BLOB, coefficients), BYTES_PER_BLOB),
                    valuesOn(Domains.EXTENSION, coefficients));
        }
    }

    List<CellsAndProofs> recoverWithProofs(List<PartialBlob> blobs) {
        try (Scope scope = engine.scope()) {
            FieldVector coefficients = Recovery.coefficients(scope, blobs);
            return cellsAndProofs(split(valuesOn(Domains.BLOB, coefficients), BYTES_PER_BLOB), coefficients);
        }
    }

    @Override
    public void close() {
        scheme.close();
        fk20.close(Fk20::close);
    }

    static byte[] concat(List<byte[]> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        ByteBuffer all =
                ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(all::put);
        return all.array();
    }

    /** The cells come through a second scope, while the device works on the proofs. */
    private List<CellsAndProofs> cellsAndProofs(List<byte[]> blobs, FieldVector coefficients) {
        List<byte[]> cells;
        PointVector queued;
        try (Scope beside = engine.scope()) {
            FieldVector extensions = coefficients
                    .ntt(Domains.EXTENSION, Ordering.NATURAL_TO_REVERSED)
                    .moveTo(beside);
            queued = queueProofs(coefficients);
            cells = joinCells(blobs, extensions.toBytes(Encoding.BIG_ENDIAN));
        }
        List<byte[]> proofs = fetchProofs(queued);
        return IntStream.range(0, cells.size())
                .mapToObj(i -> new CellsAndProofs(cells.get(i), proofs.get(i)))
                .toList();
    }

    private PointVector queueProofs(FieldVector coefficients) {
        return fk20.get().prove(coefficients).bitReverse(CELLS_PER_EXT_BLOB);
    }

    private <T> T withCoefficients(List<byte[]> blobs, Function<FieldVector, T> work) {
        try (Scope scope = engine.scope()) {
            return work.apply(Domains.coefficients(scope, blobs));
        }
    }

    private static List<byte[]> fetchProofs(PointVector proofs) {
        return split(proofs.toBytes(Encoding.ZCASH), CELLS_PER_EXT_BLOB * BYTES_PER_PROOF);
    }

    private static byte[] valuesOn(Domain domain, FieldVector coefficients) {
        try (FieldVector values = coefficients.ntt(domain, Ordering.NATURAL_TO_REVERSED)) {
            return values.toBytes(Encoding.BIG_ENDIAN);
        }
    }

    /** The first 64 cells are the blob itself. */
    private static List<byte[]> joinCells(List<byte[]> blobs, byte[] extensions) {
        return IntStream.range(0, blobs.size())
                .mapToObj(i -> ByteBuffer.allocate(2 * BYTES_PER_BLOB)
                        .put(blobs.get(i))
                        .put(extensions, i * BYTES_PER_BLOB, BYTES_PER_BLOB)
                        .array())
                .toList();
    }

    private static List<byte[]> split(byte[] all, int each) {
        return IntStream.range(0, all.length / each)
                .mapToObj(i -> Arrays.copyOfRange(all, i * each, (i + 1) * each))
                .toList();
    }
}
