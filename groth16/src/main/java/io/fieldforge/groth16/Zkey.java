package io.fieldforge.groth16;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/** A .zkey file whose header and section sizes are checked. Its points are little-endian Montgomery, with zeros for infinity. */
final class Zkey {
    /** snarkjs takes its roots of unity from this on both curves. */
    private static final int ROOT_GENERATOR = 5;

    private static final int GROTH16 = 1;
    private static final int ENTRY_INDEX_BYTES = 3 * Integer.BYTES;

    /** Keeps the rows of both matrices, and the bytes of their values, within an int. */
    private static final int MAX_DOMAIN_SIZE = 1 << 27;

    final Header header;
    final Map<Part, MemorySegment> points = new EnumMap<>(Part.class);
    private final MemorySegment entries;

    /**
     * What a prover keeps of the file. It holds none of the file's memory.
     *
     * @param coset the odd powers of the root of twice the domain's order
     */
    record Header(
            Pairing pairing,
            int wires,
            int publicInputs,
            Domain domain,
            Domain coset,
            Point alpha,
            Point beta1,
            Point beta2,
            Point gamma,
            Point delta1,
            Point delta2) {}

    /** The sections of points. */
    enum Part {
        IC(3),
        A(5),
        B1(6),
        B2(7),
        C(8),
        H(9);

        private final int section;

        Part(int section) {
            this.section = section;
        }

        Curve curve(Pairing pairing) {
            return this == B2 ? pairing.g2() : pairing.g1();
        }
    }

    Zkey(MemorySegment file) {
        Sections sections = new Sections(file, "zkey", 1);
        int protocol = sections.open(1).count();
        if (protocol != GROTH16) {
            throw new InvalidInputException("this is a key for "
                    + Map.of(2, "PLONK", 10, "FFLONK").getOrDefault(protocol, "protocol " + protocol)
                    + ", not for Groth16");
        }
        header = readHeader(sections.open(2));
        for (Part part : Part.values()) {
            points.put(
                    part,
                    sections.open(part.section)
                            .items(count(part), part.curve(header.pairing).byteLength(Encoding.MONTGOMERY)));
        }
        Cursor coefficients = sections.open(4);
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
                || size > MAX_DOMAIN_SIZE) {
            throw new InvalidInputException(
                    "the header is damaged: it needs the base field of %s, more wires than public inputs, and a power of two up to 2^27 as its domain"
                            .formatted(pairing.g1()));
        }
        PrimeField field =
                pairing.scalarField().withGenerator(pairing.scalarField().element(ROOT_GENERATOR));
        Domain domain = Domain.of(field, size);
        Domain coset = domain.coset(Domain.of(field, 2L * size).root());
        Function<Curve, Point> next = curve -> SnarkJson.named("the header", () -> header.point(curve));
        Curve g1 = pairing.g1();
        Curve g2 = pairing.g2();
        return new Header(
                pairing,
                wires,
                publicInputs,
                domain,
                coset,
                next.apply(g1),
                next.apply(g1),
                next.apply(g2),
                next.apply(g2),
                next.apply(g1),
                next.apply(g2));
    }

    /** The rows of A, and then those of B. An entry is its matrix, row and wire, and its value times R². */
    SparseMatrix matrices(Scope scope) {
        PrimeField field = header.pairing.scalarField();
        Domain domain = header.domain;
        int valueBytes = field.byteLength(Encoding.MONTGOMERY);
        int count = (int) (entries.byteSize() / (ENTRY_INDEX_BYTES + valueBytes));
        int[] rows = new int[count];
        int[] columns = new int[count];
        try (Arena arena = Arena.ofShared()) {
            MemorySegment values = arena.allocate((long) count * valueBytes);
            for (int i = 0; i < count; i++) {
                long at = (long) i * (ENTRY_INDEX_BYTES + valueBytes);
                int matrix = entries.get(Cursor.INT, at);
                int row = entries.get(Cursor.INT, at + Integer.BYTES);
                if (matrix >>> 1 != 0 || Integer.toUnsignedLong(row) >= domain.size()) {
                    throw new InvalidInputException(i, "its matrix or row is out of range");
                }
                rows[i] = matrix << domain.logSize() | row;
                columns[i] = entries.get(Cursor.INT, at + 2 * Integer.BYTES);
                MemorySegment.copy(
                        entries,
                        JAVA_BYTE,
                        at + ENTRY_INDEX_BYTES,
                        values,
                        JAVA_BYTE,
                        (long) i * valueBytes,
                        valueBytes);
            }
            FieldElement radix = field.element(2).pow((long) Byte.SIZE * valueBytes);
            return SparseMatrix.of(
                    2 << domain.logSize(),
                    header.wires,
                    rows,
                    columns,
                    scope.vector(field, values, Encoding.MONTGOMERY).divInPlace(radix));
        }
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
