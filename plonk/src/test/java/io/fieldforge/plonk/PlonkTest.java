package io.fieldforge.plonk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.testing.Machine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlonkTest {
    private static final SquaringCircuit CIRCUIT = new SquaringCircuit(Bn254.FR, 11, 2);

    @ParameterizedTest
    @MethodSource("io.fieldforge.testing.Machine#devices")
    void everyPartOfAProofIsBlindedAfresh(String device) throws IOException {
        Machine.require(
                Device.list().stream()
                        .anyMatch(found ->
                                found.id().startsWith(device) && found.problem().isEmpty()),
                "the device " + device);
        try (Engine engine = Engine.open(device)) {
            try (PlonkProvingKey key = key(engine, CIRCUIT)) {
                PlonkProof one = key.prove(witness(CIRCUIT));
                PlonkProof two = key.prove(witness(CIRCUIT));
                assertTrue(key.verifyingKey().verify(one));
                assertEquals(List.of(Bn254.FR.element(5), Bn254.FR.element(40)), two.publicInputs());
                assertTrue(Collections.disjoint(one.points(), two.points()));
                assertTrue(Collections.disjoint(
                        one.evaluations().all(), two.evaluations().all()));
                try (PlonkProvingKey compact = PlonkProvingKey.loadCompact(engine, zkey(engine, CIRCUIT))) {
                    assertTrue(key.verifyingKey().verify(compact.prove(witness(CIRCUIT))));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void theSmallestCircuitMayHaveNoPublicInputsOrNoPrivateWires(int publicInputs) throws IOException {
        SquaringCircuit circuit = new SquaringCircuit(Bn254.FR, 1, publicInputs);
        try (Engine engine = Engine.open("cpu");
                PlonkProvingKey key = key(engine, circuit)) {
            PlonkProof proof = key.prove(witness(circuit));
            assertTrue(PlonkVerifyingKey.fromJson(key.verifyingKey().toJson()).verify(proof));
            assertEquals(proof, PlonkProof.fromJson(Bn254.PAIRING, proof.toJson(), proof.publicInputs()));
        }
    }

    @Test
    void aChangeToAnyPartIsRejected() throws IOException {
        try (Engine engine = Engine.open("cpu");
                PlonkProvingKey provingKey = key(engine, CIRCUIT)) {
            PlonkVerifyingKey key = provingKey.verifyingKey();
            PlonkProof proof = provingKey.prove(witness(CIRCUIT));
            List<Point> points = proof.points();
            List<FieldElement> values = proof.evaluations().all();
            List<FieldElement> inputs = proof.publicInputs();
            List<PlonkProof> wrong = new ArrayList<>();
            changes(points, Bn254.G1.generator()).forEach(each -> wrong.add(proof(each, values, inputs)));
            changes(values, Bn254.FR.one()).forEach(each -> wrong.add(proof(points, each, inputs)));
            changes(inputs, Bn254.FR.one()).forEach(each -> wrong.add(proof(points, values, each)));
            wrong.add(proof(
                    Collections.nCopies(9, Bn254.G1.infinity()), Collections.nCopies(6, Bn254.FR.zero()), inputs));
            wrong.forEach(each -> assertFalse(key.verify(each)));
            wrong.forEach(each -> assertFalse(key.verifyAll(List.of(proof, each))));
            assertTrue(key.verifyAll(List.of(proof, provingKey.prove(witness(CIRCUIT)))));
            assertTrue(assertThrows(
                            InvalidInputException.class,
                            () -> key.verify(proof(points, values, List.of(inputs.getFirst(), Bn254.FP.one()))))
                    .getMessage()
                    .contains("the public input is of bn254-fp"));
            assertTrue(assertThrows(
                            InvalidInputException.class,
                            () -> PlonkProof.fromJson(
                                    Bn254.PAIRING, proof.toJson().replace("eval_zw", "eval_r"), inputs))
                    .getMessage()
                    .contains("snarkjs before 0.7"));

            String aliased = "[\"" + Bn254.FR.modulus().add(inputs.getFirst().toBigInteger()) + "\", \"40\"]";
            assertThrows(InvalidInputException.class, () -> key.publicInputsFromJson(aliased));
            assertThrows(InvalidInputException.class, () -> key.verify(proof(points, values, List.of())));
        }
    }

    @Test
    void loadingRefusesAPowerOutsideTheSubgroup() throws IOException {
        try (Engine engine = Engine.open("cpu")) {
            ByteArrayOutputStream ceremony = new ByteArrayOutputStream();
            KnownCeremony.write(engine, Bls12381.PAIRING, 4, ceremony);
            ByteArrayOutputStream key = new ByteArrayOutputStream();
            R1cs circuit = R1cs.of(MemorySegment.ofArray(new SquaringCircuit(Bls12381.FR, 1, 1).r1cs()));
            PlonkSetup.key(engine, circuit, Ptau.of(MemorySegment.ofArray(ceremony.toByteArray())), key, _ -> {});
            MemorySegment zkey = MemorySegment.ofArray(key.toByteArray());
            // (0, 2) is on the curve, and has the order 3.
            new Zkey(zkey)
                    .sections
                    .whole(Zkey.POWERS)
                    .asSlice(3 * 96)
                    .asByteBuffer()
                    .put(new byte[48])
                    .put(Bls12381.FP.element(2).toBytes(Encoding.MONTGOMERY));
            PlonkProvingKey.loadWithoutSubgroupCheck(engine, zkey).close();
            assertThrows(InvalidInputException.class, () -> PlonkProvingKey.load(engine, zkey));
            assertThrows(InvalidInputException.class, () -> PlonkProvingKey.loadCompact(engine, zkey));
        }
    }

    private static PlonkProof proof(List<Point> p, List<FieldElement> v, List<FieldElement> inputs) {
        return new PlonkProof(
                new PlonkProof.Commitments(p.get(0), p.get(1), p.get(2), p.get(3), p.get(4), p.get(5), p.get(6)),
                new PlonkProof.Evaluations(v.get(0), v.get(1), v.get(2), v.get(3), v.get(4), v.get(5)),
                p.get(7),
                p.get(8),
                inputs);
    }

    /** The list with each place replaced in turn. */
    private static <T> List<List<T>> changes(List<T> list, T other) {
        List<List<T>> changed = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            changed.add(new ArrayList<>(list));
            changed.getLast().set(i, other);
        }
        return changed;
    }

    private static Wtns witness(SquaringCircuit circuit) {
        return Wtns.of(MemorySegment.ofArray(circuit.wtns(Bn254.FR.element(5))));
    }

    private static PlonkProvingKey key(Engine engine, SquaringCircuit circuit) throws IOException {
        return PlonkProvingKey.load(engine, zkey(engine, circuit));
    }

    private static MemorySegment zkey(Engine engine, SquaringCircuit circuit) throws IOException {
        ByteArrayOutputStream ceremony = new ByteArrayOutputStream();
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        KnownCeremony.write(engine, Bn254.PAIRING, 4, ceremony);
        PlonkSetup.key(
                engine,
                R1cs.of(MemorySegment.ofArray(circuit.r1cs())),
                Ptau.of(MemorySegment.ofArray(ceremony.toByteArray())),
                key,
                _ -> {});
        return MemorySegment.ofArray(key.toByteArray());
    }
}
