package io.fieldforge.benchmarks;

import ethereum.ckzg4844.CKZG4844JNI;
import ethereum.cryptography.LibEthKZG;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The Java back end beside c-kzg, rust-eth-kzg and blst, each through its Java binding. A ratio is our time over theirs. */
public final class Peers {
    private static final String C_KZG = "c-kzg";
    private static final String RUST = "rust-eth-kzg";
    private static final int BEST_PRECOMPUTE = 8;
    private static final int CELLS = EthereumKzg.CELLS_PER_EXT_BLOB;

    private Peers() {}

    /** With --json, it prints each call beside its fastest peer. With a library's name, it is a new process that computes one blob's proofs. */
    public static void main(String[] arguments) throws IOException {
        boolean json = List.of(arguments).equals(List.of("--json"));
        if (arguments.length > 0 && !json) {
            System.out.write(arguments[0].equals(C_KZG) ? firstProofsOfPeer() : firstProofs());
            System.out.flush();
            return;
        }
        PrintStream out = System.out;
        // A peer prints to standard output as it loads.
        System.setOut(System.err);
        loadPeer(BEST_PRECOMPUTE);
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope();
                EthereumKzg kzg = EthereumKzg.mainnet(engine);
                LibEthKZG rust = new LibEthKZG(true)) {
            FieldVector scalars = scope.random(Bls12381.FR, 1 << 16, 1);
            PointVector points =
                    scope.multiples(Bls12381.G1.generator(), scope.random(Bls12381.FR, scalars.length(), 2));
            List<Race> races = new ArrayList<>(blobs(kzg, rust));
            races.add(
                    new Race("msm/bls12-381-g1/2^16", () -> points.msm(scalars).toBytes(Encoding.ZCASH))
                            .against("blst", new Blst().msm(points, scalars)));
            races.addAll(new SignatureRaces().all());
            races.add(new Race("new process to first proofs", () -> child("ours")).against(C_KZG, () -> child(C_KZG)));
            List<Race.Result> results = races.stream()
                    .map(race -> race.run(json ? System.err : out))
                    .toList();
            if (json) {
                out.println(Race.json(results));
            }
        }
    }

    private static List<Race> blobs(EthereumKzg kzg, LibEthKZG rust) {
        byte[] blob = blob();
        byte[] commitment = CKZG4844JNI.blobToKzgCommitment(blob);
        byte[] proof = CKZG4844JNI.computeBlobKzgProof(blob, commitment);
        CellsAndProofs whole = kzg.computeCellsAndKzgProofs(blob);
        long[] all = LongStream.range(0, CELLS).toArray();
        long[] upper = LongStream.range(CELLS / 2, CELLS).toArray();
        byte[] half = Arrays.copyOfRange(whole.getCells(), blob.length, 2 * blob.length);
        byte[][] commitments = Collections.nCopies(CELLS, commitment).toArray(byte[][]::new);
        byte[] joined = join(commitments);
        byte[][] cells = split(whole.getCells(), CELLS);
        byte[][] proofs = split(whole.getProofs(), CELLS);

        return List.of(
                new Race("kzg/cells", () -> kzg.computeCellsAndKzgProofs(blob).getProofs())
                        .against(
                                C_KZG,
                                () -> CKZG4844JNI.computeCellsAndKzgProofs(blob).getProofs())
                        .against(
                                RUST,
                                () -> join(rust.computeCellsAndKZGProofs(blob).getProofs())),
                new Race(
                                "kzg/recover",
                                () -> kzg.recoverCellsAndKzgProofs(upper, half).getProofs())
                        .against(
                                C_KZG,
                                () -> CKZG4844JNI
                                        .recoverCellsAndKzgProofs(upper, half)
                                        .getProofs())
                        .against(
                                RUST,
                                () -> join(rust.recoverCellsAndKZGProofs(upper, split(half, CELLS / 2))
                                        .getProofs())),
                new Race("kzg/commit", () -> kzg.blobToKzgCommitment(blob))
                        .against(C_KZG, () -> CKZG4844JNI.blobToKzgCommitment(blob))
                        .against(RUST, () -> rust.blobToKZGCommitment(blob)),
                new Race(
                                "kzg/verify-cells",
                                () -> kzg.verifyCellKzgProofBatch(joined, all, whole.getCells(), whole.getProofs()))
                        .against(
                                C_KZG,
                                () -> CKZG4844JNI.verifyCellKzgProofBatch(
                                        joined, all, whole.getCells(), whole.getProofs()))
                        .against(RUST, () -> rust.verifyCellKZGProofBatch(commitments, all, cells, proofs)),
                new Race("kzg/verify-blob", () -> kzg.verifyBlobKzgProof(blob, commitment, proof))
                        .against(C_KZG, () -> CKZG4844JNI.verifyBlobKzgProof(blob, commitment, proof)));
    }

    private static byte[] firstProofs() {
        try (Engine engine = Engine.open("cpu");
                EthereumKzg kzg = EthereumKzg.mainnet(engine)) {
            return kzg.computeCellsAndKzgProofs(blob()).getProofs();
        }
    }

    private static byte[] firstProofsOfPeer() {
        loadPeer(0);
        return CKZG4844JNI.computeCellsAndKzgProofs(blob()).getProofs();
    }

    private static void loadPeer(int precompute) {
        CKZG4844JNI.loadNativeLibrary();
        CKZG4844JNI.loadTrustedSetupFromResource("trusted_setup.txt", Setup.class, precompute);
    }

    private static byte[] child(String library) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Peers.class.getName(), library));
        try (InputStream output = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .getInputStream()) {
            return output.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] blob() {
        byte[] blob = new byte[EthereumKzg.BYTES_PER_BLOB];
        new Random(1).nextBytes(blob);
        IntStream.range(0, EthereumKzg.FIELD_ELEMENTS_PER_BLOB)
                .forEach(i -> blob[i * EthereumKzg.BYTES_PER_FIELD_ELEMENT] &= 0x3f);
        return blob;
    }

    private static byte[] join(byte[][] parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static byte[][] split(byte[] all, int parts) {
        return IntStream.range(0, parts)
                .mapToObj(i -> Arrays.copyOfRange(all, i * (all.length / parts), (i + 1) * (all.length / parts)))
                .toArray(byte[][]::new);
    }
}
