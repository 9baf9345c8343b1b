package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.Transcript;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One side of a non-interactive proof. A protocol is written once for both sides: a {@link ProofWriter} computes each message and appends it to the
 * proof, and a {@link ProofReader} takes it from there and never calls the supplier. Both absorb it, so each challenge depends on all before it.
 * The protocol fixes the size of every message, and a proof has no say in that.
 */
public interface Channel {
    /** Returns the field of messages and challenges. */
    PrimeField field();

    /** Returns the transcript, for what both sides know already. */
    Transcript transcript();

    /** Passes so many elements from prover to verifier. */
    List<FieldElement> elements(String label, int count, Supplier<List<FieldElement>> prover);

    /** Passes so many points from prover to verifier. */
    List<Point> points(String label, Curve curve, int count, Supplier<List<Point>> prover);

    /** Runs sumcheck on the prover's tables, first variable first, and returns the claims that are left. */
    Sumcheck.Claims sumcheck(SumOfProducts sum, int variables, FieldElement claim, Supplier<List<Multilinear>> prover);

    /**
     * Ends the protocol unless a check of the verifier holds. The prover makes the checks too, so it never hands out a proof that fails one.
     *
     * @throws InvalidInputException with the reason, if it does not
     */
    default void require(boolean holds, String reason) {
        if (!holds) {
            throw new InvalidInputException(reason);
        }
    }

    /** Passes one element from prover to verifier. */
    default FieldElement element(String label, Supplier<FieldElement> prover) {
        return elements(label, 1, () -> List.of(prover.get())).getFirst();
    }

    /** Draws a challenge. */
    default FieldElement challenge(String label) {
        return transcript().challenge(label, field());
    }

    /** Draws a point. */
    default List<FieldElement> challenges(String label, int count) {
        return IntStream.range(0, count).mapToObj(_ -> challenge(label)).toList();
    }
}
