package io.fieldforge.plonk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A proof, and the public inputs that it is about.
 *
 * @param openingAtXi the proof of the values at ξ
 * @param openingAtNextRow the proof of z's value at ξ·ω
 * @param publicInputs the circuit's outputs, and then its public inputs
 */
public record PlonkProof(
        Commitments commitments,
        Evaluations evaluations,
        Point openingAtXi,
        Point openingAtNextRow,
        List<FieldElement> publicInputs)
        implements SnarkProof {
    private static final List<String> POINTS = List.of("A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw");
    private static final List<String> EVALUATIONS =
            List.of("eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw");

    /** The commitments to the columns a, b and c, to the permutation's running product z, and to the three parts of the quotient t. */
    public record Commitments(Point a, Point b, Point c, Point z, Point tLow, Point tMiddle, Point tHigh) {
        List<Point> all() {
            return List.of(a, b, c, z, tLow, tMiddle, tHigh);
        }
    }

    /** The columns and the permutation's first two polynomials at the point ξ, and z at the next row's point ξ·ω. */
    public record Evaluations(
            FieldElement a,
            FieldElement b,
            FieldElement c,
            FieldElement sigma1,
            FieldElement sigma2,
            FieldElement zNext) {
        List<FieldElement> all() {
            return List.of(a, b, c, sigma1, sigma2, zNext);
        }
    }

    /** Copies the list. */
    public PlonkProof {
        publicInputs = List.copyOf(publicInputs);
    }

    /**
     * Reads snarkjs's proof.json, with inputs such as {@link PlonkVerifyingKey#publicInputsFromJson} reads.
     *
     * @param publicInputs the circuit's outputs, and then its public inputs
     * @throws InvalidInputException if it is malformed, a point is outside its subgroup, or a value is past the modulus
     */
    public static PlonkProof fromJson(Pairing pairing, String json, List<FieldElement> publicInputs) {
        JsonNode proof = SnarkJson.object(json, SnarkJson.PLONK);
        SnarkJson.requirePairing(proof, pairing);
        if (proof.has("eval_r")) {
            throw new InvalidInputException(
                    "this proof has eval_r, so it is from snarkjs before 0.7, whose PLONK is another protocol; prove again");
        }
        Function<String, Point> point = key -> SnarkJson.point(pairing.g1(), proof, key);
        Function<String, FieldElement> scalar =
                key -> SnarkJson.named(key, () -> SnarkJson.element(pairing.scalarField(), proof.path(key)));
        return new PlonkProof(
                new Commitments(
                        point.apply("A"),
                        point.apply("B"),
                        point.apply("C"),
                        point.apply("Z"),
                        point.apply("T1"),
                        point.apply("T2"),
                        point.apply("T3")),
                new Evaluations(
                        scalar.apply("eval_a"),
                        scalar.apply("eval_b"),
                        scalar.apply("eval_c"),
                        scalar.apply("eval_s1"),
                        scalar.apply("eval_s2"),
                        scalar.apply("eval_zw")),
                point.apply("Wxi"),
                point.apply("Wxiw"),
                publicInputs);
    }

    @Override
    public String toJson() {
        SequencedMap<String, Object> json = new LinkedHashMap<>();
        Iterator<?> values =
                Stream.concat(points().stream(), evaluations.all().stream()).iterator();
        Stream.concat(POINTS.stream(), EVALUATIONS.stream()).forEach(key -> json.put(key, values.next()));
        json.put("protocol", SnarkJson.PLONK);
        json.put(
                "curve",
                KnownCurve.withOrder(openingAtXi.curve().scalarField().modulus())
                        .jsonName());
        return SnarkJson.document(json) + "\n";
    }

    @Override
    public String toSolidityCallData() {
        List<FieldElement> words = Stream.concat(
                        points().stream().flatMap(point -> SnarkJson.solidityCoordinates(point).stream()),
                        evaluations.all().stream())
                .toList();
        return "[%s][%s]"
                .formatted(
                        SnarkJson.solidityWords(words, ",").replaceFirst(",", ", "),
                        SnarkJson.solidityWords(publicInputs, ","));
    }

    /** In the order of snarkjs's files. */
    List<Point> points() {
        return Stream.concat(commitments.all().stream(), Stream.of(openingAtXi, openingAtNextRow))
                .toList();
    }
}
