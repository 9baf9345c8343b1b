package io.fieldforge.circom.ceremony;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.PointVector;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Multiplies a ceremony's secrets by a contributor's. A point outside its subgroup would give some of those away, so each is checked. */
public final class TauContribution {
    private static final int COPY_BYTES = 1 << 20;
    private static final int LARGER_Y = 0x80;

    private final Engine engine;
    private final Ceremony old;
    private final Pairing pairing;
    private final Blake2b response = new Blake2b();

    /** (p − 1)/2, above which a y counts as the larger. */
    private final byte[] half;

    public TauContribution(Engine engine, Ceremony old) {
        if (old.isReduced()) {
            throw new InvalidInputException(
                    "this file is cut from a larger ceremony, so it cannot take a contribution");
        }
        this.engine = engine;
        this.old = old;
        pairing = old.curve().pairing();
        engine.preparePointFft(pairing.g1());
        engine.preparePointFft(pairing.g2());
        half = pairing.g1().baseField().element(-2).inverse().toBytes(Encoding.BIG_ENDIAN);
    }

    /**
     * Returns the hash for the contributor to publish. The next challenge covers that hash and then the new points, so those wait in a file of
     * the scratch folder.
     */
    public byte[] writeTo(OutputStream out, SeededDraws draws, Remarks remarks, Path scratch, DoubleConsumer listener)
            throws IOException {
        List<TauStep> history = TauStep.allOf(old);
        FirstCeremony start = new FirstCeremony(old.curve(), old.power());
        Progress progress = new Progress(listener, start.bytes() * (history.isEmpty() ? 3 : 2));
        byte[] challenge = history.isEmpty()
                ? start.challenge(progress)
                : history.getLast().nextChallenge();
        TauStep.Key key = TauStep.Key.drawn(pairing, draws, challenge);
        FieldElement tau = key.secrets().getFirst();
        FieldElement alpha = key.secrets().get(1);
        FieldElement beta = key.secrets().getLast();
        TauStep.Secrets after = new TauStep.Secrets(
                old.point(Ceremony.Series.TAU_G1, 1).mul(tau),
                old.point(Ceremony.Series.TAU_G2, 1).mul(tau),
                old.point(Ceremony.Series.ALPHA_TAU_G1, 0).mul(alpha),
                old.point(Ceremony.Series.BETA_TAU_G1, 0).mul(beta),
                old.betaG2().mul(beta));
        response.update(challenge);
        SectionWriter file = Ceremony.start(out, pairing, old.power(), Ceremony.CONTRIBUTIONS);
        try (FileChannel spool = Spool.open(scratch)) {
            List<FieldElement> factors = List.of(tau.field().one(), tau.field().one(), alpha, beta);
            for (Ceremony.Series series : Ceremony.Series.values()) {
                file.begin(series.section(), series.bytes(pairing, old.power()));
                Pieces pieces = old.pieces(engine, series, progress);
                pieces.forEach(0, pieces.length(), (points, first) -> {
                    PointVector products = points.mul(points.scope()
                            .powers(factors.get(series.ordinal()).mul(tau.pow(first)), tau, points.length()));
                    file.write(products);
                    absorb(products.toBytes(Encoding.EVM), points.curve(), spool);
                });
            }
            file.section(Ceremony.BETA_G2, after.beta2().toBytes(Encoding.MONTGOMERY));
            absorb(after.beta2().toBytes(Encoding.EVM), pairing.g2(), spool);
            byte[] hash = TauStep.responseHash(response.saved(), key.proofs());
            TauStep step =
                    new TauStep(after, key.proofs(), response.saved(), nextChallenge(hash, spool, progress), remarks);
            byte[] earlier = old.sections()
                    .whole(Ceremony.CONTRIBUTIONS)
                    .asSlice(Integer.BYTES)
                    .toArray(JAVA_BYTE);
            file.section(Ceremony.CONTRIBUTIONS, SectionWriter.ints(history.size() + 1), earlier, step.toBytes());
            return hash;
        }
    }

    /** The response has each point compressed in snarkjs's own way: x, with its top bit set for the larger y. */
    private void absorb(byte[] points, Curve curve, FileChannel spool) throws IOException {
        Channels.newOutputStream(spool).write(points);
        int each = curve.baseField().byteLength(Encoding.EVM);
        byte[] zero = new byte[half.length];
        byte[] compressed = new byte[points.length / 2];
        for (int at = 0; at < compressed.length; at += each) {
            System.arraycopy(points, 2 * at, compressed, at, each);
            int y = 2 * at + each;
            int deciding = Arrays.equals(points, y, y + half.length, zero, 0, half.length) ? y + each - half.length : y;
            if (Arrays.compareUnsigned(points, deciding, deciding + half.length, half, 0, half.length) > 0) {
                compressed[at] |= (byte) LARGER_Y;
            }
        }
        response.update(compressed);
    }

    private static byte[] nextChallenge(byte[] responseHash, FileChannel spool, Progress progress) throws IOException {
        Blake2b hash = new Blake2b().update(responseHash);
        InputStream points = Channels.newInputStream(spool.position(0));
        for (byte[] piece = points.readNBytes(COPY_BYTES); piece.length > 0; piece = points.readNBytes(COPY_BYTES)) {
            hash.update(piece);
            progress.advance(piece.length);
        }
        return hash.digest();
    }
}
