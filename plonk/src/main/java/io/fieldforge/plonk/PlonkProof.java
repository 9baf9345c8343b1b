package io.fieldforge.plonk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * A proof, and the public inputs that it is about.
 *
 * @param commitments to the columns a, b and c, the permutation's product z, and the quotient's three parts
 * @param evaluations a, b, c and the permutation's first two polynomials at the point ξ, and z at the next row's
 * @param openings the proofs of the values at those two points
 * @param publicInputs the circuit's outputs, and then its public inputs
 */
public record PlonkProof(
        List<Point> commitments,
        List<FieldElement> evaluations,
        List<Point> openings,
        List<FieldElement> publicInputs) {
    private static final List<String> COMMITMENTS = List.of("A", "B", "C", "Z", "T1", "T2", "T3");
    private static final List<String> EVALUATIONS =
            List.of("eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw");
    private static final List<String> OPENINGS = List.of("Wxi", "Wxiw");

    /**
     * Copies the lists.
     *
     * @param commitments seven points
     * @param evaluations six scalars
     * @param openings two points
     * @param publicInputs any number of scalars
     * @throws InvalidInputException if a list has another length
     */
    public PlonkProof {
        if (commitments.size() != COMMITMENTS.size()
                || evaluations.size() != EVALUATIONS.size()
                || openings.size() != OPENINGS.size()) {
            throw new InvalidInputException("a proof has 7 commitments, 6 evaluations and 2 openings");
        }
        commitments = List.copyOf(commitments);
        evaluations = List.copyOf(evaluations);
        openings = List.copyOf(openings);
        publicInputs = List.copyOf(publicInputs);
    }

    /**
     * Reads snarkjs's proof.json, with inputs such as {@link PlonkVerifyingKey#publicInputsFromJson} reads.
     *
     * @param pairing the curves
     * @param json the text of the file
     * @param publicInputs the circuit's outputs, and then its public inputs
     * @throws InvalidInputException if it is malformed, a point is outside its subgroup, or a value is past the modulus
     */
    public static PlonkProof fromJson(Pairing pairing, String json, List<FieldElement> publicInputs) {
        JsonNode proof = SnarkJson.object(json, SnarkJson.PLONK);
        SnarkJson.requirePairing(proof, pairing);
        return new PlonkProof(
                COMMITMENTS.stream()
                        .map(key -> SnarkJson.point(pairing.g1(), proof, key))
                        .toList(),
                EVALUATIONS.stream()
                        .map(key ->
                                SnarkJson.named(key, () -> SnarkJson.element(pairing.scalarField(), proof.path(key))))
                        .toList(),
                OPENINGS.stream()
                        .map(key -> SnarkJson.point(pairing.g1(), proof, key))
                        .toList(),
                publicInputs);
    }

    /** Returns the text of snarkjs's proof.json. */
    public String toJson() {
        SequencedMap<String, Object> json = new LinkedHashMap<>();
        Iterator<?> values = Stream.of(commitments, openings, evaluations)
                .flatMap(List::stream)
                .iterator();
        Stream.of(COMMITMENTS, OPENINGS, EVALUATIONS)
                .flatMap(List::stream)
                .forEach(key -> json.put(key, values.next()));
        json.put("protocol", SnarkJson.PLONK);
        json.put(
                "curve",
                KnownCurve.withOrder(
                                commitments.getFirst().curve().scalarField().modulus())
                        .jsonName());
        return SnarkJson.document(json) + "\n";
    }

    /** Returns the text of snarkjs's public.json. */
    public String publicInputsToJson() {
        return SnarkJson.print(publicInputs) + "\n";
    }

    /** Returns the arguments of the verifier contract that snarkjs exports, as its {@code soliditycalldata} prints them. */
    public String toSolidityCallData() {
        List<FieldElement> words = Stream.concat(
                        Stream.concat(commitments.stream(), openings.stream())
                                .flatMap(point -> SnarkJson.solidityCoordinates(point).stream()),
                        evaluations.stream())
                .toList();
        return "[%s][%s]"
                .formatted(
                        SnarkJson.solidityWords(words, ",").replaceFirst(",", ", "),
                        SnarkJson.solidityWords(publicInputs, ","));
    }
}
