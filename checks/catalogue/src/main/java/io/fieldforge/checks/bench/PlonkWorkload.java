package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.Spool;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.plonk.PlonkSetup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;

/** From a witness's bytes to a verified proof, with the key loaded. The size is the rows, which the circuit fills. */
final class PlonkWorkload {
    private static final long MIN_SIZE = 8;
    private static final long MAX_SIZE = 1 << 21;

    private PlonkWorkload() {}

    static Workload<PlonkProof> of(Scope scope, BenchmarkName name) {
        if (name.total() < MIN_SIZE || name.total() > MAX_SIZE) {
            throw new InvalidInputException(name.text() + ": the size is from 8 to 2^21");
        }
        SquaringCircuit circuit = new SquaringCircuit(name.pairing().scalarField(), (int) name.total() - 1, 1);
        int power = Long.SIZE - Long.numberOfLeadingZeros(name.total() - 1);
        Engine engine = scope.engine();
        try (Spool ceremony = new Spool(false);
                Spool zkey = new Spool(false)) {
            KnownCeremony.write(engine, name.pairing(), power, ceremony);
            PlonkSetup.key(
                    engine, R1cs.of(MemorySegment.ofArray(circuit.r1cs())), Ptau.of(ceremony.content()), zkey, _ -> {});
            PlonkProvingKey key = PlonkProvingKey.load(engine, zkey.content());
            Wtns witness =
                    Wtns.of(MemorySegment.ofArray(circuit.wtns(circuit.field().element(5))));
            return new Workload<>(() -> key.prove(witness), key.verifyingKey()::verify);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
