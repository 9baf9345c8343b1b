package io.fieldforge.circom.proving;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.FieldVector;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;

/** What provers and verifiers check of wires, public inputs and proofs. */
public final class ProverChecks {
    private ProverChecks() {}

    public static void requireWires(FieldVector values, Field field, long wires) {
        if (!values.field().equals(field) || values.length() != wires) {
            throw new InvalidInputException("the circuit has %s wires over %s, and the witness %s over %s"
                    .formatted(wires, field, values.length(), values.field()));
        }
    }

    public static List<FieldElement> requirePublicInputs(SnarkVerifyingKey<?> key, List<FieldElement> inputs) {
        if (inputs.size() != key.publicInputCount()) {
            throw new InvalidInputException(
                    "the key takes " + key.publicInputCount() + " public inputs, not " + inputs.size());
        }
        for (int i = 0; i < inputs.size(); i++) {
            if (!inputs.get(i).field().equals(key.pairing().scalarField())) {
                throw new InvalidInputException(
                        i,
                        "the public input is of %s, and the key is over %s"
                                .formatted(inputs.get(i).field(), key.pairing().scalarField()));
            }
        }
        return inputs;
    }

    /** Weights for a batch of equations, of which a false one then passes once in 2^128. One equation needs none. */
    public static List<FieldElement> batchWeights(Field field, int count) {
        if (count == 1) {
            return List.of(field.one());
        }
        SecureRandom random = new SecureRandom();
        return Stream.generate(() -> field.reduce(new BigInteger(128, random)))
                .limit(count)
                .toList();
    }

    /** A part outside the subgroup would tell the verifier something of the witness. */
    public static Point requireInSubgroup(Point point) {
        return point.isInfinity()
                ? point
                : SnarkJson.named(
                        "the key is damaged: in the proof", () -> point.curve().point(point.x(), point.y()));
    }

    /** A prover's own check trusts nobody's proof, so any key will do. */
    public static <P extends SnarkProof> P verified(P proof, SnarkVerifyingKey<P> key) {
        if (!key.insecure().verify(proof)) {
            throw new InvalidInputException(
                    "the witness does not satisfy the circuit, or the key is damaged: the proof does not verify");
        }
        return proof;
    }
}
