package io.fieldforge.kzg;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import io.fieldforge.kzg.Failover.Job;
import io.fieldforge.spi.AutoPolicy;
import io.fieldforge.spi.EngineServices;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The KZG functions of EIP-4844 and EIP-7594, with the names and byte layouts of c-kzg's Java binding. Thread-safe.
 *
 * <p>Malformed input throws {@link InvalidInputException}, and a wrong proof gives false. A fault of a device that was
 * asked for by name throws {@link DeviceException}; on an engine that "auto" chose, it is logged and the call is
 * answered in Java. An interrupt or a {@link Monitor} cancels only the calls that take a list. On a GPU, concurrent
 * calls for cell proofs share a batch.
 *
 * {@snippet :
 * try (Engine best = Engine.open(); EthereumKzg kzg = EthereumKzg.mainnet(best)) {
 *     byte[] blob = new byte[EthereumKzg.BYTES_PER_BLOB];
 *     byte[] commitment = kzg.blobToKzgCommitment(blob);
 *     byte[] proof = kzg.computeBlobKzgProof(blob, commitment);
 *     boolean valid = kzg.verifyBlobKzgProof(blob, commitment, proof);
 *     CellsAndProofs cells = kzg.computeCellsAndKzgProofs(blob);
 * }
 * }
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
                .forEach(engine -> members.put(
                        engine,
                        new Failover(engine, setup, tableBytes, fallsBack.test(engine), AutoPolicy.GRACE_PERIOD)));
        devices = member(group.engines().getFirst());
        int shared = EngineServices.of(group.engines().getFirst()).traits().hasStreams() ? largestBatch(group) : 1;
        provers = new Batcher<>(shared, blobs -> devices.run(Job.CELL_PROOFS, prover -> prover.cellsAndProofs(blobs)));
        recoverers = new Batcher<>(
                shared, partial -> devices.run(Job.CELL_PROOFS, prover -> prover.recoverWithProofs(partial)));
    }

    /**
     * Returns an instance with the setup of Ethereum's own ceremony. It returns at once, since tables are built on
     * first need.
     */
    public static EthereumKzg mainnet(Engine engine) {
        return of(engine, Setup.mainnet());
    }

    /**
     * Returns an instance with tables of the default size: up to 4 GiB on a GPU and 64 MiB elsewhere, and at most a
     * quarter of the engine's budget.
     *
     * @throws InvalidInputException unless the setup has 4,096 powers in G1 and 65 in G2, on BLS12-381
     */
    public static EthereumKzg of(Engine engine, Setup setup) {
        return of(
                engine,
                setup,
                Math.min(
                        EngineServices.of(engine).traits().needsLargeBatches() ? GPU_TABLE_BYTES : CPU_TABLE_BYTES,
                        engine.memoryBudget() / 4));
    }

    /**
     * Returns an instance with tables of up to {@code tableBytes}. Whatever that is, the points themselves take 1.2
     * MB.
     *
     * @param tableBytes the most device memory for precomputed multiples of the setup's points
     * @throws InvalidInputException if the setup is not one for Ethereum, or the budget is negative
     */
    public static EthereumKzg of(Engine engine, Setup setup, long tableBytes) {
        return of(DeviceGroup.of(List.of(engine)), setup, tableBytes);
    }

    /**
     * Returns an instance on several engines. They share the calls that take a list, and the first serves the others.
     * Each has tables of its own.
     *
     * @param tableBytes the most device memory for precomputed multiples of the setup's points
     * @throws InvalidInputException if the setup is not one for Ethereum, or the budget is negative
     */
    public static EthereumKzg of(DeviceGroup group, Setup setup, long tableBytes) {
        return new EthereumKzg(
                group, setup, tableBytes, engine -> EngineServices.of(engine).mayFallBack());
    }

    /**
     * Returns the hash by which a transaction names a blob: 0x01, then the commitment's SHA-256 less its first byte.
     *
     * @param commitment a compressed G1 point of 48 bytes
     * @throws InvalidInputException if the commitment does not have 48 bytes
     */
    public static byte[] kzgToVersionedHash(byte[] commitment) {
        byte[] hash = Challenges.sha256().digest(Inputs.sized("commitment", commitment, 1, BYTES_PER_COMMITMENT));
        hash[0] = VERSIONED_HASH_KZG;
        return hash;
    }

    /**
     * Builds the tables and compiles the kernels now, so that no later call waits for them.
     *
     * @throws DeviceException if the device fails
     */
    public void warmUp() {
        members.values().forEach(Failover::waitForDevice);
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

    /**
     * Returns the commitment to a blob, a compressed G1 point of 48 bytes.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @throws InvalidInputException if the blob has the wrong size, or an element past the modulus
     */
    public byte[] blobToKzgCommitment(byte[] blob) {
        byte[] checked = Inputs.blob(blob);
        return devices.run(Job.COMMITMENT, prover -> prover.commit(checked));
    }

    /**
     * Returns the 48-byte commitment to each blob, in the same order. One batch is much quicker than single calls.
     *
     * @param blobs blobs of 131,072 bytes each
     * @throws InvalidInputException with the index of the first blob that has the wrong size, or an element past the
     *     modulus
     */
    public List<byte[]> blobToKzgCommitment(List<byte[]> blobs) {
        return inBatches(blobs, Job.COMMITMENT, BlobProver::commitAll);
    }

    /**
     * Returns the value at z of the blob's polynomial, and the proof of that value.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @param z the point, a big-endian field element of 32 bytes
     * @throws InvalidInputException if an argument has the wrong size, or an element is past the modulus
     */
    public ProofAndY computeKzgProof(byte[] blob, byte[] z) {
        byte[] checked = Inputs.blob(blob);
        FieldElement point = Inputs.element("z", z);
        return devices.run(Job.OPENING, prover -> prover.open(checked, point));
    }

    /**
     * Returns the 48-byte proof that a blob matches its commitment. As in c-kzg, the commitment is checked only to be
     * a valid point.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @param commitment a compressed G1 point of 48 bytes
     * @throws InvalidInputException if an argument has the wrong size, an element is past the modulus, or a point is
     *     not in G1
     */
    public byte[] computeBlobKzgProof(byte[] blob, byte[] commitment) {
        byte[] checked = Inputs.blob(blob);
        FieldElement point = Challenges.forBlob(
                checked, 0, Inputs.point("commitment", commitment).toBytes(Encoding.ZCASH), 0);
        return devices.run(Job.OPENING, prover -> prover.open(checked, point)).getProof();
    }

    /**
     * Returns whether the proof shows that the committed polynomial is y at z.
     *
     * @param commitment a compressed G1 point of 48 bytes
     * @param z the point, a big-endian field element of 32 bytes
     * @param y the claimed value, a big-endian field element of 32 bytes
     * @param proof a compressed G1 point of 48 bytes
     * @throws InvalidInputException if an argument has the wrong size, an element is past the modulus, or a point is
     *     not in G1
     */
    public boolean verifyKzgProof(byte[] commitment, byte[] z, byte[] y, byte[] proof) {
        Point committed = Inputs.point("commitment", commitment);
        FieldElement point = Inputs.element("z", z);
        KzgScheme.Opening opening = new KzgScheme.Opening(Inputs.element("y", y), Inputs.point("proof", proof));
        return devices.run(Job.OPENING_CHECK, prover -> prover.scheme().verify(committed, point, opening));
    }

    /**
     * Returns whether the proof shows that the blob matches its commitment.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @param commitment a compressed G1 point of 48 bytes
     * @param proof a compressed G1 point of 48 bytes
     * @throws InvalidInputException if an argument has the wrong size, an element is past the modulus, or a point is
     *     not in G1
     */
    public boolean verifyBlobKzgProof(byte[] blob, byte[] commitment, byte[] proof) {
        return verifyBlobKzgProofBatch(blob, commitment, proof, 1);
    }

    /**
     * Returns whether each of {@code count} blobs matches its commitment, which is true for none. Each array holds its
     * items one after another.
     *
     * @param blobs the blobs, of 131,072 bytes each
     * @param commitments the commitments, of 48 bytes each
     * @param proofs the proofs, of 48 bytes each
     * @throws InvalidInputException if an argument has the wrong size, an element is past the modulus, or a point is
     *     not in G1
     */
    public boolean verifyBlobKzgProofBatch(byte[] blobs, byte[] commitments, byte[] proofs, long count) {
        Inputs.elements("blobs", blobs, count, BYTES_PER_BLOB);
        Inputs.sized("commitments", commitments, count, BYTES_PER_COMMITMENT);
        Inputs.sized("proofs", proofs, count, BYTES_PER_PROOF);
        return devices.run(
                Job.BLOB_CHECK, prover -> count == 0 || prover.verifier().verifyBlobs(blobs, commitments, proofs));
    }

    /**
     * Returns the 128 cells of a blob, of 2,048 bytes each, one after another. The first 64 are the blob itself.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @throws InvalidInputException if the blob has the wrong size, or an element past the modulus
     */
    public byte[] computeCells(byte[] blob) {
        List<byte[]> checked = List.of(Inputs.blob(blob));
        return devices.run(Job.CELLS, prover -> prover.cells(checked)).getFirst();
    }

    /**
     * Returns the cells of each blob, as {@link #computeCells(byte[])} does, in one batch.
     *
     * @param blobs blobs of 131,072 bytes each
     * @throws InvalidInputException with the index of the first blob that has the wrong size, or an element past the
     *     modulus
     */
    public List<byte[]> computeCells(List<byte[]> blobs) {
        return inBatches(blobs, Job.CELLS, BlobProver::cells);
    }

    /**
     * Returns the 128 cells of a blob, and the proof of each.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @throws InvalidInputException if the blob has the wrong size, or an element past the modulus
     */
    public CellsAndProofs computeCellsAndKzgProofs(byte[] blob) {
        return provers.submit(Inputs.blob(blob));
    }

    /**
     * Returns the cells and proofs of each blob, in one batch.
     *
     * @param blobs blobs of 131,072 bytes each
     * @throws InvalidInputException with the index of the first blob that has the wrong size, or an element past the
     *     modulus
     */
    public List<CellsAndProofs> computeCellsAndKzgProofs(List<byte[]> blobs) {
        return inBatches(blobs, Job.CELL_PROOFS, BlobProver::cellsAndProofs);
    }

    /**
     * Returns the 128 cell proofs of a blob, one after another, without the cells.
     *
     * @param blob 131,072 bytes: 4,096 big-endian field elements of 32 bytes
     * @throws InvalidInputException if the blob has the wrong size, or an element past the modulus
     */
    public byte[] computeCellKzgProofs(byte[] blob) {
        return computeCellsAndKzgProofs(blob).getProofs();
    }

    /**
     * Returns the 128 cell proofs of each blob, in one batch.
     *
     * @param blobs blobs of 131,072 bytes each
     * @throws InvalidInputException with the index of the first blob that has the wrong size, or an element past the
     *     modulus
     */
    public List<byte[]> computeCellKzgProofs(List<byte[]> blobs) {
        return inBatches(blobs, Job.CELL_PROOFS, BlobProver::proofs);
    }

    /**
     * Returns all 128 cells of a blob from at least half of them. Cells that belong to no one blob are not detected.
     * The result is then the consensus specification's, the extension of a blob, which differs from c-kzg's.
     *
     * @param cellIndices the index of each given cell, from 0 to 127
     * @param cells the cells, of 2,048 bytes each, one after another
     * @throws InvalidInputException if there are under 64 cells, their indices do not ascend, a cell is malformed, or no one blob has them all
     */
    public byte[] recoverCells(long[] cellIndices, byte[] cells) {
        PartialBlob partial = PartialBlob.of(cellIndices, cells);
        byte[] whole = devices.run(Job.CELLS, prover -> prover.recover(List.of(partial)))
                .getFirst();
        partial.requirePartOf(whole);
        return whole;
    }

    /**
     * Returns all cells of a blob, as {@link #recoverCells} does, and the proof of each.
     *
     * @param cellIndices the index of each given cell, from 0 to 127
     * @param cells the cells, of 2,048 bytes each, one after another
     * @throws InvalidInputException if there are under 64 cells, their indices do not ascend, a cell is malformed, or no one blob has them all
     */
    public CellsAndProofs recoverCellsAndKzgProofs(long[] cellIndices, byte[] cells) {
        PartialBlob partial = PartialBlob.of(cellIndices, cells);
        CellsAndProofs whole = recoverers.submit(partial);
        // This comes after the shared batch, so that one caller's cells spoil no other's result.
        partial.requirePartOf(whole.getCells());
        return whole;
    }

    /**
     * Recovers many blobs of which the same cells are known, as from a block's columns.
     *
     * @param cellIndices the index of each given cell, from 0 to 127
     * @param cellsOfEachBlob for each blob, its known cells one after another
     * @throws InvalidInputException if there are under 64 cells, their indices do not ascend, a cell is malformed, or no one blob has them all
     */
    public List<CellsAndProofs> recoverCellsAndKzgProofs(long[] cellIndices, List<byte[]> cellsOfEachBlob) {
        List<PartialBlob> partial = Inputs.each(cellsOfEachBlob, cells -> PartialBlob.of(cellIndices, cells));
        List<CellsAndProofs> whole = inPieces(partial, Job.CELL_PROOFS, BlobProver::recoverWithProofs);
        return Inputs.each(IntStream.range(0, whole.size()).boxed().toList(), blob -> {
            partial.get(blob).requirePartOf(whole.get(blob).getCells());
            return whole.get(blob);
        });
    }

    /**
     * Returns whether the proofs show that each cell is at its index in the blob of its commitment. Each array holds
     * one item for each index.
     *
     * @param commitments for each cell, the 48-byte commitment of its blob; these may repeat
     * @param cellIndices the index of each given cell, from 0 to 127
     * @param cells the cells, of 2,048 bytes each, one after another
     * @param proofs the proofs, of 48 bytes each
     * @throws InvalidInputException if an array has the wrong size, an index is past 127, an element is past the
     *     modulus, or a point is not in G1
     */
    public boolean verifyCellKzgProofBatch(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        long[] indices = Inputs.cellIndices(cellIndices);
        Inputs.sized("commitments", commitments, indices.length, BYTES_PER_COMMITMENT);
        Inputs.sized("proofs", proofs, indices.length, BYTES_PER_PROOF);
        Inputs.elements("cells", cells, indices.length, BYTES_PER_CELL);
        return devices.run(
                Job.CELL_CHECK,
                prover -> indices.length == 0 || prover.cellVerifier().verify(commitments, indices, cells, proofs));
    }

    /** Frees the tables. The engine stays open. */
    @Override
    public void close() {
        members.values().forEach(Failover::close);
    }

    private <T> List<T> inBatches(List<byte[]> blobs, Job job, BiFunction<BlobProver, List<byte[]>, List<T>> work) {
        return inPieces(Inputs.each(blobs, blob -> Inputs.elements("blob", blob, 1, BYTES_PER_BLOB)), job, work);
    }

    private <S, T> List<T> inPieces(List<S> inputs, Job job, BiFunction<BlobProver, List<S>, List<T>> work) {
        int pieces = group.engines().size() == 1
                ? 1
                : PIECES_PER_ENGINE * group.engines().size();
        int size = Math.clamp(Math.ceilDiv(inputs.size(), pieces), 1, largestBatch(group));
        List<List<S>> batches =
                inputs.stream().gather(Gatherers.windowFixed(size)).toList();
        return group
                .map(
                        batches.size(),
                        (engine, i) -> member(engine)
                                .runList(job, inputs.size(), prover -> work.apply(prover, batches.get(i))))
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
                        EngineServices.of(engine).traits().needsLargeBatches() ? MAX_GPU_BATCH : MAX_CPU_BATCH))
                .min()
                .orElseThrow();
    }
}
