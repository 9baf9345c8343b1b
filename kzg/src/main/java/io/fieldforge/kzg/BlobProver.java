package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_COMMITMENT;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_PROOF;
import static io.fieldforge.kzg.EthereumKzg.CELLS_PER_EXT_BLOB;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_CELL;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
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
    private final CellVerifier cellVerifier;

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
        cellVerifier = new CellVerifier(engine, setup);
    }

    Engine engine() {
        return engine;
    }

    KzgScheme scheme() {
        return scheme;
    }

    BlobVerifier verifier() {
        return verifier;
    }

    CellVerifier cellVerifier() {
        return cellVerifier;
    }

    byte[] commit(byte[] blob) {
        engine.prepareMsm(Bls12381.G1);
        return withCoefficients(
                List.of(blob), coefficients -> scheme.commit(coefficients).toBytes(Encoding.ZCASH));
    }

    List<byte[]> commitAll(List<byte[]> blobs) {
        engine.prepareMsm(Bls12381.G1);
        return withCoefficients(
                blobs,
                coefficients -> split(
                        scheme.commitRows(coefficients, FIELD_ELEMENTS_PER_BLOB).toBytes(Encoding.ZCASH),
                        BYTES_PER_COMMITMENT));
    }

    ProofAndY open(byte[] blob, FieldElement point) {
        engine.prepareMsm(Bls12381.G1);
        KzgScheme.Opening opening = withCoefficients(List.of(blob), coefficients -> scheme.open(coefficients, point));
        return new ProofAndY(
                opening.proof().toBytes(Encoding.ZCASH), opening.value().toBytes(Encoding.BIG_ENDIAN));
    }

    List<byte[]> cells(List<byte[]> blobs) {
        return withCoefficients(blobs, coefficients -> extend(blobs, extensionsOf(coefficients)));
    }

    List<byte[]> proofs(List<byte[]> blobs) {
        Fk20.prepare(engine, Bls12381.G1);
        return withCoefficients(blobs, coefficients -> fetchProofs(queueProofs(coefficients)));
    }

    List<CellsAndProofs> cellsAndProofs(List<byte[]> blobs) {
        Fk20.prepare(engine, Bls12381.G1);
        return withCoefficients(
                blobs,
                coefficients ->
                        withProofs(coefficients, extensionsOf(coefficients), extensions -> extend(blobs, extensions)));
    }

    List<byte[]> recover(List<PartialBlob> blobs) {
        try (Scope scope = engine.scope()) {
            return fetchCells(cellsOf(Recovery.coefficients(scope, blobs)));
        }
    }

    List<CellsAndProofs> recoverWithProofs(List<PartialBlob> blobs) {
        Fk20.prepare(engine, Bls12381.G1);
        try (Scope scope = engine.scope()) {
            FieldVector coefficients = Recovery.coefficients(scope, blobs);
            return withProofs(coefficients, cellsOf(coefficients), BlobProver::fetchCells);
        }
    }

    @Override
    public void close() {
        scheme.close();
        cellVerifier.close();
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

    /** The values become cells in a second scope, while the device works on the proofs. */
    private List<CellsAndProofs> withProofs(
            FieldVector coefficients, FieldVector values, Function<FieldVector, List<byte[]>> toCells) {
        List<byte[]> cells;
        PointVector queued;
        try (Scope beside = engine.scope()) {
            FieldVector moved = values.moveTo(beside);
            queued = queueProofs(coefficients);
            cells = toCells.apply(moved);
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
        engine.prepare(Domains.FIELD);
        try (Scope scope = engine.scope()) {
            return work.apply(Domains.coefficients(scope, blobs));
        }
    }

    private static List<byte[]> fetchProofs(PointVector proofs) {
        return split(proofs.toBytes(Encoding.ZCASH), CELLS_PER_EXT_BLOB * BYTES_PER_PROOF);
    }

    private static FieldVector cellsOf(FieldVector coefficients) {
        return coefficients.paddedNtt(Domains.BLOB.size(), Domains.EXTENDED, Ordering.NATURAL_TO_REVERSED);
    }

    private static List<byte[]> fetchCells(FieldVector values) {
        List<byte[]> cells = Workers.map(
                (int) (values.length() / Domains.EXTENDED.size()),
                Inputs.BLOBS_PER_THREAD,
                _ -> new byte[2 * BYTES_PER_BLOB]);
        values.copyTo(cells.stream().map(MemorySegment::ofArray).toList(), Encoding.BIG_ENDIAN);
        return cells;
    }

    private static FieldVector extensionsOf(FieldVector coefficients) {
        return coefficients.ntt(Domains.EXTENSION, Ordering.NATURAL_TO_REVERSED);
    }

    /** The first 64 cells are the blob itself, and are copied before anything waits for the device. */
    private static List<byte[]> extend(List<byte[]> blobs, FieldVector extensions) {
        List<byte[]> cells = Workers.map(
                blobs.size(), Inputs.BLOBS_PER_THREAD, i -> Arrays.copyOf(blobs.get(i), 2 * BYTES_PER_BLOB));
        extensions.copyTo(
                cells.stream()
                        .map(all -> MemorySegment.ofArray(all).asSlice(BYTES_PER_BLOB))
                        .toList(),
                Encoding.BIG_ENDIAN);
        return cells;
    }

    private static List<byte[]> split(byte[] all, int each) {
        return Workers.map(all.length / each, i -> Arrays.copyOfRange(all, i * each, (i + 1) * each));
    }
}
