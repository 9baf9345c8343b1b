package io.fieldforge.plonk;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.WitnessSource;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.Sections;
import io.fieldforge.circom.proving.Overlap;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.KzgScheme;
import io.fieldforge.kzg.Setup;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A circuit's key on one engine's device. It serves any number of proofs, from any number of threads.
 *
 * {@snippet :
 * try (PlonkProvingKey key = PlonkProvingKey.load(engine, Path.of("circuit.zkey"))) {
 *     PlonkProof proof = key.prove(Wtns.read(Path.of("witness.wtns")));
 *     Files.writeString(Path.of("proof.json"), proof.toJson());
 * }
 * }
 */
public final class PlonkProvingKey implements AutoCloseable {
    private final Engine engine;
    private final PlonkVerifyingKey key;
    private final KzgScheme scheme;
    private final Wiring wiring;
    private final Fixed fixed;

    private PlonkProvingKey(Engine engine, Zkey file, boolean keepsCosets) {
        this.engine = engine;
        key = file.key;
        try (Scope scope = engine.scope()) {
            List<FieldVector> polynomials = file.polynomials(scope);
            scheme = new KzgScheme(engine, Setup.unchecked(key.pairing(), file.powers(scope), key.secret()));
            wiring = new Wiring(scope, file);
            file.sections.release();
            try {
                fixed = new Fixed(scope, key.rows(), polynomials, keepsCosets);
            } catch (RuntimeException e) {
                wiring.close();
                throw e;
            }
        }
    }

    /**
     * Maps a .zkey file, and uploads its content. Its powers of tau are checked to be on the curve, and each proof's points in full.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     * @throws IOException if it cannot be read
     */
    public static PlonkProvingKey load(Engine engine, Path zkey) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            return load(engine, Sections.map(zkey, arena));
        }
    }

    /**
     * Uploads a key from the bytes of its file, which are not kept.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkProvingKey load(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, new Zkey(zkey), true);
    }

    /**
     * Loads a key into about a quarter of the memory, for one proof or for a large circuit. The transforms of its polynomials are then
     * part of each proof, and not of loading.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file, which is not kept
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkProvingKey loadCompact(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, new Zkey(zkey), false);
    }

    /** Returns the key that verifies this one's proofs. */
    public PlonkVerifyingKey verifyingKey() {
        return key;
    }

    /**
     * Proves, with fresh blinding, and verifies the proof.
     *
     * @param witness the value of every wire
     * @throws InvalidInputException if the wires are of another number or field, or do not satisfy the circuit
     */
    public PlonkProof prove(Wtns witness) {
        try (Scope scope = engine.scope()) {
            FieldVector wires = witness.toVector(scope);
            ProverChecks.requireWires(wires, key.rows().field(), wiring.circuitWires());
            PlonkProof proof = new Prover(key, scheme, fixed, scope).prove(wiring.columns(wires));
            Stream.concat(proof.commitments().stream(), proof.openings().stream())
                    .forEach(ProverChecks::requireInSubgroup);
            return ProverChecks.verified(proof, key::verify);
        }
    }

    /**
     * Computes the witness of some inputs, and proves it.
     *
     * @param circuit computes witnesses of this key's circuit
     * @param inputs the text of an input.json
     * @throws InvalidInputException if the inputs do not fit the circuit, or the circuit is not this key's
     */
    public PlonkProof fullProve(WitnessSource circuit, String inputs) {
        return prove(circuit.calculate(inputs));
    }

    /**
     * Returns a proof for each of many inputs. A few are under way at once, so that witnesses are computed while the device proves.
     *
     * @param circuit computes witnesses of this key's circuit
     * @param inputs the text of each input.json
     * @throws InvalidInputException with the index of the first inputs that fail
     */
    public List<PlonkProof> fullProveAll(WitnessSource circuit, List<String> inputs) {
        return Overlap.map(inputs, each -> fullProve(circuit, each));
    }

    /** Frees the device memory. The engine stays open. */
    @Override
    public void close() {
        scheme.close();
        wiring.close();
        fixed.close();
    }
}
