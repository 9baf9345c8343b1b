package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.ceremony.FirstCeremony;
import io.fieldforge.circom.ceremony.Remarks;
import io.fieldforge.circom.ceremony.SeededDraws;
import io.fieldforge.circom.ceremony.TauCheck;
import io.fieldforge.circom.ceremony.TauContribution;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * The powers of τ from a ceremony: a .ptau file, which is used where it lies. Points are checked to be on their curves as they are
 * read. That they come from the ceremony is checked only by {@link #verify}. Thread-safe.
 */
public final class Ptau {

    private final MemorySegment file;
    private final Ceremony ceremony;

    private final boolean insecure;

    private Ptau(MemorySegment file, boolean insecure) {
        this.insecure = insecure;
        this.file = file;
        this.ceremony = new Ceremony(file);
    }

    /**
     * Maps a file, until this is garbage.
     *
     * @throws InvalidInputException if it is malformed
     * @throws IOException if it cannot be read
     */
    public static Ptau read(Path ptau) throws IOException {
        return of(Sections.map(ptau, Arena.ofAuto()));
    }

    /**
     * Reads the bytes of a file, which are not copied.
     *
     * @throws InvalidInputException if they are malformed
     */
    public static Ptau of(MemorySegment ptau) {
        return new Ptau(ptau, false);
    }

    /**
     * Starts a ceremony, as snarkjs's {@code powersoftau new} does. Everyone knows its secrets until it has a contribution.
     *
     * @param power log₂ of the most rows that a circuit may have, from 1 to 28
     * @param out where the file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws IOException if the stream fails
     */
    public static void start(Pairing pairing, int power, OutputStream out, DoubleConsumer progress) throws IOException {
        new FirstCeremony(KnownCurve.of(pairing), power).writeTo(out, progress);
    }

    /**
     * Writes the ceremony with new secrets in it, and returns the hash for the contributor to publish. The secrets come from {@link SecureRandom}
     * and the entropy, and are not kept. Nothing here is constant-time, so contribute where nobody can time the work.
     *
     * @param name the contributor's, of up to 64 characters
     * @param entropy any text, which may be empty
     * @param scratch a folder with room for a copy of the new points, which are hashed twice
     * @throws InvalidInputException if the file is damaged, or cut from a larger ceremony
     * @throws IOException if the stream or the folder fails
     */
    public byte[] contribute(
            Engine engine, String name, String entropy, OutputStream out, Path scratch, DoubleConsumer progress)
            throws IOException {
        return new TauContribution(engine, ceremony)
                .writeTo(
                        out,
                        SeededDraws.of(new SecureRandom(), entropy),
                        Remarks.checked(name, Optional.empty()),
                        scratch,
                        progress);
    }

    /**
     * Contributes the public secrets of a beacon, with the points and hashes that snarkjs would give.
     *
     * @throws IOException as {@link #contribute} does
     */
    public byte[] beacon(
            Engine engine, String name, Beacon beacon, OutputStream out, Path scratch, DoubleConsumer progress)
            throws IOException {
        Remarks remarks = Remarks.checked(name, Optional.of(beacon));
        return new TauContribution(engine, ceremony).writeTo(out, SeededDraws.of(beacon), remarks, scratch, progress);
    }

    /**
     * Checks every point and every contribution, and returns those. Look for a hash that you trust among them.
     *
     * @throws VerificationException if there is no contribution, or the file is not what they lead to
     * @throws InvalidInputException if it is malformed, or a point is outside its subgroup
     */
    public List<Contribution> verify(Engine engine, DoubleConsumer progress) {
        return new TauCheck(engine, ceremony, progress).run();
    }

    /** Returns this ceremony for tests: the setups take it even if it has no contribution, so that everyone knows its secrets. */
    public Ptau insecure() {
        return new Ptau(file, true);
    }

    /** Returns whether this came from {@link #insecure}. */
    public boolean isInsecure() {
        return insecure;
    }

    /** Returns the curves. */
    public Pairing pairing() {
        return ceremony.curve().pairing();
    }

    /** Returns log₂ of the most rows that a circuit may have. */
    public int power() {
        return ceremony.power();
    }

    /** Returns the bytes of the file. */
    public MemorySegment bytes() {
        return file.asReadOnly();
    }

    /**
     * Writes the file with the Lagrange points that a setup needs, as snarkjs's {@code powersoftau prepare phase2} does.
     *
     * @param out where the new file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws InvalidInputException if a point is off its curve, or the curve has no roots of unity for twice the rows
     * @throws IOException if the stream fails
     */
    public void preparePhase2(Engine engine, OutputStream out, DoubleConsumer progress) throws IOException {
        ceremony.curve().domain(Ceremony.Series.TAU_G1.mostRows(power()));
        engine.preparePointFft(pairing().g1());
        engine.preparePointFft(pairing().g2());
        SectionWriter writer = Ceremony.startPrepared(out, pairing(), power());
        for (int section = Ceremony.Series.TAU_G1.section(); section <= Ceremony.CONTRIBUTIONS; section++) {
            writer.section(section, ceremony.sections().whole(section));
        }
        double total = Stream.of(Ceremony.Series.values())
                .mapToLong(this::lagrangeBytes)
                .sum();
        long done = 0;
        for (Ceremony.Series series : Ceremony.Series.values()) {
            writer.begin(series.lagrangeSection(), lagrangeBytes(series));
            for (long rows = 1; rows <= series.mostRows(power()); rows *= 2) {
                try (Scope scope = engine.scope()) {
                    // The longest series lacks its last power, which no circuit needs.
                    PointVector powers = ceremony.powers(scope, series, 0, Math.min(rows, series.count(power())))
                            .pad(rows);
                    writer.write(powers.inverseFft(ceremony.curve().domain(rows)));
                }
                done += rows * ceremony.bytesOf(series);
                progress.accept(done / total);
            }
        }
    }

    private long lagrangeBytes(Ceremony.Series series) {
        return (2 * series.mostRows(power()) - 1) * ceremony.bytesOf(series);
    }
}
