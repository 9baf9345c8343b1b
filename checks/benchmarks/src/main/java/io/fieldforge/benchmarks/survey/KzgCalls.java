package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Fk20;
import io.fieldforge.kzg.KzgScheme;
import io.fieldforge.kzg.ProofAndY;
import io.fieldforge.kzg.Setup;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.Transcript;
import io.fieldforge.spi.Workers;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Commitments on BLS12-381. Costs are products of its base field, of which one of the scalar field is half. */
final class KzgCalls {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final int BLOB = EthereumKzg.FIELD_ELEMENTS_PER_BLOB;
    private static final int CELLS = EthereumKzg.CELLS_PER_EXT_BLOB;
    private static final int COSET = 16;

    /** A check of two pairs, and the scalar multiplications around it. */
    private static final Cost CHECK = Cost.onHost(20_000);

    private KzgCalls() {}

    static void scheme(Sample s) {
        Engine engine = s.scope.engine();
        int length = (int) s.rowLength;
        FieldElement secret = FIELD.element(0x5eed);
        FieldElement z = FIELD.element(5);
        Setup setup = Setup.insecure(engine, Bls12381.PAIRING, secret, length, COSET + 1);
        KzgScheme kzg = new KzgScheme(engine, setup);
        FieldVector batch = s.batch(FIELD, 1);
        FieldVector f = batch.slice(0, length);
        List<FieldVector> several = Collections.nCopies(4, f);
        Point commitment = kzg.commit(f);
        List<Point> commitments = Collections.nCopies(several.size(), commitment);
        KzgScheme.Opening opening = kzg.open(f, z);
        KzgScheme.BatchOpening openings = kzg.openAll(several, commitments, z, Transcript.sha256("survey"));
        Cost msm = msm(length);
        s.add("commit", msm, () -> kzg.commit(f));
        s.add("commit/polynomial", msm, () -> kzg.commit(Polynomial.wrap(f), s.scope));
        s.add("commitAll", msm.times(several.size()), () -> kzg.commitAll(several));
        s.add("commitRows", msm.times((double) s.rows), () -> kzg.commitRows(batch, length));
        s.add("commitEvaluations", msm, () -> kzg.commitEvaluations(f, Domain.of(FIELD, length)));
        s.add("KzgScheme.open", msm, () -> kzg.open(f, z));
        s.add("openAll", msm, () -> kzg.openAll(several, commitments, z, Transcript.sha256("survey")));
        s.add("KzgScheme.verify", CHECK, () -> kzg.verify(commitment, z, opening));
        s.add(
                "verifyAll",
                CHECK.plus(Cost.onHost(4.0 * PointCalls.SCALING)),
                () -> kzg.verifyAll(commitments, z, openings, Transcript.sha256("survey")));

        int proved = Math.max(2 * COSET, length / 8);
        Setup enough = Setup.insecure(engine, Bls12381.PAIRING, secret, proved, COSET + 1);
        Fk20 fk20 = new Fk20(engine, enough, proved, COSET);
        FieldVector g = s.scope.random(FIELD, proved, 2);
        KzgScheme verifier = new KzgScheme(engine, enough);
        Point ofG = verifier.commit(g);
        Point proof = fk20.prove(g).get(0);
        List<FieldElement> values =
                Polynomial.wrap(g).evaluateOn(fk20.coset(0), s.scope).toList();
        s.add("Fk20.prove", fk20(proved, COSET), () -> fk20.prove(g));
        s.add(
                "verifyCoset",
                CHECK.times(2).plus(msm(COSET)),
                () -> verifier.verifyCoset(ofG, fk20.coset(0), values, proof));
    }

    static void setups(Sample s) {
        Engine engine = s.scope.engine();
        int length = (int) s.rowLength;
        Cost msm = msm(length);
        FieldElement secret = FIELD.element(0x5eed);
        Setup setup = Setup.insecure(engine, Bls12381.PAIRING, secret, length, 2);
        byte[] g1 = setup.g1Powers(s.scope, length).toBytes(Encoding.ZCASH);
        byte[] g2 = s.scope
                .points(Bls12381.G2, List.of(setup.g2Power(0), setup.g2Power(1)))
                .toBytes(Encoding.ZCASH);
        byte[] text = (length + " 2 " + spaced(g1, length) + spaced(g2, 2)).getBytes(StandardCharsets.UTF_8);
        Cost loaded = new Cost(1500.0 * length, 0, g1.length, 0).plus(msm).plus(CHECK);
        s.add(
                "Setup.insecure",
                new Cost(200.0 * length, 0, 0, 9000),
                () -> Setup.insecure(engine, Bls12381.PAIRING, secret, length, 2));
        s.add("Setup.of", loaded, () -> Setup.of(engine, Bls12381.PAIRING, g1, new byte[0], g2));
        Path file = reading(() -> Files.write(Files.createTempFile("fieldforge-survey", ".txt"), text));
        file.toFile().deleteOnExit();
        Cost parsed = loaded.plus(Cost.onHost(2.0 * length));
        s.add("Setup.load", parsed, () -> reading(() -> Setup.load(engine, Bls12381.PAIRING, file)));
        Path ceremony = reading(() -> {
            Path ptau = Files.createTempFile("fieldforge-survey", ".ptau");
            ptau.toFile().deleteOnExit();
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(ptau))) {
                KnownCeremony.write(engine, Bls12381.PAIRING, (int) Sample.log2(length / 8), out);
            }
            return ptau;
        });
        s.add(
                "Setup.load/ptau",
                loaded.times(1.0 / 8).plus(CHECK),
                () -> reading(() -> Setup.load(engine, Bls12381.PAIRING, ceremony, length / 8, 2)));
        s.add(
                "Setup.load/stream",
                parsed,
                () -> reading(() -> Setup.load(engine, Bls12381.PAIRING, new ByteArrayInputStream(text))));
        s.add(
                "loadInsecure",
                parsed,
                () -> reading(() -> Setup.loadInsecure(engine, Bls12381.PAIRING, new ByteArrayInputStream(text))));
        s.add(
                "g1Powers",
                s.each(2, 4).plus(s.transfer(96)).times(1.0 / (double) s.rows),
                () -> setup.g1Powers(s.scope, length));
    }

    /** A tiny sample has one blob, and the others a batch. */
    static void ethereum(Sample s, int largeBatch) {
        EthereumKzg kzg = EthereumKzg.mainnet(s.scope.engine());
        int count = s.size.batch(largeBatch);
        List<byte[]> blobs = LongStream.range(0, count)
                .mapToObj(seed -> s.scope
                        .random(FIELD, s.size == Size.SKEWED ? 64 : BLOB, seed)
                        .pad(BLOB)
                        .toBytes(Encoding.BIG_ENDIAN))
                .toList();
        byte[] blob = blobs.getFirst();
        List<byte[]> commitments = kzg.blobToKzgCommitment(blobs);
        byte[] commitment = commitments.getFirst();
        List<byte[]> proofs = IntStream.range(0, count)
                .mapToObj(i -> kzg.computeBlobKzgProof(blobs.get(i), commitments.get(i)))
                .toList();
        List<CellsAndProofs> cells = kzg.computeCellsAndKzgProofs(blobs);
        long[] upper = LongStream.range(CELLS / 2, CELLS).toArray();
        List<byte[]> halves = cells.stream()
                .map(all -> Arrays.copyOfRange(all.getCells(), blob.length, 2 * blob.length))
                .toList();
        // SHA-256 takes about as long for two elements as the host does for a product.
        Cost hashed = Cost.onHost(BLOB / 2.0);
        Cost ntt = new Cost(BLOB * 3.0, 0, 2.0 * blob.length, 0);
        Cost proved = fk20(BLOB, EthereumKzg.FIELD_ELEMENTS_PER_CELL);
        if (count == 1) {
            byte[] z = FIELD.element(5).toBytes(Encoding.BIG_ENDIAN);
            ProofAndY opened = kzg.computeKzgProof(blob, z);
            s.add("blobToKzgCommitment", msm(BLOB), () -> kzg.blobToKzgCommitment(blob));
            s.add("kzgToVersionedHash", Cost.onHost(4), () -> EthereumKzg.kzgToVersionedHash(commitment));
            s.add("computeKzgProof", msm(BLOB).plus(ntt), () -> kzg.computeKzgProof(blob, z));
            s.add(
                    "computeBlobKzgProof",
                    msm(BLOB).plus(ntt).plus(hashed),
                    () -> kzg.computeBlobKzgProof(blob, commitment));
            s.add("verifyKzgProof", CHECK, () -> kzg.verifyKzgProof(commitment, z, opened.getY(), opened.getProof()));
            s.add(
                    "verifyBlobKzgProof",
                    CHECK.plus(ntt).plus(hashed),
                    () -> kzg.verifyBlobKzgProof(blob, commitment, proofs.getFirst()));
            s.add("computeCells", ntt.times(2), () -> kzg.computeCells(blob));
            s.add("computeCellKzgProofs", proved, () -> kzg.computeCellKzgProofs(blob));
            s.add("computeCellsAndKzgProofs", proved, () -> kzg.computeCellsAndKzgProofs(blob));
            s.add("recoverCells", ntt.times(12), () -> kzg.recoverCells(upper, halves.getFirst()));
            s.add(
                    "recoverCellsAndKzgProofs",
                    proved.plus(ntt.times(12)),
                    () -> kzg.recoverCellsAndKzgProofs(upper, halves.getFirst()));
        } else {
            s.add("blobToKzgCommitment", msm(BLOB).times(count), () -> kzg.blobToKzgCommitment(blobs));
            s.add("computeCells", ntt.times(2.0 * count), () -> kzg.computeCells(blobs));
            s.add("computeCellKzgProofs", proved.times(count), () -> kzg.computeCellKzgProofs(blobs));
            s.add("computeCellsAndKzgProofs", proved.times(count), () -> kzg.computeCellsAndKzgProofs(blobs));
            s.add(
                    "recoverCellsAndKzgProofs",
                    proved.plus(ntt.times(12)).times(count),
                    () -> kzg.recoverCellsAndKzgProofs(upper, halves));
        }
        byte[] allBlobs = joined(blobs.stream());
        byte[] allCommitments = joined(commitments.stream());
        byte[] allProofs = joined(proofs.stream());
        s.add(
                "verifyBlobKzgProofBatch",
                CHECK.plus(ntt.plus(hashed.times(1.0 / Workers.threads()))
                        .plus(new Cost(3000, 0, 0, 0))
                        .times(count)),
                () -> kzg.verifyBlobKzgProofBatch(allBlobs, allCommitments, allProofs, count));
        byte[] ofCells = joined(commitments.stream().flatMap(each -> Collections.nCopies(CELLS, each).stream()));
        long[] indices =
                LongStream.range(0, (long) count * CELLS).map(i -> i % CELLS).toArray();
        byte[] allCells = joined(cells.stream().map(CellsAndProofs::getCells));
        byte[] cellProofs = joined(cells.stream().map(CellsAndProofs::getProofs));
        s.add(
                "verifyCellKzgProofBatch",
                CHECK.plus(msm(indices.length).times(2))
                        .plus(new Cost(1500.0 * indices.length, 0, allCells.length, 0))
                        .plus(hashed.times(2.0 * count / Workers.threads())),
                () -> kzg.verifyCellKzgProofBatch(ofCells, indices, allCells, cellProofs));
    }

    private static <T> T reading(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static Cost msm(long terms) {
        return new Cost(PointCalls.msm(terms, FIELD.bits()) * (double) terms, 0, 0, 0);
    }

    /** An MSM with a table for each of the frequencies, and two FFTs of half their number. */
    private static Cost fk20(int length, int coset) {
        double blocks = (double) length / coset;
        return new Cost(2.0 * length * 6 * 32 + 2 * blocks * Sample.log2((long) blocks) * PointCalls.SCALING, 0, 0, 0);
    }

    private static String spaced(byte[] points, int count) {
        int size = points.length / count;
        return IntStream.range(0, count)
                .mapToObj(i -> HexFormat.of().formatHex(points, i * size, (i + 1) * size) + "\n")
                .collect(Collectors.joining());
    }

    private static byte[] joined(Stream<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(all::writeBytes);
        return all.toByteArray();
    }
}
