package io.fieldforge.groth16;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import java.util.List;

/**
 * A proof, and the public inputs that it is about.
 *
 * @param a in G1
 * @param b in G2
 * @param c in G1
 * @param publicInputs the circuit's outputs, and then its public inputs
 */
public record Proof(Point a, Point b, Point c, List<FieldElement> publicInputs) implements SnarkProof {
    /** Copies the list. */
    public Proof {
        publicInputs = List.copyOf(publicInputs);
    }

    /**
     * Reads snarkjs's proof.json, with inputs such as {@link VerifyingKey#publicInputsFromJson} reads.
     *
     * @param publicInputs the circuit's outputs, and then its public inputs
     * @throws InvalidInputException if it is malformed, or a point is off its curve or outside the subgroup
     */
    public static Proof fromJson(Pairing pairing, String json, List<FieldElement> publicInputs) {
        JsonNode proof = SnarkJson.object(json, SnarkJson.GROTH16);
        SnarkJson.requirePairing(proof, pairing);
        return new Proof(
                SnarkJson.point(pairing.g1(), proof, "pi_a"),
                SnarkJson.point(pairing.g2(), proof, "pi_b"),
                SnarkJson.point(pairing.g1(), proof, "pi_c"),
                publicInputs);
    }

    @Override
    public String toJson() {
        return """
                {
                 "pi_a": %s,
                 "pi_b": %s,
                 "pi_c": %s,
                 "protocol": "groth16",
                 "curve": "%s"
                }
                """.formatted(
                        SnarkJson.print(a),
                        SnarkJson.print(b),
                        SnarkJson.print(c),
                        KnownCurve.withOrder(a.curve().scalarField().modulus()).jsonName());
    }

    @Override
    public String toSolidityCallData() {
        List<FieldElement> second = SnarkJson.solidityCoordinates(b);
        return "[%s],[[%s],[%s]],[%s],[%s]"
                .formatted(
                        SnarkJson.solidityWords(SnarkJson.solidityCoordinates(a), ", "),
                        SnarkJson.solidityWords(second.subList(0, 2), ", "),
                        SnarkJson.solidityWords(second.subList(2, 4), ", "),
                        SnarkJson.solidityWords(SnarkJson.solidityCoordinates(c), ", "),
                        SnarkJson.solidityWords(publicInputs, ","));
    }
}
