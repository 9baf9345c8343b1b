package io.fieldforge.groth16;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.testing.Machine;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProverTest {
    private static final Engine JAVA = Engine.open("cpu");
    private static final SquaringChain CHAIN = SquaringChain.of(JAVA.scope(), Bn254.PAIRING, 20, 2);

    @ParameterizedTest
    @MethodSource("io.fieldforge.testing.Machine#devices")
    void oneKeyServesManyThreadsWithFreshBlinding(String device) {
        Machine.require(
                Device.list().stream()
                        .anyMatch(found ->
                                found.id().startsWith(device) && found.problem().isEmpty()),
                "the device " + device);
        try (Engine engine = Engine.open(device)) {
            ProvingKey key = ProvingKey.load(engine, MemorySegment.ofArray(CHAIN.zkey()));
            List<Proof> proofs = IntStream.range(0, 4)
                    .parallel()
                    .mapToObj(_ -> key.proveUnverified(witness(CHAIN.wtns())))
                    .toList();
            assertEquals(4, Set.copyOf(proofs).size());
            proofs.forEach(proof -> assertTrue(key.verifyingKey().verify(proof)));
            Proof proof = proofs.getFirst();
            FieldElement first = proof.publicInputs().getFirst();
            assertEquals(
                    first.add(Bn254.FR.element(3)).mul(first),
                    proof.publicInputs().getLast());
            assertFalse(key.verifyingKey()
                    .verify(new Proof(
                            proof.a(),
                            proof.b(),
                            proof.c(),
                            proof.publicInputs().reversed())));
            key.close();

            long inUse = engine.memoryInUse();
            try (ProvingKey streamed = ProvingKey.streaming(engine, MemorySegment.ofArray(CHAIN.zkey()))) {
                assertTrue(key.verifyingKey().verify(streamed.proveUnverified(witness(CHAIN.wtns()))));
                assertEquals(inUse, engine.memoryInUse());
            }
        }
    }

    /** Coefficients are read a few thousand at a time. */
    @Test
    void aLateCoefficientPastTheModulusIsNamedByItsOwnIndex() {
        MemorySegment zkey = MemorySegment.ofArray(
                SquaringChain.of(JAVA.scope(), Bn254.PAIRING, 4200, 1).zkey());
        MemorySegment entries = new Zkey(zkey).sections.whole(Zkey.COEFFICIENTS);
        entries.asSlice(entries.byteSize() - 1).fill((byte) -1);
        long last = (entries.byteSize() - Integer.BYTES) / (Zkey.ENTRY_INDEX_BYTES + 32) - 1;
        assertTrue(last > 1 << 13);
        String message = assertThrows(InvalidInputException.class, () -> ProvingKey.load(JAVA, zkey))
                .getMessage();
        assertTrue(message.contains("at index " + last + ": the value is past the modulus"), message);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void aCircuitMayHaveNoPublicInputsOrNoPrivateWires(int publicInputs) {
        SquaringChain chain = SquaringChain.of(JAVA.scope(), Bls12381.PAIRING, 3, publicInputs);
        try (ProvingKey key = ProvingKey.load(JAVA, MemorySegment.ofArray(chain.zkey()))) {
            Proof proof = key.prove(witness(chain.wtns()));
            assertEquals(publicInputs == 0, proof.publicInputsToJson().equals("[]\n"));
            assertEquals(
                    proof,
                    Proof.fromJson(
                            Bls12381.PAIRING,
                            proof.toJson(),
                            key.verifyingKey().publicInputsFromJson(proof.publicInputsToJson())));
        }
    }

    @Test
    void aWrongWitnessIsRefused() {
        try (ProvingKey key = ProvingKey.load(JAVA, MemorySegment.ofArray(CHAIN.zkey()))) {
            byte[] altered = CHAIN.wtns().clone();
            altered[24 + 32 * 9] ^= 1;
            assertRefused("does not satisfy", () -> key.prove(witness(altered)));
            assertRefused(
                    "the witness 21 over bn254-fr", () -> key.prove(JAVA.scope().zeros(Bn254.FR, 21)));
            assertRefused(
                    "the witness 22 over bls12-381-fr",
                    () -> key.prove(JAVA.scope().zeros(Bls12381.FR, 22)));
            assertRefused("truncated", () -> witness(Arrays.copyOf(altered, 100)));
            assertRefused("not a .wtns", () -> witness(CHAIN.zkey()));
        }
    }

    @Test
    void aDamagedKeyIsRefusedAndLeavesNothingBehind() {
        try (Engine engine = Engine.open("cpu")) {
            forEachDamage((cause, damaged) ->
                    assertRefused(cause, () -> ProvingKey.loadWithoutSubgroupCheck(engine, damaged)));
            for (int length = 0; length < CHAIN.zkey().length; length += 97) {
                MemorySegment start = MemorySegment.ofArray(CHAIN.zkey()).asSlice(0, length);
                assertThrows(InvalidInputException.class, () -> ProvingKey.load(engine, start));
            }
            assertEquals(0, engine.memoryInUse());
        }
    }

    @Test
    void aDamagedStreamedKeyIsRefusedAndLeavesNothingBehind() {
        try (Engine engine = Engine.open("cpu")) {
            Wtns witness = witness(CHAIN.wtns());
            // The engine keeps the tables of a first proof.
            ProvingKey.streaming(engine, MemorySegment.ofArray(CHAIN.zkey())).prove(witness);
            long tables = engine.memoryInUse();
            forEachDamage((cause, damaged) -> assertRefused(
                    cause, () -> ProvingKey.streaming(engine, damaged).prove(witness)));
            assertEquals(tables, engine.memoryInUse());
        }
    }

    private static void forEachDamage(BiConsumer<String, MemorySegment> check) {
        Map.of(CHAIN.zkey().length - 4, "PLONK", 11, "sections", 23, "truncated", 30, "the H points: at index 0")
                .forEach((index, cause) -> {
                    byte[] damaged = CHAIN.zkey().clone();
                    damaged[index] ^= 3;
                    check.accept(cause, MemorySegment.ofArray(damaged));
                });
    }

    private static Wtns witness(byte[] bytes) {
        return Wtns.of(MemorySegment.ofArray(bytes));
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aKeyDoesNotKeepItsFile() {
        try (Engine java = Engine.open("cpu")) {
            SquaringChain chain = SquaringChain.of(java.scope(), Bn254.PAIRING, 3, 1);
            byte[] file = chain.zkey().clone();
            WeakReference<byte[]> watched = new WeakReference<>(file);
            ProvingKey key = ProvingKey.load(java, MemorySegment.ofArray(file));
            file = null;
            System.gc();
            assertNull(watched.get());
            FieldVector shared = Wtns.of(MemorySegment.ofArray(chain.wtns()))
                    .toVector(java.scope())
                    .share();
            assertTrue(key.verifyingKey().verify(key.prove(shared)));
        }
    }
}
