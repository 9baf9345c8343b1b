package io.fieldforge.groth16;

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

    final Pairing pairing;
    final int wires;
    final int publicInputs;
    final Domain domain;

    /** The odd powers of the root of twice the order. */
    final Domain coset;

    final Point alpha;
    final Point beta1;
    final Point beta2;
    final Point gamma;
    final Point delta1;
    final Point delta2;
    final Map<Part, MemorySegment> points = new EnumMap<>(Part.class);
    private final MemorySegment entries;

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
        Cursor header = sections.open(2);
        BigInteger baseModulus = header.modulus();
        pairing = KnownCurve.withOrder(header.modulus()).pairing();
        wires = header.count();
        publicInputs = header.count();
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
        domain = Domain.of(field, size);
        coset = domain.coset(Domain.of(field, 2L * size).root());
        Function<Curve, Point> next = curve -> SnarkJson.named("the header", () -> header.point(curve));
        alpha = next.apply(pairing.g1());
        beta1 = next.apply(pairing.g1());
        beta2 = next.apply(pairing.g2());
        gamma = next.apply(pairing.g2());
        delta1 = next.apply(pairing.g1());
        delta2 = next.apply(pairing.g2());
        for (Part part : Part.values()) {
            points.put(
                    part,
                    sections.open(part.section)
                            .items(count(part), part.curve(pairing).byteLength(Encoding.MONTGOMERY)));
        }
        Cursor coefficients = sections.open(4);
        entries = coefficients.items(coefficients.count(), ENTRY_INDEX_BYTES + field.byteLength(Encoding.MONTGOMERY));
    }

    /** The rows of A, and then those of B. An entry is its matrix, row and wire, and its value times R². */
    SparseMatrix matrices(Scope scope) {
        PrimeField field = pairing.scalarField();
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
                MemorySegment.copy(entries, at + ENTRY_INDEX_BYTES, values, (long) i * valueBytes, valueBytes);
            }
            FieldElement radix = field.element(2).pow((long) Byte.SIZE * valueBytes);
            return SparseMatrix.of(
                    2 << domain.logSize(),
                    wires,
                    rows,
                    columns,
                    scope.vector(field, values, Encoding.MONTGOMERY).divInPlace(radix));
        }
    }

    private long count(Part part) {
        return switch (part) {
            case IC -> publicInputs + 1;
            case A, B1, B2 -> wires;
            case C -> wires - publicInputs - 1;
            case H -> domain.size();
        };
    }
}
