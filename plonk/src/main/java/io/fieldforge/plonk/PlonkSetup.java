package io.fieldforge.plonk;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Makes PLONK keys, as snarkjs's {@code plonk setup} does. They need no contribution beyond the ceremony's. */
public final class PlonkSetup {
    private final Scope scope;
    private final R1cs circuit;
    private final Ceremony ceremony;
    private final Gates gates;
    private final Domain rows;

    private PlonkSetup(Scope scope, R1cs circuit, Ceremony ceremony) {
        this.scope = scope;
        this.circuit = circuit;
        this.ceremony = ceremony;
        scope.engine().prepare(ceremony.curve().pairing().scalarField());
        scope.engine().prepareMsm(ceremony.curve().pairing().g1());
        gates = new Gates(
                circuit, scope.tidyAll(() -> circuit.coefficients(scope).toList()));
        long size = Math.max(
                Zkey.MIN_ROWS, Long.highestOneBit(2L * Math.max(1, gates.gates().size()) - 1));
        ceremony.requireFor(circuit.field(), size);
        rows = ceremony.curve().domain(size);
    }

    /**
     * Writes a circuit's key, byte for byte as snarkjs would.
     *
     * @param ceremony the powers of tau, prepared for phase 2
     * @param out where the .zkey file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws InvalidInputException if the ceremony has no contribution, is on another curve, not prepared, or too small, with the power that is needed
     * @throws IOException if the stream fails
     */
    public static void key(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out, DoubleConsumer progress)
            throws IOException {
        try (Scope scope = engine.scope()) {
            new PlonkSetup(scope, circuit, Ceremony.trusted(ceremony)).writeTo(out, progress);
        }
    }

    private void writeTo(OutputStream out, DoubleConsumer progress) throws IOException {
        PrimeField field = circuit.field();
        long polynomialBytes = (1 + Zkey.BLOWUP) * rows.size() * field.byteLength(Encoding.MONTGOMERY);
        Domain larger = ceremony.curve().domain(Zkey.BLOWUP * rows.size());
        PointVector lagrange = ceremony.lagrange(scope, Ceremony.Series.TAU_G1, rows.size());
        List<FieldElement> shifts = List.of(field.one(), field.element(2), field.element(3));
        FieldVector permutation = scope.tidy(() -> permutation(shifts));
        SectionWriter file = new SectionWriter(out, "zkey", 1, Zkey.SECTIONS);
        writeWiring(file);
        List<Point> commitments = new ArrayList<>();
        for (int i = 0; i < Zkey.SELECTORS + Gates.WIRES; i++) {
            if (i <= Zkey.SELECTORS) {
                file.begin(Zkey.FIRST_SELECTOR + i, polynomialBytes * (i < Zkey.SELECTORS ? 1 : Gates.WIRES));
            }
            long start = (i - Zkey.SELECTORS) * rows.size();
            try (FieldVector values =
                    i < Zkey.SELECTORS ? selector(i) : permutation.slice(start, start + rows.size())) {
                writePolynomial(file, values, larger);
                commitments.add(lagrange.msm(values));
            }
            progress.accept((i + 1.0) / (Zkey.SELECTORS + Gates.WIRES + 1));
        }
        int publicRows = Math.max(1, circuit.publicWires());
        file.begin(Zkey.LAGRANGE, polynomialBytes * publicRows);
        for (int row = 0; row < publicRows; row++) {
            int own = row;
            try (FieldVector values =
                    scope.tidy(() -> scope.vector(field, 1).pad(rows.size()).rotate(-own))) {
                writePolynomial(file, values, larger);
            }
        }
        file.section(Zkey.POWERS, ceremony.powers(scope, Ceremony.Series.TAU_G1, 0, rows.size() + Zkey.EXTRA_POWERS));
        Protocol.PLONK.writeTo(file);
        file.section(
                Zkey.HEADER,
                SectionWriter.moduli(ceremony.curve().pairing()),
                SectionWriter.ints(
                        gates.wires(),
                        circuit.publicWires(),
                        (int) rows.size(),
                        gates.additions().size(),
                        gates.gates().size()),
                shifts.get(1).toBytes(Encoding.MONTGOMERY),
                shifts.get(2).toBytes(Encoding.MONTGOMERY),
                SectionWriter.points(commitments),
                SectionWriter.points(List.of(ceremony.point(Ceremony.Series.TAU_G2, 1))));
        progress.accept(1);
    }

    /** What {@link Wiring} reads. */
    private void writeWiring(SectionWriter file) throws IOException {
        file.begin(
                Zkey.ADDITIONS,
                2L * gates.additions().size() * (Integer.BYTES + circuit.field().byteLength(Encoding.MONTGOMERY)));
        for (Gates.Addition addition : gates.additions()) {
            file.write(
                    SectionWriter.ints(addition.left().wire(), addition.right().wire()));
            file.write(addition.left().coefficient().toBytes(Encoding.MONTGOMERY));
            file.write(addition.right().coefficient().toBytes(Encoding.MONTGOMERY));
        }
        for (int i = 0; i < Gates.WIRES; i++) {
            int column = i;
            file.section(
                    Zkey.FIRST_WIRE_MAP + i,
                    SectionWriter.ints(gates.gates().stream()
                            .mapToInt(gate -> gate.wires().get(column))
                            .toArray()));
        }
    }

    private FieldVector selector(int index) {
        return scope.tidy(() -> scope.vector(
                        circuit.field(),
                        gates.gates().stream()
                                .map(gate -> gate.selectors().get(index))
                                .toList())
                .pad(rows.size()));
    }

    /**
     * A place's label is its column's shift times its row's point. Each place gets the label of the one before it that holds the same
     * wire, row by row, and a wire's first place gets that of its last. Spare rows hold wire 0.
     */
    private FieldVector permutation(List<FieldElement> shifts) {
        int n = (int) rows.size();
        long[] sources = new long[Gates.WIRES * n];
        int[] firstPlaces = new int[gates.wires()];
        Arrays.fill(firstPlaces, -1);
        for (int row = 0; row < n; row++) {
            for (int column = 0; column < Gates.WIRES; column++) {
                int wire = row < gates.gates().size()
                        ? gates.gates().get(row).wires().get(column)
                        : 0;
                int place = column * n + row;
                firstPlaces[wire] = firstPlaces[wire] < 0 ? place : firstPlaces[wire];
                sources[place] = sources[firstPlaces[wire]];
                sources[firstPlaces[wire]] = place;
            }
        }
        return shifts.stream()
                .map(shift -> scope.powers(shift, rows.root(), n))
                .reduce(FieldVector::concat)
                .orElseThrow()
                .gather(scope.indices(sources));
    }

    private void writePolynomial(SectionWriter file, FieldVector values, Domain larger) throws IOException {
        try (FieldVector coefficients = values.inverseNtt(rows);
                FieldVector extended = coefficients.pad(larger.size())) {
            file.write(coefficients);
            file.write(extended.nttInPlace(larger));
        }
    }
}
