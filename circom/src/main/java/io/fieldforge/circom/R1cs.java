package io.fieldforge.circom;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A circuit's constraints A·B = C, from a .r1cs file. Each of A, B and C is a sum of terms, and each term a coefficient times a wire.
 * The sums are numbered through: those of constraint k are 3k, 3k + 1 and 3k + 2. So are the terms. Thread-safe.
 */
public final class R1cs {
    /** The most constraints, and the most wires. */
    static final int MAX_SIZE = 1 << 28;

    private static final int LABELS = 3;
    private static final int CUSTOM_GATE_USES = 5;

    private final PrimeField field;
    private final int wires;
    private final int publicWires;
    private final Signals signals;
    private final Sections sections;
    private final MemorySegment body;
    private final int termBytes;

    /** The first term of each sum, and then the number of terms. */
    private final int[] starts;

    private final int[] termWires;

    /**
     * The main component's signals, which are the wires from 1 on, in this order.
     *
     * @param labels the signals of all components, before the compiler merged them into wires
     */
    public record Signals(int outputs, int publicInputs, int privateInputs, long labels) {}

    private R1cs(MemorySegment file) {
        sections = new Sections(file, "r1cs", 1);
        Cursor header = sections.open(1);
        field = KnownCurve.field(header.modulus());
        wires = header.count();
        signals = new Signals(header.count(), header.count(), header.count(), header.size());
        long outputsAndInputs = (long) signals.outputs + signals.publicInputs;
        int constraints = header.count();
        body = sections.whole(2);
        termBytes = Integer.BYTES + field.byteLength(Encoding.LITTLE_ENDIAN);
        long terms = Math.floorDiv(body.byteSize() - 3L * Integer.BYTES * constraints, termBytes);
        // circom lists a label for each wire, so a file cannot claim more wires than it has room for.
        if (outputsAndInputs >= wires
                || wires > file.byteSize()
                || Math.max(wires, constraints) > MAX_SIZE
                || terms < 0
                || terms > Integer.MAX_VALUE - 8) {
            throw new InvalidInputException(
                    "the header is damaged, or past the limit of 2^28: it claims %s wires, %s of them public, and %s constraints"
                            .formatted(wires, outputsAndInputs, constraints));
        }
        if (sections.has(CUSTOM_GATE_USES) && sections.open(CUSTOM_GATE_USES).count() > 0) {
            throw new InvalidInputException(
                    "the circuit uses custom gates, which neither Groth16 nor this PLONK can prove");
        }
        publicWires = (int) outputsAndInputs;
        starts = new int[3 * constraints + 1];
        termWires = new int[(int) terms];
        readSums();
    }

    /**
     * Maps a file, until the circuit is garbage.
     *
     * @throws InvalidInputException if it is malformed
     * @throws IOException if it cannot be read
     */
    public static R1cs read(Path r1cs) throws IOException {
        return of(Sections.map(r1cs, Arena.ofAuto()));
    }

    /**
     * Reads the bytes of a file, which are not copied.
     *
     * @throws InvalidInputException if they are malformed
     */
    public static R1cs of(MemorySegment r1cs) {
        return new R1cs(r1cs);
    }

    /** Returns the field of the wires. */
    public PrimeField field() {
        return field;
    }

    /** Returns the number of wires, with wire 0, which is always 1. */
    public int wires() {
        return wires;
    }

    /** Returns the number of outputs and public inputs, which are the wires from 1 on. */
    public int publicWires() {
        return publicWires;
    }

    /** Returns the header's counts. */
    public Signals signals() {
        return signals;
    }

    /**
     * Returns the label of each wire, by which circom's .sym file names it.
     *
     * @throws InvalidInputException if the file does not list them
     */
    public long[] labels() {
        return sections.open(LABELS)
                .items(wires, Long.BYTES)
                .toArray(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
    }

    /**
     * Returns a sum's coefficient for each of its wires, in their order.
     *
     * @throws InvalidInputException if one is past the modulus
     */
    public SortedMap<Integer, FieldElement> sum(int sum) {
        SortedMap<Integer, FieldElement> terms = new TreeMap<>();
        for (int term = starts[sum]; term < starts[sum + 1]; term++) {
            byte[] bytes = body.asSlice(offset(sum, term) + Integer.BYTES, termBytes - Integer.BYTES)
                    .toArray(JAVA_BYTE);
            terms.merge(
                    termWires[term],
                    SnarkJson.named("constraint " + sum / 3, () -> field.fromBytes(bytes, Encoding.LITTLE_ENDIAN)),
                    FieldElement::add);
        }
        return terms;
    }

    /** Returns the number of constraints. */
    public int constraints() {
        return starts.length / 3;
    }

    /**
     * Returns the number of a sum's first term, which is also where the sum before it ends.
     *
     * @param sum from 0 to three times the constraints, inclusive
     */
    public int firstTerm(int sum) {
        return starts[sum];
    }

    /**
     * Returns the wire of a term.
     *
     * @param term the term's number
     */
    public int wire(int term) {
        return termWires[term];
    }

    /**
     * Returns the coefficient of every term, as a new vector.
     *
     * @throws InvalidInputException if one is past the modulus
     */
    public FieldVector coefficients(Scope scope) {
        int each = termBytes - Integer.BYTES;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment packed = arena.allocate((long) termWires.length * each);
            for (int sum = 0; sum < starts.length - 1; sum++) {
                for (int term = starts[sum]; term < starts[sum + 1]; term++) {
                    MemorySegment.copy(
                            body,
                            JAVA_BYTE,
                            offset(sum, term) + Integer.BYTES,
                            packed,
                            JAVA_BYTE,
                            (long) term * each,
                            each);
                }
            }
            return SnarkJson.named(
                    "the circuit's coefficients", () -> scope.vector(field, packed, Encoding.LITTLE_ENDIAN));
        }
    }

    /**
     * Returns the number of the first constraint that some wires do not satisfy, if there is one.
     *
     * @param values the value of every wire
     * @throws InvalidInputException if they are of another number or field, or the first is not 1
     */
    public OptionalLong firstFailure(FieldVector values) {
        ProverChecks.requireWires(values, field, wires);
        if (!values.get(0).isOne()) {
            throw new InvalidInputException("wire 0 must be 1");
        }
        int[] rows = new int[termWires.length];
        int count = constraints();
        IntStream.range(0, 3 * count)
                .forEach(sum -> Arrays.fill(rows, starts[sum], starts[sum + 1], sum % 3 * count + sum / 3));
        return values.withScope(own -> own.scope().tidyAll(() -> {
            try (SparseMatrix matrix = SparseMatrix.of(3 * count, wires, rows, termWires, coefficients(own.scope()))) {
                FieldVector sums = matrix.mul(own);
                return sums.slice(0, count)
                        .mul(sums.slice(count, 2L * count))
                        .firstDifference(sums.slice(2L * count, 3L * count));
            }
        }));
    }

    /** A sum is the number of its terms, and then each term's wire and coefficient. */
    private void readSums() {
        for (int sum = 0; sum < starts.length - 1; sum++) {
            long count = Integer.toUnsignedLong(body.get(Cursor.INT, offset(sum, starts[sum]) - Integer.BYTES));
            if (count > termWires.length - starts[sum]) {
                throw new InvalidInputException(
                        "constraint " + sum / 3 + " is damaged: it claims more terms than the file holds");
            }
            starts[sum + 1] = starts[sum] + (int) count;
            for (int term = starts[sum]; term < starts[sum + 1]; term++) {
                termWires[term] = body.get(Cursor.INT, offset(sum, term));
                if (Integer.toUnsignedLong(termWires[term]) >= wires) {
                    throw new InvalidInputException(
                            "constraint " + sum / 3 + " is damaged: it uses a wire past the circuit's " + wires);
                }
            }
        }
        if (offset(starts.length - 2, starts[starts.length - 1]) != body.byteSize()) {
            throw new InvalidInputException(
                    "the file is damaged: it holds more than its " + constraints() + " constraints");
        }
    }

    private long offset(int sum, int term) {
        return (sum + 1L) * Integer.BYTES + (long) term * termBytes;
    }
}
