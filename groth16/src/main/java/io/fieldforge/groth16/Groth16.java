package io.fieldforge.groth16;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.compute.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Groth16 as a {@link ProofSystem}. */
public enum Groth16 implements ProofSystem<Proof> {
    /** The one instance. */
    SYSTEM;

    @Override
    public void setUp(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out, DoubleConsumer progress)
            throws IOException {
        Groth16Setup.firstKey(engine, circuit, ceremony, out, progress);
    }

    @Override
    public ProvingKey load(Engine engine, MemorySegment zkey) {
        return ProvingKey.load(engine, zkey);
    }

    @Override
    public ProvingKey loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return ProvingKey.loadWithoutSubgroupCheck(engine, zkey);
    }

    @Override
    public ProvingKey openWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return ProvingKey.streaming(engine, zkey);
    }

    @Override
    public VerifyingKey verifyingKeyFromJson(String json) {
        return VerifyingKey.fromJson(json);
    }

    @Override
    public VerifyingKey verifyingKeyFromZkey(MemorySegment zkey) {
        return VerifyingKey.fromZkey(zkey);
    }

    @Override
    public Proof proofFromJson(Pairing pairing, String json, List<FieldElement> publicInputs) {
        return Proof.fromJson(pairing, json, publicInputs);
    }
}
