package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.SnarkProvingKey;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A circuit's key on one engine's device. It serves any number of proofs, from any number of threads.
 *
 * {@snippet :
 * try (ProvingKey key = ProvingKey.load(engine, Path.of("circuit.zkey"))) {
 *     Proof proof = key.prove(Wtns.read(Path.of("witness.wtns")));
 *     Files.writeString(Path.of("proof.json"), proof.toJson());
 * }
 * }
 */
public final class ProvingKey implements SnarkProvingKey<Proof> {
    private final Engine engine;
    private final Prover prover;
    private final VerifyingKey verifyingKey;
    private final AtomicBoolean warned = new AtomicBoolean();

    private ProvingKey(Engine engine, MemorySegment zkey, Function<Zkey, KeyParts> parts) {
        Zkey file = new Zkey(zkey);
        Pairing pairing = file.header.pairing();
        engine.prepare(pairing.scalarField());
        engine.prepareMsm(pairing.g1());
        engine.prepareMsm(pairing.g2());
        this.engine = engine;
        verifyingKey = file.verifyingKey();
        prover = new Prover(file.header, parts.apply(file));
    }

    /**
     * Maps a .zkey file, and uploads and checks its content.
     *
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     * @throws IOException if it cannot be read
     */
    public static ProvingKey load(Engine engine, Path zkey) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            return load(engine, Sections.map(zkey, arena));
        }
    }

    /**
     * Uploads and checks a key from the bytes of its file, which are not kept. If they are a read-only mapping, the system may
     * take back each page once it has been read.
     *
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     */
    public static ProvingKey load(Engine engine, MemorySegment zkey) {
        return new ProvingKey(engine, zkey, file -> new KeyParts.Resident(engine, file, Scope::points));
    }

    /**
     * Loads a key, but checks only that its points are on their curves, since the rest costs more than a proof. The
     * points of each proof are still checked.
     *
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     */
    public static ProvingKey loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return new ProvingKey(
                engine, zkey, file -> new KeyParts.Resident(engine, file, Scope::pointsWithoutSubgroupCheck));
    }

    /**
     * Returns a key that holds no device memory, for one proof or for a key too large to load. Each proof reads the parts of the file
     * in turn, and checks them as {@link #loadWithoutSubgroupCheck} does, so it is the proof that refuses a damaged point.
     *
     * @param zkey the .zkey file, which must outlast the key
     * @throws InvalidInputException if its header is damaged, or it is not a Groth16 key
     */
    public static ProvingKey streaming(Engine engine, MemorySegment zkey) {
        return new ProvingKey(engine, zkey, KeyParts.Streamed::new);
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    @Override
    public Proof prove(FieldVector wires) {
        return ProverChecks.verified(proveUnverified(wires), verifyingKey);
    }

    /**
     * Proves as {@link #proveUnverified(FieldVector)} does, from a witness file.
     *
     * @param witness the value of every wire
     */
    public Proof proveUnverified(Wtns witness) {
        try (Scope scope = engine.scope()) {
            return proveUnverified(witness.toVector(scope));
        }
    }

    /**
     * Proves without verifying. Wires that do not satisfy the circuit then give a wrong proof, and no error.
     *
     * @param wires the value of every wire
     */
    public Proof proveUnverified(FieldVector wires) {
        Zkey.Header key = prover.key();
        ProverChecks.requireWires(wires, key.pairing().scalarField(), key.wires());
        if (key.delta2().equals(key.gamma()) && !warned.getAndSet(true)) {
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "This key has no contribution, so anyone can forge its proofs; run 'zkey contribute' on it");
        }
        return wires.withScope(prover::prove);
    }

    @Override
    public void close() {
        prover.parts().close();
    }
}
