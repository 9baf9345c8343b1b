package io.fieldforge.plonk;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.SnarkProvingKey;
import io.fieldforge.circom.proving.PointUpload;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.KzgScheme;
import io.fieldforge.kzg.Setup;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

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
public final class PlonkProvingKey implements SnarkProvingKey<PlonkProof> {
    private final Engine engine;
    private final PlonkVerifyingKey key;
    private final KzgScheme scheme;
    private final Wiring wiring;
    private final Fixed fixed;

    PlonkProvingKey(Engine engine, MemorySegment zkey, PointUpload upload, Fixed.Cosets cosets) {
        Zkey file = new Zkey(zkey);
        this.engine = engine;
        key = file.key;
        engine.prepare(key.pairing().scalarField());
        engine.prepareMsm(key.pairing().g1());
        try (Scope scope = engine.scope()) {
            List<FieldVector> polynomials = file.polynomials(scope);
            scheme = new KzgScheme(engine, Setup.unchecked(key.pairing(), file.powers(scope, upload), key.tauInG2()));
            wiring = new Wiring(scope, file);
            file.sections.release();
            try {
                fixed = new Fixed(scope, key.rows(), polynomials, cosets);
            } catch (RuntimeException e) {
                wiring.close();
                throw e;
            }
        }
    }

    /**
     * Maps a .zkey file, and uploads its content. Its powers of tau are checked to be in their subgroup.
     *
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
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkProvingKey load(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, zkey, Scope::points, Fixed.Cosets.KEPT);
    }

    /**
     * Loads a key, but checks only that its powers are on the curve. The points of each proof are still checked in full.
     *
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkProvingKey loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, zkey, Scope::pointsWithoutSubgroupCheck, Fixed.Cosets.KEPT);
    }

    /**
     * Loads a key into about a quarter of the memory, for one proof or for a large circuit. The transforms of its polynomials are then
     * part of each proof, and not of loading.
     *
     * @param zkey the .zkey file, which is not kept
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkProvingKey loadCompact(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, zkey, Scope::points, Fixed.Cosets.RECOMPUTED);
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public PlonkVerifyingKey verifyingKey() {
        return key;
    }

    @Override
    public PlonkProof prove(FieldVector wires) {
        ProverChecks.requireWires(wires, key.rows().field(), wiring.circuitWires());
        PlonkProof proof = wires.withScope(own ->
                own.scope().tidyAll(() -> new Prover(key, scheme, fixed, own.scope()).prove(wiring.columns(own))));
        proof.points().forEach(ProverChecks::requireInSubgroup);
        return ProverChecks.verified(proof, key);
    }

    @Override
    public void close() {
        scheme.close();
        wiring.close();
        fixed.close();
    }
}
