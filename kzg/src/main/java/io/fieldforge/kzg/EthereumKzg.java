package io.fieldforge.kzg;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;

/**
 * The KZG functions of EIP-4844 and EIP-7594, with the names and byte layouts of c-kzg's Java binding. Thread-safe.
 *
 * <p>Malformed input throws {@link InvalidInputException}, and a wrong proof gives false. A fault of a device that was
 * asked for by name throws {@link DeviceException}; on an engine that "auto" chose, it is logged and the call is
 * answered in Java. An interrupt or a {@link Monitor} cancels only the calls that take a list. On a GPU, concurrent calls for cell proofs share a batch.
 */
public final class EthereumKzg implements AutoCloseable {
    /** A big-endian integer under the order of BLS12-381. */
    public static final int BYTES_PER_FIELD_ELEMENT = 32;
    /** A blob is a polynomial's values on this many roots of unity, in bit-reversed order. */
    public static final int FIELD_ELEMENTS_PER_BLOB = 4096;
    /** The values in one cell. */
    public static final int FIELD_ELEMENTS_PER_CELL = 64;
    /** The cells of a blob that is extended to twice its length. */
    public static final int CELLS_PER_EXT_BLOB = 128;
    /** The size of a blob. */
    public static final int BYTES_PER_BLOB = FIELD_ELEMENTS_PER_BLOB * BYTES_PER_FIELD_ELEMENT;
    /** The size of a cell. */
    public static final int BYTES_PER_CELL = FIELD_ELEMENTS_PER_CELL * BYTES_PER_FIELD_ELEMENT;
    /** A compressed point of G1. */
    public static final int BYTES_PER_COMMITMENT = 48;
    /** A compressed point of G1. */
    public static final int BYTES_PER_PROOF = 48;

    static final long CPU_TABLE_BYTES = 64 << 20;
    private static final long GPU_TABLE_BYTES = 4L << 30;
    private static final byte VERSIONED_HASH_KZG = 1;
    private static final int PIECES_PER_ENGINE = 4;
    private static final int MAX_GPU_BATCH = 256;
    private static final int MAX_CPU_BATCH = 16;
    private static final long WORKSPACE_PER_BLOB = 4 << 20;

    private final DeviceGroup group;
    private final Map<Engine, Failover> members = new HashMap<>();

    /** The group's first, which serves the calls for one blob. */
    private final Failover devices;

    private final Batcher<byte[], CellsAndProofs> provers;
    private final Batcher<PartialBlob, CellsAndProofs> recoverers;

    EthereumKzg(DeviceGroup group, Setup setup, long tableBytes, Predicate<Engine> fallsBack) {
        if (setup.pairing() != Bls12381.PAIRING
                || setup.g1Count() < FIELD_ELEMENTS_PER_BLOB
                || setup.g2Count() <= FIELD_ELEMENTS_PER_CELL) {
            throw new InvalidInputException("Ethereum needs 4096 and 65 powers on BLS12-381, and this is a " + setup);
        }
        if (tableBytes < 0) {
            throw new InvalidInputException("the budget for tables cannot be negative, as " + tableBytes + " is");
        }
        this.group = group;
        group.engines()
                .forEach(
                        engine -> members.put(engine, new Failover(engine, setup, tableBytes, fallsBack.test(engine))));
        devices = member(group.engines().getFirst());
        int shared = group.engines().getFirst().device().kind() == Device.Kind.CPU ? 1 : largestBatch(group);
        provers = new Batcher<>(shared, blobs -> devices.run(prover -> prover.cellsAndProofs(blobs)));
        recoverers = new Batcher<>(shared, partial -> devices.run(prover -> prover.recoverWithProofs(partial)));
    }

    /** With Ethereum's own setup. It returns at once: tables are built on first need. */
    public static EthereumKzg mainnet(Engine engine) {
        return of(engine, Setup.mainnet());
    }

    /** With tables of up to 4 GiB on a GPU and else 64 MiB, or a quarter of the engine's budget if that is less. */
    public static EthereumKzg of(Engine engine, Setup setup) {
        return of(
                engine,
                setup,
                Math.min(engine.device().isGpu() ? GPU_TABLE_BYTES : CPU_TABLE_BYTES, engine.memoryBudget() / 4));
    }

    /** With tables of up to {@code tableBytes}. Whatever that is, the points themselves take 1.2 MB. */
    public static EthereumKzg of(Engine engine, Setup setup, long tableBytes) {
        return of(DeviceGroup.of(List.of(engine)), setup, tableBytes);
    }

    /** The group shares the calls that take a list, and its first engine serves the others. Each has tables of its own. */
    public static EthereumKzg of(DeviceGroup group, Setup setup, long tableBytes) {
        return new EthereumKzg(
                group,
                setup,
                tableBytes,
                engine -> engine.isAutomatic() && engine.device().kind() != Device.Kind.CPU);
    }

    /** The hash by which a transaction names a blob: 0x01, then the commitment's SHA-256 less its first byte. */
    public static byte[] kzgToVersionedHash(byte[] commitment) {
        byte[] hash = Challenges.sha256().digest(Inputs.sized("commitment", commitment, 1, BYTES_PER_COMMITMENT));
        hash[0] = VERSIONED_HASH_KZG;
        return hash;
    }

    /** Builds the tables and compiles the kernels now, so that no later call waits for them. */
    public void warmUp() {
        byte[] blob = new byte[BYTES_PER_BLOB];
        Arrays.fill(blob, (byte) 1);
        blob[1] = 0;
        byte[] commitment = blobToKzgCommitment(blob);
        long[] lowerHalf = LongStream.range(0, CELLS_PER_EXT_BLOB / 2).toArray();
        byte[] proof = Arrays.copyOf(recoverCellsAndKzgProofs(lowerHalf, blob).getProofs(), BYTES_PER_PROOF);
        if (!verifyBlobKzgProof(blob, commitment, computeBlobKzgProof(blob, commitment))
                || !verifyCellKzgProofBatch(commitment, new long[] {0}, Arrays.copyOf(blob, BYTES_PER_CELL), proof)) {
            throw new DeviceException("the device's own proofs do not verify");
        }
    }

    /** The commitment to a blob. */
    public byte[] blobToKzgCommitment(byte[] blob) {
        byte[] checked = Inputs.blob(blob);
        return devices.run(prover -> prover.commit(checked));
    }

    /** The commitment to each blob. */
    public List<byte[]> blobToKzgCommitment(List<byte[]> blobs) {
        return inBatches(blobs, BlobProver::commitAll);
    }

    /** The blob's value at z, and its proof. */
    public ProofAndY computeKzgProof(byte[] blob, byte[] z) {
        byte[] checked = Inputs.blob(blob);
        FieldElement point = Inputs.element("z", z);
        return devices.run(prover -> prover.open(checked, point));
    }

    /** The proof that a blob matches its commitment. As in c-kzg, the commitment is checked only to be a valid point. */
    public byte[] computeBlobKzgProof(byte[] blob, byte[] commitment) {
        byte[] checked = Inputs.blob(blob);
        FieldElement point = Challenges.forBlob(
                checked, 0, Inputs.point("commitment", commitment).toBytes(Encoding.ZCASH), 0);
        return devices.run(prover -> prover.open(checked, point)).getProof();
    }

    /** Whether the committed polynomial is y at z. */
    public boolean verifyKzgProof(byte[] commitment, byte[] z, byte[] y, byte[] proof) {
        Point committed = Inputs.point("commitment", commitment);
        FieldElement point = Inputs.element("z", z);
        KzgScheme.Opening opening = new KzgScheme.Opening(Inputs.element("y", y), Inputs.point("proof", proof));
        return devices.run(prover -> prover.scheme().verify(committed, point, opening));
    }

    /** Whether a blob matches its commitment. */
    public boolean verifyBlobKzgProof(byte[] blob, byte[] commitment, byte[] proof) {
        return verifyBlobKzgProofBatch(blob, commitment, proof, 1);
    }

    /** Whether each of {@code count} blobs matches its commitment. Each array holds its items one after another. */
    public boolean verifyBlobKzgProofBatch(byte[] blobs, byte[] commitments, byte[] proofs, long count) {
        Inputs.elements("blobs", blobs, count, BYTES_PER_BLOB);
        Inputs.sized("commitments", commitments, count, BYTES_PER_COMMITMENT);
        Inputs.sized("proofs", proofs, count, BYTES_PER_PROOF);
        return devices.run(prover -> count == 0 || prover.verifier().verifyBlobs(blobs, commitments, proofs));
    }

    /** The 128 cells of a blob, one after another. */
    public byte[] computeCells(byte[] blob) {
        List<byte[]> checked = List.of(Inputs.blob(blob));
        return devices.run(prover -> prover.cells(checked)).getFirst();
    }

    /** The cells of each blob. */
    public List<byte[]> computeCells(List<byte[]> blobs) {
        return inBatches(blobs, BlobProver::cells);
    }

    /** The cells of a blob, and their proofs. */
    public CellsAndProofs computeCellsAndKzgProofs(byte[] blob) {
        return provers.submit(Inputs.blob(blob));
    }

    /** The cells and proofs of each blob. */
    public List<CellsAndProofs> computeCellsAndKzgProofs(List<byte[]> blobs) {
        return inBatches(blobs, BlobProver::cellsAndProofs);
    }

    /** The 128 cell proofs of a blob, one after another, without the cells. */
    public byte[] computeCellKzgProofs(byte[] blob) {
        return computeCellsAndKzgProofs(blob).getProofs();
    }

    /** The cell proofs of each blob. */
    public List<byte[]> computeCellKzgProofs(List<byte[]> blobs) {
        return inBatches(blobs, BlobProver::proofs);
    }

    /**
     * All cells of a blob from at least half of them, whose indices ascend. Cells that belong to no one blob are not detected. The
     * result is then the consensus specification's, the extension of a blob, which differs from c-kzg's.
     */
    public byte[] recoverCells(long[] cellIndices, byte[] cells) {
        List<PartialBlob> partial = List.of(PartialBlob.of(cellIndices, cells));
        return devices.run(prover -> prover.recover(partial)).getFirst();
    }

    /** As {@link #recoverCells}, with the proofs. */
    public CellsAndProofs recoverCellsAndKzgProofs(long[] cellIndices, byte[] cells) {
        return recoverers.submit(PartialBlob.of(cellIndices, cells));
    }

    /** Recovers many blobs of which the same cells are known, as from a block's columns. */
    public List<CellsAndProofs> recoverCellsAndKzgProofs(long[] cellIndices, List<byte[]> cellsOfEachBlob) {
        return inPieces(
                Inputs.each(cellsOfEachBlob, cells -> PartialBlob.of(cellIndices, cells)),
                BlobProver::recoverWithProofs);
    }

    /** Whether each cell is at its index in the blob of its commitment. Each array holds one item for each index. */
    public boolean verifyCellKzgProofBatch(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        long[] indices = Inputs.cellIndices(cellIndices);
        Inputs.sized("commitments", commitments, indices.length, BYTES_PER_COMMITMENT);
        Inputs.sized("proofs", proofs, indices.length, BYTES_PER_PROOF);
        Inputs.elements("cells", cells, indices.length, BYTES_PER_CELL);
        return devices.run(
                prover -> indices.length == 0 || prover.verifier().verifyCells(commitments, indices, cells, proofs));
    }

    /** Frees the tables. The engine stays open. */
    @Override
    public void close() {
        members.values().forEach(Failover::close);
    }

    private <T> List<T> inBatches(List<byte[]> blobs, BiFunction<BlobProver, List<byte[]>, List<T>> work) {
        return inPieces(Inputs.each(blobs, blob -> Inputs.elements("blob", blob, 1, BYTES_PER_BLOB)), work);
    }

    private <S, T> List<T> inPieces(List<S> inputs, BiFunction<BlobProver, List<S>, List<T>> work) {
        int pieces = group.engines().size() == 1
                ? 1
                : PIECES_PER_ENGINE * group.engines().size();
        int size = Math.clamp(Math.ceilDiv(inputs.size(), pieces), 1, largestBatch(group));
        List<List<S>> batches =
                inputs.stream().gather(Gatherers.windowFixed(size)).toList();
        return group
                .map(
                        batches.size(),
                        (engine, i) -> member(engine).runCancellably(prover -> work.apply(prover, batches.get(i))))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private Failover member(Engine engine) {
        return Objects.requireNonNull(members.get(engine));
    }

    /** A CPU is full with few blobs, and then reports progress sooner. */
    private static int largestBatch(DeviceGroup group) {
        return group.engines().stream()
                .mapToInt(engine -> Math.clamp(
                        engine.memoryBudget() / WORKSPACE_PER_BLOB,
                        1,
                        engine.device().isGpu() ? MAX_GPU_BATCH : MAX_CPU_BATCH))
                .min()
                .orElseThrow();
    }
}
