package io.fieldforge.groth16;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.ceremony.Blake2b;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Cursor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Makes a circuit's key from a ceremony, with γ = δ = 1. Its rows are the constraints, and then a row of A for the constant and for each
 * public wire. Sections are written and hashed in snarkjs's order, since its check of a key compares that hash.
 */
final class FirstKey {
    /** snarkjs hashes the H points in whole runs of this many, once there are more. */
    private static final int HASHED_RUN = 1 << 14;

    private final Scope scope;
    private final R1cs circuit;
    private final Ceremony ceremony;
    private final int rows;
    private final int terms;

    /** The circuit's coefficients, and then 1 and 0. */
    private final FieldVector coefficients;

    private final Blake2b hash = new Blake2b();

    /** One entry of the matrix A, B or C, with the index of its value among the coefficients. */
    private interface Entries {
        void accept(int matrix, int row, int wire, int value);
    }

    FirstKey(Scope scope, R1cs circuit, Ceremony ceremony) {
        long used = circuit.constraints() + circuit.publicWires() + 1L;
        long size = Math.max(2, Long.highestOneBit(2 * used - 1));
        ceremony.requireFor(circuit.field(), size);
        scope.engine().preparePointFft(ceremony.curve().pairing().g1());
        scope.engine().preparePointFft(ceremony.curve().pairing().g2());
        this.scope = scope;
        this.circuit = circuit;
        this.ceremony = ceremony;
        rows = (int) size;
        terms = circuit.firstTerm(3 * circuit.constraints());
        coefficients = scope.tidy(() -> circuit.coefficients(scope).concat(scope.vector(circuit.field(), 1, 0)));
    }

    void writeTo(OutputStream out, DoubleConsumer progress) throws IOException {
        Pairing pairing = ceremony.curve().pairing();
        Zkey.Header header = new Zkey.Header(
                pairing,
                circuit.wires(),
                circuit.publicWires(),
                ceremony.curve().domain(rows),
                ceremony.point(Ceremony.Series.ALPHA_TAU_G1, 0),
                ceremony.point(Ceremony.Series.BETA_TAU_G1, 0),
                ceremony.betaG2(),
                pairing.g2().generator(),
                pairing.g1().generator(),
                pairing.g2().generator());
        SectionWriter file = header.writeTo(out);
        hash.update(header.points());
        writeCoefficients(file);
        progress.accept(0.05);
        PointVector lagrange = basis(Ceremony.Series.TAU_G1);
        try (PointVector mixed = scope.tidy(() -> mixedSums(lagrange))) {
            write(file, Zkey.Part.IC, mixed.slice(0, circuit.publicWires() + 1L));
            writeH(file);
            write(file, Zkey.Part.C, mixed.slice(circuit.publicWires() + 1L, circuit.wires()));
        }
        progress.accept(0.5);
        try (PointVector a = sumsOf(0).compute(coefficients, lagrange).getFirst()) {
            write(file, Zkey.Part.A, a);
        }
        progress.accept(0.6);
        List<PointVector> b = sumsOf(1).compute(coefficients, lagrange, basis(Ceremony.Series.TAU_G2));
        write(file, Zkey.Part.B1, b.getFirst());
        write(file, Zkey.Part.B2, b.getLast());
        file.section(Zkey.CONTRIBUTIONS, hash.digest(), SectionWriter.ints(0));
        progress.accept(1);
    }

    private void forEachEntry(Entries entries) {
        for (int sum = 0; sum < 3 * circuit.constraints(); sum++) {
            for (int term = circuit.firstTerm(sum); term < circuit.firstTerm(sum + 1); term++) {
                entries.accept(sum % 3, sum / 3, circuit.wire(term), term);
            }
        }
        IntStream.rangeClosed(0, circuit.publicWires())
                .forEach(wire -> entries.accept(0, circuit.constraints() + wire, wire, terms));
    }

    /** The entries of A and B, as {@link Zkey#matrices} reads them. */
    private void writeCoefficients(SectionWriter file) throws IOException {
        IntStream.Builder places = IntStream.builder();
        LongStream.Builder values = LongStream.builder();
        forEachEntry((matrix, row, wire, value) -> {
            if (matrix < 2) {
                places.add(matrix).add(row).add(wire);
                values.add(value);
            }
        });
        int[] indices = places.build().toArray();
        int each = circuit.field().byteLength(Encoding.MONTGOMERY);
        int count = indices.length / 3;
        file.begin(Zkey.COEFFICIENTS, Integer.BYTES + (long) count * (Zkey.ENTRY_INDEX_BYTES + each))
                .write(SectionWriter.ints(count));
        try (FieldVector scaled = scope.tidy(() ->
                coefficients.gather(scope.indices(values.build().toArray())).mulInPlace(Zkey.radix(circuit.field())))) {
            int next = 0;
            for (FieldVector piece : SectionWriter.pieces(scaled)) {
                byte[] bytes = piece.toBytes(Encoding.MONTGOMERY);
                byte[] entries = new byte[(int) piece.length() * (Zkey.ENTRY_INDEX_BYTES + each)];
                ByteBuffer buffer = ByteBuffer.wrap(entries).order(ByteOrder.LITTLE_ENDIAN);
                for (int at = 0; at < bytes.length; at += each) {
                    buffer.putInt(indices[next++])
                            .putInt(indices[next++])
                            .putInt(indices[next++])
                            .put(bytes, at, each);
                }
                file.write(entries);
            }
        }
    }

    /** Each wire's column of one matrix, on the Lagrange points. */
    private SparseSums sumsOf(int chosen) {
        SparseSums sums = new SparseSums(circuit.wires());
        forEachEntry((matrix, row, wire, value) -> {
            if (matrix == chosen) {
                sums.add(wire, row, value);
            }
        });
        return sums;
    }

    /** β·A + α·B + C of each wire. */
    private PointVector mixedSums(PointVector lagrange) {
        SparseSums sums = new SparseSums(circuit.wires());
        forEachEntry((matrix, row, wire, value) -> sums.add(wire, matrix * rows + row, value));
        PointVector bases = scope.tidy(() -> basis(Ceremony.Series.BETA_TAU_G1)
                .concat(basis(Ceremony.Series.ALPHA_TAU_G1))
                .concat(lagrange));
        return sums.compute(coefficients, bases).getFirst();
    }

    /** The key has the odd Lagrange points of twice the rows. The hash has τⁱ·(τⁿ − 1) instead. */
    private void writeH(SectionWriter file) throws IOException {
        try (PointVector odd = scope.tidy(() ->
                ceremony.lagrange(scope, Ceremony.Series.TAU_G1, 2L * rows).columns(2, 1, 2))) {
            file.section(Zkey.Part.H.section, odd);
        }
        try (PointVector multiples = scope.tidy(() -> ceremony.powers(scope, Ceremony.Series.TAU_G1, rows, rows - 1L)
                .sub(ceremony.powers(scope, Ceremony.Series.TAU_G1, 0, rows - 1L)))) {
            hashCounted(multiples);
        }
        if (rows - 1 > HASHED_RUN) {
            hashOneTooMany();
        }
    }

    /** Whole runs take snarkjs one point too far. */
    private void hashOneTooMany() {
        Point low = ceremony.point(Ceremony.Series.TAU_G1, rows - 1L);
        if (2L * rows <= Ceremony.Series.TAU_G1.count(ceremony.power())) {
            hash.update(List.of(
                    ceremony.point(Ceremony.Series.TAU_G1, 2L * rows - 1).sub(low)));
        } else {
            Cursor beyond = new Cursor(ceremony.sections().after(Ceremony.Series.TAU_G1.section()), "the ceremony");
            hash.update(new StrayPoint(low.curve().baseField().primeField()).minus(beyond, low));
        }
    }

    private void write(SectionWriter file, Zkey.Part part, PointVector points) throws IOException {
        file.section(part.section, points);
        hashCounted(points);
    }

    private void hashCounted(PointVector points) {
        hash.update(SectionWriter.ints(Integer.reverseBytes((int) points.length())));
        SectionWriter.pieces(points).forEach(piece -> hash.update(piece.toBytes(Encoding.EVM)));
    }

    private PointVector basis(Ceremony.Series series) {
        return ceremony.lagrange(scope, series, rows);
    }
}
