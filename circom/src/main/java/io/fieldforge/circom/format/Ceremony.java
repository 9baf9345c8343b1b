package io.fieldforge.circom.format;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.ceremony.Pieces;
import io.fieldforge.circom.ceremony.Progress;
import io.fieldforge.circom.proving.KnownSecrets;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;

/** A .ptau file whose header and section sizes are checked. Its points are in Montgomery form. */
public final class Ceremony {
    public static final int MAX_POWER = 28;
    public static final int BETA_G2 = 6;
    public static final int CONTRIBUTIONS = 7;

    /** A series's Lagrange points are in the section of this much more. */
    private static final int TO_LAGRANGE = 10;

    private final Sections sections;
    private final KnownCurve curve;
    private final int power;

    /** That of the ceremony that this file may be cut from. */
    private final int wholePower;

    /** The powers of τ, times a generator and perhaps α or β. There are 2^power of each, but 2^(power + 1) − 1 of the first. */
    public enum Series {
        TAU_G1(2, "tauG1"),
        TAU_G2(3, "tauG2"),
        ALPHA_TAU_G1(4, "alphaTauG1"),
        BETA_TAU_G1(5, "betaTauG1");

        private final int section;
        private final String name;

        Series(int section, String name) {
            this.section = section;
            this.name = name;
        }

        public String title() {
            return "the " + name + " section (" + section + ")";
        }

        public String lagrangeTitle() {
            return "the Lagrange section of " + name + " (" + lagrangeSection() + ")";
        }

        public Curve curve(Pairing pairing) {
            return this == TAU_G2 ? pairing.g2() : pairing.g1();
        }

        public long bytes(Pairing pairing, int power) {
            return count(power) * curve(pairing).byteLength(Encoding.MONTGOMERY);
        }

        public int section() {
            return section;
        }

        public long count(int power) {
            return this == TAU_G1 ? (2L << power) - 1 : 1L << power;
        }

        /** The rows of the largest Lagrange basis. */
        public long mostRows(int power) {
            return this == TAU_G1 ? 2L << power : 1L << power;
        }

        /** It has the Lagrange points for 1, 2, 4, ... rows, one after another. */
        public int lagrangeSection() {
            return section + TO_LAGRANGE;
        }
    }

    public Ceremony(MemorySegment file) {
        sections = new Sections(file, "ptau", 1);
        Cursor header = sections.open(1);
        curve = KnownCurve.withBase(header.modulus());
        power = header.count();
        if (power > MAX_POWER) {
            throw new InvalidInputException("the header claims the power " + power + ", and the limit is " + MAX_POWER);
        }
        wholePower = header.count();
        for (Series series : Series.values()) {
            sections.open(series.section).items(series.count(power), bytesOf(series));
        }
    }

    /** The ceremony that a key is to be made from, and so to be trusted. */
    public static Ceremony trusted(Ptau file) {
        Ceremony ceremony = new Ceremony(file.bytes());
        if (!file.isInsecure() && ceremony.secrets().anyMatch(KnownSecrets::isTrivial)) {
            throw KnownSecrets.refusal("the ceremony has no contribution: its tau, alpha or beta is known");
        }
        return ceremony;
    }

    /** α, β and τ, as the keys will have them. */
    private Stream<Point> secrets() {
        return Stream.concat(
                Stream.of(point(Series.ALPHA_TAU_G1, 0), point(Series.BETA_TAU_G1, 0), betaG2()),
                power == 0 ? Stream.of() : Stream.of(point(Series.TAU_G1, 1), point(Series.TAU_G2, 1)));
    }

    public Sections sections() {
        return sections;
    }

    public KnownCurve curve() {
        return curve;
    }

    public int power() {
        return power;
    }

    /** Throws unless the header's powers and the size of the betaG2 section are those of a real ceremony. */
    public int wholePower() {
        if (power < 1 || wholePower < power || wholePower > MAX_POWER) {
            throw new InvalidInputException(
                    "the header section (1) is damaged: it claims the power %s, of a ceremony of power %s"
                            .formatted(power, wholePower));
        }
        sections.open(BETA_G2).items(1, bytesOf(Series.TAU_G2));
        return wholePower;
    }

    public boolean isReduced() {
        return wholePower() > power;
    }

    public Pieces pieces(Engine engine, Series series, Progress progress) {
        return new Pieces(engine, curveOf(series), sections.whole(series.section), series.title(), progress);
    }

    public Pieces lagrangePieces(Engine engine, Series series, Progress progress) {
        MemorySegment points =
                sections.open(series.lagrangeSection()).items(2 * series.mostRows(power) - 1, bytesOf(series));
        return new Pieces(engine, curveOf(series), points, series.lagrangeTitle(), progress);
    }

    /** Writes the header of a file that will have the Lagrange points too. */
    public static SectionWriter startPrepared(OutputStream out, Pairing pairing, int power) throws IOException {
        return start(out, pairing, power, CONTRIBUTIONS + Series.values().length);
    }

    public static SectionWriter start(OutputStream out, Pairing pairing, int power, int sections) throws IOException {
        SectionWriter file = new SectionWriter(out, "ptau", 1, sections);
        file.section(1, SectionWriter.modulus(pairing.g1().baseField().primeField()), SectionWriter.ints(power, power));
        return file;
    }

    public int bytesOf(Series series) {
        return curveOf(series).byteLength(Encoding.MONTGOMERY);
    }

    public boolean isPrepared() {
        return Stream.of(Series.values()).anyMatch(series -> sections.has(series.lagrangeSection()));
    }

    /** Throws unless this can make the key of a circuit with that many rows. */
    public void requireFor(PrimeField field, long rows) {
        requirePowers(field, rows);
        if (!isPrepared()) {
            throw new InvalidInputException(
                    "the ceremony is not prepared; run 'powersoftau prepare phase2' on it first");
        }
    }

    /** The same, though it need not be prepared. */
    public void requirePowers(PrimeField field, long rows) {
        int needed = Long.SIZE - Long.numberOfLeadingZeros(rows - 1);
        if (!field.equals(curve.pairing().scalarField())) {
            throw new InvalidInputException("the circuit is over " + field + ", and the ceremony is for "
                    + curve.pairing().scalarField());
        }
        if (rows > Protocol.MAX_DOMAIN_SIZE) {
            throw new InvalidInputException("the circuit needs a domain of 2^" + needed + ", and the limit is 2^27");
        }
        if (needed > power) {
            throw new InvalidInputException(
                    "the circuit needs a ceremony of power " + needed + " or more, and this one has power " + power);
        }
    }

    public Point point(Series series, long index) {
        return SnarkJson.named(
                "the ceremony's " + series,
                () -> new Cursor(slice(series.section, series, index, 1), "it").point(curveOf(series)));
    }

    public Point betaG2() {
        return SnarkJson.named(
                "the ceremony's betaG2 section (6)",
                () -> sections.open(BETA_G2).point(curve.pairing().g2()));
    }

    /** Checked to be on their curve. */
    public PointVector powers(Scope scope, Series series, long first, long count) {
        return upload(scope, series, slice(series.section, series, first, count));
    }

    /** Checked to be on their curve. */
    public PointVector lagrange(Scope scope, Series series, long rows) {
        return upload(scope, series, slice(series.lagrangeSection(), series, rows - 1, rows));
    }

    private MemorySegment slice(int section, Series series, long first, long count) {
        Cursor cursor = sections.open(section);
        cursor.take(first * bytesOf(series));
        return cursor.take(count * bytesOf(series));
    }

    private PointVector upload(Scope scope, Series series, MemorySegment bytes) {
        return SnarkJson.named(
                "the ceremony's " + series,
                () -> scope.pointsWithoutSubgroupCheck(curveOf(series), bytes, Encoding.MONTGOMERY));
    }

    private Curve curveOf(Series series) {
        return series.curve(curve.pairing());
    }
}
