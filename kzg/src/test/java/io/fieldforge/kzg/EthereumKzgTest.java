package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ethereum.ckzg4844.CKZG4844JNI;
import ethereum.ckzg4844.CKZGException;
import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.spi.Workers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against c-kzg, and the faults that other libraries shipped. */
class EthereumKzgTest extends KzgOnEveryDevice {
    private static final long[] ODD_CELLS =
            LongStream.range(0, 64).map(i -> 2 * i + 1).toArray();

    private static final class Peer {
        static {
            CKZG4844JNI.loadNativeLibrary();
            CKZG4844JNI.loadTrustedSetupFromResource("trusted_setup.txt", Setup.class, 0);
        }

        private static final Map<Integer, CellsAndProofs> CELLS = new ConcurrentHashMap<>();

        static CellsAndProofs cells(int seed) {
            return CELLS.computeIfAbsent(seed, _ -> {
                var result = CKZG4844JNI.computeCellsAndKzgProofs(blob(seed));
                return new CellsAndProofs(result.getCells(), result.getProofs());
            });
        }

        static byte[] commitment(int seed) {
            return CKZG4844JNI.blobToKzgCommitment(blob(seed));
        }
    }

    @Test
    void givesTheSameBytesAsThePeer() {
        byte[] blob = blob(1);
        byte[] commitment = Peer.commitment(1);
        byte[] z = pick(blob, 32, 9);
        assertArrayEquals(commitment, kzg.blobToKzgCommitment(blob));
        assertArrayEquals(
                Peer.commitment(2),
                kzg.blobToKzgCommitment(List.of(blob, blob(2))).getLast());
        assertArrayEquals(CKZG4844JNI.computeBlobKzgProof(blob, commitment), kzg.computeBlobKzgProof(blob, commitment));
        var opening = CKZG4844JNI.computeKzgProof(blob, z);
        assertEquals(new ProofAndY(opening.getProof(), opening.getY()), kzg.computeKzgProof(blob, z));
        assertEquals(List.of(Peer.cells(1), Peer.cells(2)), kzg.computeCellsAndKzgProofs(List.of(blob, blob(2))));
        assertArrayEquals(Peer.cells(1).getProofs(), kzg.computeCellKzgProofs(blob));
        assertArrayEquals(
                Peer.cells(1).getCells(),
                kzg.recoverCells(ODD_CELLS, pick(Peer.cells(1).getCells(), 2048, ODD_CELLS)));
    }

    @Test
    void judgesAlteredProofsAsThePeerDoes() {
        byte[] blob = blob(1);
        byte[] commitment = Peer.commitment(1);
        byte[] proof = kzg.computeBlobKzgProof(blob, commitment);
        byte[] cell = pick(Peer.cells(1).getCells(), 2048, 70);
        byte[] cellProof = pick(Peer.cells(1).getProofs(), 48, 70);
        long[] index = {70};
        Set<String> verdicts = new HashSet<>();
        for (int flip : new int[] {0, 0x20, 0x40, 0x80, 1, 2}) {
            byte[] first = proof.clone();
            byte[] second = cellProof.clone();
            first[0] ^= (byte) flip;
            second[0] ^= (byte) flip;
            String expected = verdict(() -> CKZG4844JNI.verifyBlobKzgProof(blob, commitment, first));
            assertEquals(expected, verdict(() -> kzg.verifyBlobKzgProof(blob, commitment, first)));
            assertEquals(
                    verdict(() -> CKZG4844JNI.verifyCellKzgProofBatch(commitment, index, cell, second)),
                    verdict(() -> kzg.verifyCellKzgProofBatch(commitment, index, cell, second)));
            verdicts.add(expected);
        }
        assertEquals(Set.of("true", "false", "malformed"), verdicts);
    }

    /** With one thread, a GPU checks the points of the longer batches, and the host those of the shorter. */
    @ParameterizedTest
    @ValueSource(ints = {3, 20})
    void aRefusedPointIsNamedWhereverItIsChecked(int count) {
        byte[] outsideSubgroup = HexFormat.of().parseHex("80" + "00".repeat(47));
        long[] same = new long[count];
        long[] indices = LongStream.range(0, count).toArray();
        byte[] commitments = pick(Peer.commitment(1), 48, same);
        byte[] blobs = pick(blob(1), blob(1).length, same);
        byte[] blobProofs = pick(CKZG4844JNI.computeBlobKzgProof(blob(1), Peer.commitment(1)), 48, same);
        byte[] cells = pick(Peer.cells(1).getCells(), 2048, indices);
        byte[] cellProofs = pick(Peer.cells(1).getProofs(), 48, indices);
        UnaryOperator<byte[]> spoilt = points ->
                ByteBuffer.wrap(points.clone()).put(2 * 48, outsideSubgroup).array();
        Workers.withThreads(1, () -> {
            assertTrue(kzg.verifyBlobKzgProofBatch(blobs, commitments, blobProofs, count));
            assertTrue(kzg.verifyCellKzgProofBatch(commitments, indices, cells, cellProofs));
            assertRefused(
                    "2: commitments",
                    () -> kzg.verifyBlobKzgProofBatch(blobs, spoilt.apply(commitments), blobProofs, count));
            assertRefused(
                    "2: proofs",
                    () -> kzg.verifyBlobKzgProofBatch(blobs, commitments, spoilt.apply(blobProofs), count));
            assertRefused(
                    "2: commitments",
                    () -> kzg.verifyCellKzgProofBatch(spoilt.apply(commitments), indices, cells, cellProofs));
            assertRefused(
                    "2: proofs",
                    () -> kzg.verifyCellKzgProofBatch(commitments, indices, cells, spoilt.apply(cellProofs)));
            return count;
        });
    }

    @Test
    void theFirstElementPastTheModulusIsNamedInALongBatch() {
        byte[] blobs = new byte[9 * EthereumKzg.BYTES_PER_BLOB];
        blobs[8 * EthereumKzg.BYTES_PER_BLOB] = -1;
        blobs[5 * EthereumKzg.BYTES_PER_BLOB + 7 * 32] = -1;
        assertRefused(
                "5: blobs: field element 7 ",
                () -> kzg.verifyBlobKzgProofBatch(blobs, new byte[9 * 48], new byte[9 * 48], 9));
    }

    /** So many cells are weighed in several ranges, and each commitment has cells in all. */
    @Test
    void aLongBatchOfInterleavedBlobsVerifies() {
        int count = 1100;
        long[] blobOfEach = LongStream.range(0, count).map(i -> i % 2).toArray();
        long[] indices = LongStream.range(0, count).map(i -> i * 7 % 128).toArray();
        long[] places = IntStream.range(0, count)
                .mapToLong(i -> 128 * blobOfEach[i] + indices[i])
                .toArray();
        byte[] commitments = pick(BlobProver.concat(List.of(Peer.commitment(1), Peer.commitment(2))), 48, blobOfEach);
        byte[] cells = pick(
                BlobProver.concat(
                        List.of(Peer.cells(1).getCells(), Peer.cells(2).getCells())),
                2048,
                places);
        byte[] proofs = pick(
                BlobProver.concat(
                        List.of(Peer.cells(1).getProofs(), Peer.cells(2).getProofs())),
                48,
                places);
        assertTrue(kzg.verifyCellKzgProofBatch(commitments, indices, cells, proofs));
        System.arraycopy(commitments, 0, commitments, (count - 1) * 48, 48);
        assertFalse(kzg.verifyCellKzgProofBatch(commitments, indices, cells, proofs));
    }

    @Test
    void aBatchMayHoldTheZeroBlobAndRepeatedCommitments() {
        byte[] infinity = Bls12381.G1.infinity().toBytes(Encoding.ZCASH);
        byte[] commitments = pick(BlobProver.concat(List.of(Peer.commitment(1), infinity)), 48, 0, 0, 0, 0, 0, 0, 0, 1);
        long[] indices = {0, 1, 1, 64, 65, 100, 127, 5};
        long[] own = Arrays.copyOf(indices, 7);
        assertTrue(kzg.verifyCellKzgProofBatch(
                commitments,
                indices,
                Arrays.copyOf(pick(Peer.cells(1).getCells(), 2048, own), 8 * 2048),
                BlobProver.concat(List.of(pick(Peer.cells(1).getProofs(), 48, own), infinity))));
        DistinctCommitments distinct = DistinctCommitments.of(pick(commitments, 48, 0, 1, 7));
        assertArrayEquals(pick(commitments, 48, 0, 7), distinct.bytes());
        assertArrayEquals(new long[] {0, 0, 1}, distinct.indices());
    }

    @Test
    void concurrentCallersGetTheirOwnResultsBesideBadInputAndInterrupts() throws Exception {
        List<Callable<Object>> calls = IntStream.range(0, engine.device().isGpu() ? 40 : 4)
                .<Callable<Object>>mapToObj(i -> () -> {
                    CellsAndProofs expected = Peer.cells(1 + i % 2);
                    byte[] half = pick(expected.getCells(), 2048, ODD_CELLS);
                    if (i % 4 == 3) {
                        half[2048] = -1;
                        assertRefused("past the modulus", () -> kzg.recoverCellsAndKzgProofs(ODD_CELLS, half));
                    } else {
                        Thread.currentThread().interrupt();
                        assertEquals(expected, kzg.recoverCellsAndKzgProofs(ODD_CELLS, half));
                        assertTrue(Thread.interrupted());
                    }
                    return i;
                })
                .toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Object> call : threads.invokeAll(calls)) {
                call.get();
            }
        }
    }

    @Test
    void aFaultIsAnsweredInJavaOnlyIfTheDeviceWasNotNamed() {
        try (Engine starved = Engine.builder()
                        .device(engine.device())
                        .memoryBudget(1000)
                        .open();
                EthereumKzg named = EthereumKzg.mainnet(starved);
                EthereumKzg automatic =
                        new EthereumKzg(DeviceGroup.of(List.of(starved)), Setup.mainnet(), 0, _ -> true)) {
            assertThrows(DeviceException.class, () -> named.blobToKzgCommitment(blob(1)));
            assertThrows(
                    DeviceException.class,
                    () -> named.verifyBlobKzgProof(blob(1), Peer.commitment(1), Peer.commitment(1)));
            automatic.warmUp();
            assertArrayEquals(Peer.commitment(1), automatic.blobToKzgCommitment(blob(1)));
        }
    }

    @Test
    void javaAnswersUntilTheDeviceIsReadyAndOnlyALongListWaitsForIt() throws InterruptedException {
        try (Engine own = Engine.builder().device(engine.device()).open();
                Failover young = new Failover(own, Setup.mainnet(), 0, true, Duration.ofDays(1));
                Failover old = new Failover(own, Setup.mainnet(), 0, true, Duration.ZERO)) {
            Function<BlobProver, Boolean> isOnDevice = prover -> {
                assertArrayEquals(Peer.commitment(1), prover.commit(blob(1)));
                return prover.engine() == own;
            };
            assertFalse(young.run(Failover.Job.COMMITMENT, isOnDevice));
            assertFalse(young.runList(Failover.Job.COMMITMENT, 2, isOnDevice));
            assertEquals(0, own.memoryInUse());
            assertTrue(young.runList(Failover.Job.COMMITMENT, 100_000, isOnDevice));
            assertTrue(young.run(Failover.Job.COMMITMENT, isOnDevice));

            assertFalse(old.run(Failover.Job.COMMITMENT, isOnDevice));
            for (int tries = 0; !old.run(Failover.Job.COMMITMENT, isOnDevice); tries++) {
                assertTrue(tries < 3000, "the device never took over");
                Thread.sleep(100);
            }
        }
    }

    @Test
    void everyPartOfALargeBatchOfCellsChangesItsChallenge() {
        int count = 5 * 128 + 1;
        byte[] commitments = new byte[count * 48];
        long[] indices = new long[count];
        byte[] cells = new byte[count * 2048];
        byte[] proofs = new byte[count * 48];
        Set<Object> challenges = new HashSet<>();
        List<Runnable> changes = List.of(
                () -> {},
                () -> cells[0]++,
                () -> cells[cells.length - 1]++,
                () -> proofs[300 * 48]++,
                () -> indices[count - 1]++,
                () -> commitments[100 * 48]++,
                () -> commitments[101 * 48]++,
                () -> Arrays.fill(commitments, 100 * 48, 102 * 48, (byte) 7));
        for (Runnable change : changes) {
            change.run();
            challenges.add(Challenges.forManyCells(DistinctCommitments.of(commitments), indices, cells, proofs));
        }
        assertEquals(changes.size(), challenges.size());
    }

    @Test
    void theVersionedHashOfTheZeroBlobIsTheWellKnownOne() {
        assertEquals(
                "010657f37554c781402a22917dee2f75def7ab966d7b770905398eba3c444014",
                HexFormat.of().formatHex(EthereumKzg.kzgToVersionedHash(kzg.blobToKzgCommitment(new byte[4096 * 32]))));
    }

    @Test
    void devicesShareAListOfBlobs() {
        try (Engine java = Engine.open("cpu");
                EthereumKzg both = EthereumKzg.of(DeviceGroup.of(List.of(engine, java)), Setup.mainnet(), 0)) {
            assertEquals(
                    List.of(Peer.cells(2), Peer.cells(1)), both.computeCellsAndKzgProofs(List.of(blob(2), blob(1))));
        }
    }

    @Test
    void aLongListKeepsItsOrderAndNamesItsFirstBadBlob() {
        List<byte[]> blobs = new ArrayList<>(
                IntStream.range(0, 70).mapToObj(i -> blob(i % 3 == 0 ? 1 : 2)).toList());
        List<byte[]> cells = kzg.computeCells(blobs);
        IntStream.range(0, 70)
                .forEach(i -> assertArrayEquals(Peer.cells(i % 3 == 0 ? 1 : 2).getCells(), cells.get(i)));
        blobs.set(60, new byte[1]);
        blobs.set(20, new byte[2]);
        assertRefused("at index 20", () -> kzg.computeCells(blobs));
    }

    @Test
    void tablesAreBuiltByWarmUpAndNotBefore() {
        try (Engine own = Engine.builder().device(engine.device()).open();
                EthereumKzg fresh = EthereumKzg.of(own, Setup.mainnet(), 0)) {
            assertEquals(0, own.memoryInUse());
            fresh.warmUp();
            assertTrue(own.memoryInUse() >= 3 * 4096 * 96);
        }
    }

    private static String verdict(BooleanSupplier call) {
        try {
            return Boolean.toString(call.getAsBoolean());
        } catch (InvalidInputException | CKZGException _) {
            return "malformed";
        }
    }
}
