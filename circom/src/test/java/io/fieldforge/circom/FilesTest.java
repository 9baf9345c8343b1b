package io.fieldforge.circom;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class FilesTest {
    private static final SquaringCircuit CIRCUIT = new SquaringCircuit(Bn254.FR, 3, 1);

    @Test
    void aCircuitNamesTheFirstConstraintThatAWitnessFails() {
        R1cs circuit = R1cs.of(MemorySegment.ofArray(CIRCUIT.r1cs()));
        assertEquals(List.of(5, 1, 3), List.of(circuit.wires(), circuit.publicWires(), circuit.constraints()));
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            FieldVector wires =
                    Wtns.of(MemorySegment.ofArray(CIRCUIT.wtns(Bn254.FR.one()))).toVector(scope);
            assertEquals(scope.vector(Bn254.FR, 1, 1, 4, 28, 868).toList(), wires.toList());
            assertEquals(OptionalLong.empty(), circuit.firstFailure(wires));
            assertEquals(OptionalLong.of(1), circuit.firstFailure(scope.vector(Bn254.FR, 1, 1, 4, 29, 868)));
            assertRefused("wire 0 must be 1", () -> circuit.firstFailure(scope.vector(Bn254.FR, 7, 1, 4, 28, 868)));
        }
    }

    @Test
    void aFileThatIsCutShortAnywhereIsRefused() {
        MemorySegment r1cs = MemorySegment.ofArray(CIRCUIT.r1cs());
        MemorySegment wtns = MemorySegment.ofArray(CIRCUIT.wtns(Bn254.FR.one()));
        LongStream.range(0, r1cs.byteSize()).forEach(size -> assertRefused("", () -> R1cs.of(r1cs.asSlice(0, size))));
        LongStream.range(0, wtns.byteSize()).forEach(size -> assertRefused("", () -> Wtns.of(wtns.asSlice(0, size))));
        assertRefused("this is not a .wtns file", () -> Wtns.of(r1cs));
    }

    /** The ceremony's Lagrange points come from its secrets, and the prepared ones from transforms of its powers. */
    @Test
    void preparingACeremonyGivesItsLagrangePoints() throws IOException {
        try (Engine engine = Engine.open("cpu")) {
            ByteArrayOutputStream known = new ByteArrayOutputStream();
            KnownCeremony.write(engine, Bls12381.PAIRING, 2, known);
            ByteArrayOutputStream prepared = new ByteArrayOutputStream();
            Ptau.of(MemorySegment.ofArray(known.toByteArray())).preparePhase2(engine, prepared, _ -> {});
            assertArrayEquals(known.toByteArray(), prepared.toByteArray());
        }
    }

    private static void assertRefused(String cause, Executable work) {
        String message = assertThrows(InvalidInputException.class, work).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aCircuitThatClaimsOneConstraintTooManyIsRefused() {
        byte[] file = SectionWriter.toBytes("r1cs", 1, 2, out -> {
            out.section(1, SectionWriter.modulus(Bn254.FR), SectionWriter.ints(1, 0, 0, 0, 0, 0, 1));
            out.section(2, new byte[1]);
        });
        assertRefused("the header is damaged", () -> R1cs.of(MemorySegment.ofArray(file)));
    }
}
