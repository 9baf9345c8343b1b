package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.QuadraticField;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The whole sumcheck protocol, made non-interactive by a {@link Transcript}. It binds the field, the shape of the sum
 * and the claim; the caller must first absorb whatever fixes the tables, such as their commitments.
 *
 * {@snippet :
 * FieldVector a = scope.vector(Bn254.FR, 1, 2, 3, 4);
 * SumOfProducts sum = SumOfProducts.innerProduct(Bn254.FR);
 * FieldElement claim = Bn254.FR.element(30);
 * VariableOrder order = VariableOrder.FIRST_TO_LAST;
 * SumcheckProof proof = Sumcheck.prove(
 *         sum, List.of(Multilinear.of(a), Multilinear.of(a)), claim, order, Transcript.sha256("demo")).proof();
 * Sumcheck.Claims left = Sumcheck.verify(sum, 2, claim, order, proof, Transcript.sha256("demo")).orElseThrow();
 * }
 */
public final class Sumcheck {
    /**
     * What is left to check once sumcheck accepts: that table i takes {@code values.get(i)} at the point, or at as many of its
     * last coordinates as it has variables.
     *
     * @param point a coordinate for each variable, first variable first, whatever the order of the rounds
     * @param values one for each table
     */
    public record Claims(List<FieldElement> point, List<FieldElement> values) {}

    /**
     * What the prover ends with.
     *
     * @param proof for the verifier
     * @param claims the same as the verifier will be left with
     */
    public record Result(SumcheckProof proof, Claims claims) {}

    private Sumcheck() {}

    /**
     * Proves that the sum over the Boolean cube is {@code claim}.
     *
     * @param sum the shape of the sum
     * @param tables the polynomials that the sum names; one with fewer variables than another depends on the last ones alone
     * @param claim the claimed sum over the Boolean cube
     * @param order the order in which the rounds bind the variables
     * @param transcript the Fiat-Shamir state, which must be the same for prover and verifier
     * @throws InvalidInputException if it is not
     */
    public static Result prove(
            SumOfProducts sum,
            List<Multilinear> tables,
            FieldElement claim,
            VariableOrder order,
            Transcript transcript) {
        try (SumcheckProver prover = new SumcheckProver(sum, tables, order)) {
            int variables = prover.remainingVariables();
            prover.assume(Coefficients.requireIn(sum.field(), claim));
            absorbStatement(transcript, sum, variables, claim, order);
            List<List<FieldElement>> rounds = new ArrayList<>();
            List<FieldElement> challenges = new ArrayList<>();
            while (prover.remainingVariables() > 0) {
                rounds.add(IntStream.rangeClosed(0, sum.degree())
                        .mapToObj(prover.currentRound()::coefficient)
                        .toList());
                challenges.add(challenge(transcript, sum.field(), rounds.getLast()));
                prover.bind(challenges.getLast());
            }
            SumcheckProof proof =
                    new SumcheckProof(sum.field(), sum.degree(), List.copyOf(rounds), prover.finalValues());
            if (!prover.endsAtItsClaim(proof.finalValues())) {
                throw new InvalidInputException("the sum is not the claimed " + claim);
            }
            return new Result(proof, conclude(transcript, challenges, order, proof.finalValues()));
        }
    }

    /**
     * Checks a proof, on the host. It returns the claims that the caller must still check, or nothing if the proof is
     * wrong or of another shape.
     *
     * @param sum the shape of the sum
     * @param variables the number of variables of the largest table
     * @param claim the claimed sum over the Boolean cube
     * @param order the order in which the rounds bind the variables
     * @param transcript the Fiat-Shamir state, which must be the same for prover and verifier
     */
    public static Optional<Claims> verify(
            SumOfProducts sum,
            int variables,
            FieldElement claim,
            VariableOrder order,
            SumcheckProof proof,
            Transcript transcript) {
        if (!proof.hasShape(sum, variables)) {
            return Optional.empty();
        }
        FieldElement expected = Coefficients.requireIn(sum.field(), claim);
        absorbStatement(transcript, sum, variables, claim, order);
        List<FieldElement> challenges = new ArrayList<>();
        for (List<FieldElement> coefficients : proof.roundCoefficients()) {
            Polynomial round = Polynomial.of(sum.field(), coefficients);
            if (!sumOfEnds(round).equals(expected)) {
                return Optional.empty();
            }
            challenges.add(challenge(transcript, sum.field(), coefficients));
            expected = round.evaluate(challenges.getLast());
        }
        return sum.evaluate(proof.finalValues()).equals(expected)
                ? Optional.of(conclude(transcript, challenges, order, proof.finalValues()))
                : Optional.empty();
    }

    private static void absorbStatement(
            Transcript transcript, SumOfProducts sum, int variables, FieldElement claim, VariableOrder order) {
        transcript.absorb("sumcheck modulus", sum.field().primeField().modulus().toByteArray());
        if (sum.field() instanceof QuadraticField extension) {
            transcript.absorb("sumcheck non-residue", List.of(extension.nonResidue()));
        } else if (sum.field() instanceof BinomialField extension) {
            transcript.absorb("sumcheck non-residue of degree " + extension.degree(), List.of(extension.nonResidue()));
        }
        // Numbers take a byte each, unless the sum is too large for that. The label says which.
        int width = Math.max(sum.tables(), sum.terms().size()) <= SumcheckProof.MAX_IN_A_BYTE ? 1 : Short.BYTES;
        transcript.absorb(
                width == 1 ? "sumcheck shape" : "sumcheck wide shape",
                bytes(
                        width,
                        List.of(
                                variables,
                                order == VariableOrder.FIRST_TO_LAST ? 0 : 1,
                                sum.tables(),
                                sum.terms().size())));
        for (Product term : sum.terms()) {
            transcript.absorb("sumcheck weight", List.of(term.weight()));
            transcript.absorb("sumcheck factors", bytes(width, term.factors()));
        }
        transcript.absorb("sumcheck claim", List.of(claim));
    }

    private static FieldElement challenge(Transcript transcript, Field field, List<FieldElement> round) {
        transcript.absorb("sumcheck round", round);
        return transcript.challenge("sumcheck challenge", field);
    }

    private static Claims conclude(
            Transcript transcript, List<FieldElement> challenges, VariableOrder order, List<FieldElement> values) {
        transcript.absorb("sumcheck values", values);
        return new Claims(
                List.copyOf(order == VariableOrder.FIRST_TO_LAST ? challenges : challenges.reversed()), values);
    }

    private static FieldElement sumOfEnds(Polynomial round) {
        return round.coefficient(0).add(round.evaluate(round.field().one()));
    }

    private static byte[] bytes(int width, List<Integer> numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(width * numbers.size());
        for (int number : numbers) {
            if (width > 1) {
                bytes.put((byte) (number >> Byte.SIZE));
            }
            bytes.put((byte) number);
        }
        return bytes.array();
    }
}
