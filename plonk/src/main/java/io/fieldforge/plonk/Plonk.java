package io.fieldforge.plonk;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.DoubleConsumer;

/** PLONK as a {@link ProofSystem}. */
public enum Plonk implements ProofSystem<PlonkProof> {
    /** The one instance. */
    SYSTEM;

    @Override
    public void setUp(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out, DoubleConsumer progress)
            throws IOException {
        PlonkSetup.key(engine, circuit, ceremony, out, progress);
    }

    @Override
    public PlonkProvingKey load(Engine engine, MemorySegment zkey) {
        return PlonkProvingKey.load(engine, zkey);
    }

    @Override
    public PlonkProvingKey loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return PlonkProvingKey.loadWithoutSubgroupCheck(engine, zkey);
    }

    @Override
    public PlonkProvingKey openWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return new PlonkProvingKey(engine, zkey, Scope::pointsWithoutSubgroupCheck, Fixed.Cosets.RECOMPUTED);
    }

    @Override
    public PlonkVerifyingKey verifyingKeyFromJson(String json) {
        return PlonkVerifyingKey.fromJson(json);
    }

    @Override
    public PlonkVerifyingKey verifyingKeyFromZkey(MemorySegment zkey) {
        return PlonkVerifyingKey.fromZkey(zkey);
    }

    @Override
    public PlonkProof proofFromJson(Pairing pairing, String json, List<FieldElement> publicInputs) {
        return PlonkProof.fromJson(pairing, json, publicInputs);
    }
}
