package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.plonk.PlonkSetup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;

/**
 * circom's files and both provers. A prepared ceremony is held against the one that its secrets give without transforms, and keys and
 * proofs against the verifiers' pairings.
 */
final class CircomCases {
    private static final int POWER = 3;

    private interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }

    private CircomCases() {}

    static void proofs(Case one) {
        Engine engine = one.scope().engine();
        Pairing pairing = one.pick(List.of(Bn254.PAIRING, Bls12381.PAIRING));
        byte[] known = bytes(out -> KnownCeremony.write(engine, pairing, POWER, out));
        Ptau ceremony = Ptau.of(one.holding(known));
        SquaringCircuit circuit =
                new SquaringCircuit(pairing.scalarField(), 1 + one.random().nextInt(6), 1);
        FieldElement start = circuit.field().random(one.random());
        R1cs r1cs = R1cs.of(one.holding(circuit.r1cs()));
        Wtns wtns = Wtns.of(one.holding(circuit.wtns(start)));
        one.expect("failure", OptionalLong.empty(), r1cs.firstFailure(wtns.toVector(one.scope())));
        switch (one.random().nextInt(3)) {
            case 0 -> one.expect("ceremony", known, bytes(out -> ceremony.preparePhase2(engine, out, _ -> {})));
            case 1 -> {
                byte[] first = bytes(out -> Groth16Setup.firstKey(engine, r1cs, ceremony, out, _ -> {}));
                byte[] zkey = bytes(out -> Groth16Setup.contribute(engine, one.holding(first), "", out, _ -> {}));
                try (ProvingKey key = one.random().nextBoolean()
                        ? ProvingKey.load(engine, one.holding(zkey))
                        : ProvingKey.streaming(engine, one.holding(zkey))) {
                    Proof proof = key.proveUnverified(wtns);
                    one.expect(
                            "verdict",
                            true,
                            key.verifyingKey()
                                    .verifyAll(List.of(new Proof(proof.a(), proof.b(), proof.c(), List.of(start)))));
                }
            }
            default -> {
                byte[] zkey = bytes(out -> PlonkSetup.key(engine, r1cs, ceremony, out, _ -> {}));
                try (PlonkProvingKey key = one.random().nextBoolean()
                        ? PlonkProvingKey.load(engine, one.holding(zkey))
                        : PlonkProvingKey.loadCompact(engine, one.holding(zkey))) {
                    PlonkProof proof = key.prove(wtns);
                    one.expect(
                            "verdict",
                            true,
                            key.verifyingKey().verify(PlonkProof.fromJson(pairing, proof.toJson(), List.of(start))));
                }
            }
        }
    }

    private static byte[] bytes(Writer writer) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            writer.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
