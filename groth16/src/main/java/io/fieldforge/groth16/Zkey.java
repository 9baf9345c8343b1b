package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.ceremony.Pieces;
import io.fieldforge.circom.ceremony.Progress;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.PointUpload;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;

/** A .zkey file whose header and section sizes are checked. Its points are little-endian Montgomery, with zeros for infinity. */
final class Zkey {

    static final int SECTIONS = 10;
    static final int HEADER = 2;
    static final int COEFFICIENTS = 4;
    static final int CONTRIBUTIONS = 10;
    static final int ENTRY_INDEX_BYTES = 3 * Integer.BYTES;
    private static final int ENTRIES_PER_BLOCK = 1 << 13;

    final Sections sections;
    final Header header;
    final Map<Part, MemorySegment> points = new EnumMap<>(Part.class);
    private final MemorySegment entries;

    /**
     * What a prover keeps of the file. It holds none of the file's memory.
     */
    record Header(
            Pairing pairing,
            int wires,
            int publicInputs,
            Domain domain,
            Point alpha,
            Point beta1,
            Point beta2,
            Point gamma,
            Point delta1,
            Point delta2) {
        /** The odd powers of the root of twice the domain's order. */
        Domain coset() {
            return domain.coset(KnownCurve.of(pairing).domain(2 * domain.size()).root());
        }

        List<Point> points() {
            return List.of(alpha, beta1, beta2, gamma, delta1, delta2);
        }

        Header withDelta(Point inG1, Point inG2) {
            return new Header(pairing, wires, publicInputs, domain, alpha, beta1, beta2, gamma, inG1, inG2);
        }

        /** Starts a file. */
        SectionWriter writeTo(OutputStream out) throws IOException {
            SectionWriter file = new SectionWriter(out, "zkey", 1, SECTIONS);
            Protocol.GROTH16.writeTo(file);
            file.section(
                    HEADER,
                    SectionWriter.moduli(pairing),
                    SectionWriter.ints(wires, publicInputs, (int) domain.size()),
                    SectionWriter.points(points()));
            return file;
        }
    }

    /** The sections of points. */
    enum Part {
        IC(3),
        A(5),
        B1(6),
        B2(7),
        C(8),
        H(9);

        final int section;

        Part(int section) {
            this.section = section;
        }

        String title() {
            return "the " + this + " section (" + section + ")";
        }

        Curve curve(Pairing pairing) {
            return this == B2 ? pairing.g2() : pairing.g1();
        }
    }

    Zkey(MemorySegment file) {
        sections = Protocol.GROTH16.open(file);
        header = readHeader(sections.open(HEADER));
        for (Part part : Part.values()) {
            points.put(
                    part,
                    sections.open(part.section)
                            .items(count(part), part.curve(header.pairing).byteLength(Encoding.MONTGOMERY)));
        }
        Cursor coefficients = sections.open(COEFFICIENTS);
        entries = coefficients.items(
                coefficients.count(), ENTRY_INDEX_BYTES + header.domain.field().byteLength(Encoding.MONTGOMERY));
    }

    private static Header readHeader(Cursor header) {
        BigInteger baseModulus = header.modulus();
        Pairing pairing = KnownCurve.withOrder(header.modulus()).pairing();
        int wires = header.count();
        int publicInputs = header.count();
        int size = header.count();
        if (!baseModulus.equals(pairing.g1().baseField().primeField().modulus())
                || publicInputs >= wires
                || Integer.bitCount(size) != 1
                || size > Protocol.MAX_DOMAIN_SIZE) {
            throw new InvalidInputException(
                    "the header is damaged: it needs the base field of %s, more wires than public inputs, and a power of two up to 2^27 as its domain"
                            .formatted(pairing.g1()));
        }
        Domain domain = KnownCurve.of(pairing).domain(size);
        Function<Curve, Point> next = curve -> SnarkJson.named("the header", () -> header.point(curve));
        Curve g1 = pairing.g1();
        Curve g2 = pairing.g2();
        return new Header(
                pairing,
                wires,
                publicInputs,
                domain,
                next.apply(g1),
                next.apply(g1),
                next.apply(g2),
                next.apply(g2),
                next.apply(g1),
                next.apply(g2));
    }

    MemorySegment bytesOf(Part part) {
        return Objects.requireNonNull(points.get(part));
    }

    Pieces pieces(Engine engine, Part part, Progress progress) {
        return new Pieces(engine, part.curve(header.pairing), bytesOf(part), "the " + part + " points", progress);
    }

    PointVector upload(Part part, Scope scope, PointUpload upload) {
        MemorySegment bytes = bytesOf(part);
        PointVector uploaded = SnarkJson.named(
                "the " + part + " points",
                () -> upload.apply(scope, part.curve(header.pairing), bytes, Encoding.MONTGOMERY));
        Sections.release(bytes);
        return uploaded;
    }

    VerifyingKey verifyingKey() {
        Cursor inputs = sections.open(Part.IC.section);
        List<Point> bases = LongStream.range(0, count(Part.IC))
                .mapToObj(i -> SnarkJson.named("the IC points: at index " + i, () -> inputs.point(header.pairing.g1())))
                .toList();
        return new VerifyingKey(header.pairing, header.alpha, header.beta2, header.gamma, header.delta2, bases);
    }

    /** The rows of A, and then those of B. */
    SparseMatrix matrices(Engine engine) {
        try (Scope scope = engine.scope()) {
            return SnarkJson.named("the coefficients", () -> readMatrices(scope));
        }
    }

    /** An entry is its matrix, row and wire, and its value times R². */
    private SparseMatrix readMatrices(Scope scope) {
        PrimeField field = header.pairing.scalarField();
        int valueInts = field.byteLength(Encoding.MONTGOMERY) / Integer.BYTES;
        int indexInts = ENTRY_INDEX_BYTES / Integer.BYTES;
        int entryInts = indexInts + valueInts;
        int count = (int) (entries.byteSize() / Integer.BYTES / entryInts);
        int[] rows = new int[count];
        int[] columns = new int[count];
        FieldVector values = scope.zeros(field, count);
        // A command ends before the JIT has made reads of a segment quick, so the entries go through arrays.
        int[] block = new int[Math.min(count, ENTRIES_PER_BLOCK) * entryInts];
        for (int first = 0; first < count; first += ENTRIES_PER_BLOCK) {
            int some = Math.min(ENTRIES_PER_BLOCK, count - first);
            MemorySegment.copy(
                    entries, Cursor.INT, (long) first * entryInts * Integer.BYTES, block, 0, some * entryInts);
            for (int i = 0, at = 0; i < some; i++, at += entryInts) {
                rows[first + i] = rowOf(first + i, block[at], block[at + 1]);
                columns[first + i] = block[at + 2];
                System.arraycopy(block, at + indexInts, block, i * valueInts, valueInts);
            }
            byte[] bytes = new byte[some * valueInts * Integer.BYTES];
            MemorySegment.copy(block, 0, MemorySegment.ofArray(bytes), Cursor.INT, 0, some * valueInts);
            try (FieldVector part = scope.vector(field, bytes, Encoding.MONTGOMERY)) {
                values.slice(first, (long) first + some).setInPlace(part);
            } catch (InvalidInputException e) {
                throw new InvalidInputException(first + e.index().orElse(0), e.reason());
            }
        }
        Sections.release(entries);
        return SparseMatrix.of(
                2 << header.domain.logSize(), header.wires, rows, columns, values.divInPlace(radix(field)));
    }

    /** Montgomery's R. */
    static FieldElement radix(PrimeField field) {
        return field.element(2).pow((long) Byte.SIZE * field.byteLength(Encoding.MONTGOMERY));
    }

    /** The rows of B follow those of A. */
    private int rowOf(int entry, int matrix, int row) {
        if (matrix >>> 1 != 0 || Integer.toUnsignedLong(row) >= header.domain.size()) {
            throw new InvalidInputException(entry, "its matrix or row is out of range");
        }
        return matrix * (int) header.domain.size() + row;
    }

    private long count(Part part) {
        return switch (part) {
            case IC -> header.publicInputs + 1;
            case A, B1, B2 -> header.wires;
            case C -> header.wires - header.publicInputs - 1;
            case H -> header.domain.size();
        };
    }
}
