package io.fieldforge.circom.proving;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.FieldVector;
import java.util.function.Predicate;

/** What a prover checks of its witness, and of its own proof. */
public final class ProverChecks {
    private ProverChecks() {}

    public static void requireWires(FieldVector values, Field field, long wires) {
        if (!values.field().equals(field) || values.length() != wires) {
            throw new InvalidInputException("the circuit has %s wires over %s, and the witness %s over %s"
                    .formatted(wires, field, values.length(), values.field()));
        }
    }

    /** A part outside the subgroup would tell the verifier something of the witness. */
    public static Point requireInSubgroup(Point point) {
        return point.isInfinity()
                ? point
                : SnarkJson.named(
                        "the key is damaged: in the proof", () -> point.curve().point(point.x(), point.y()));
    }

    public static <P> P verified(P proof, Predicate<P> verifier) {
        if (!verifier.test(proof)) {
            throw new InvalidInputException(
                    "the witness does not satisfy the circuit, or the key is damaged: the proof does not verify");
        }
        return proof;
    }
}
