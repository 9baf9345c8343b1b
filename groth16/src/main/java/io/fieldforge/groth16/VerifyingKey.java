package io.fieldforge.groth16;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What checks the proofs of one circuit, on the host. Immutable. */
public final class VerifyingKey {
    private final Pairing pairing;
    private final Point alpha;
    private final Point beta;
    private final Point gamma;
    private final Point delta;

    /** For the constant 1, and then for each public input. */
    private final List<Point> inputBases;

    VerifyingKey(Pairing pairing, Point alpha, Point beta, Point gamma, Point delta, List<Point> inputBases) {
        if (inputBases.isEmpty() || Stream.of(alpha, beta, gamma, delta).anyMatch(Point::isInfinity)) {
            throw new InvalidInputException(
                    "the key is damaged: IC is empty, or one of alpha, beta, gamma and delta is infinity");
        }
        this.pairing = pairing;
        this.alpha = alpha;
        this.beta = beta;
        this.gamma = gamma;
        this.delta = delta;
        this.inputBases = inputBases;
    }

    /**
     * Reads snarkjs's verification_key.json.
     *
     * @param json the text of the file
     * @throws InvalidInputException if it is malformed, or a point is off its curve or outside the subgroup
     */
    public static VerifyingKey fromJson(String json) {
        JsonNode key = SnarkJson.object(json);
        Pairing pairing = SnarkJson.pairing(key);
        Curve g2 = pairing.g2();
        // As text, since a conversion would wrap a long number around and round a fraction.
        String count = key.path("nPublic").asText().strip();
        if (!count.matches("\\d{1,9}(\\.0)?")) {
            throw new InvalidInputException(
                    "nPublic must be the number of public inputs, a whole number under a billion");
        }
        if (!key.path("IC").isArray()
                || key.path("nPublic").asLong() != key.path("IC").size() - 1) {
            throw new InvalidInputException("IC must be an array of one point more than nPublic, which is " + count);
        }
        return new VerifyingKey(
                pairing,
                SnarkJson.point(pairing.g1(), key, key.has("vk_alfa_1") ? "vk_alfa_1" : "vk_alpha_1"),
                SnarkJson.point(g2, key, "vk_beta_2"),
                SnarkJson.point(g2, key, "vk_gamma_2"),
                SnarkJson.point(g2, key, "vk_delta_2"),
                SnarkJson.each("IC", key.path("IC"), point -> SnarkJson.point(pairing.g1(), point)));
    }

    /** Returns the curves. */
    public Pairing pairing() {
        return pairing;
    }

    /** Returns the number of public inputs, outputs included. */
    public int publicInputCount() {
        return inputBases.size() - 1;
    }

    /**
     * Reads snarkjs's public.json.
     *
     * @param json the text of the file
     * @throws InvalidInputException if it is malformed, has another number of values, or one past the modulus
     */
    public List<FieldElement> publicInputsFromJson(String json) {
        JsonNode inputs = SnarkJson.parse(json);
        // rapidsnark writes null for none.
        return requireCount(
                inputs.isNull()
                        ? List.of()
                        : SnarkJson.each(
                                "the public inputs", inputs, value -> SnarkJson.element(pairing.scalarField(), value)));
    }

    /**
     * Returns whether e(A, B) = e(α, β)·e(Σ inputᵢ·ICᵢ, γ)·e(C, δ).
     *
     * @param proof the proof, with its public inputs
     * @throws InvalidInputException if the proof is on other curves, or has another number of public inputs
     */
    public boolean verify(Proof proof) {
        List<FieldElement> inputs = requireCount(proof.publicInputs());
        Point sum = IntStream.range(0, inputs.size())
                .mapToObj(i -> inputBases.get(i + 1).mul(inputs.get(i)))
                .reduce(inputBases.getFirst(), Point::add);
        return pairing.product(List.of(proof.a().neg(), alpha, sum, proof.c()), List.of(proof.b(), beta, gamma, delta))
                .isOne();
    }

    private List<FieldElement> requireCount(List<FieldElement> inputs) {
        if (inputs.size() != publicInputCount()) {
            throw new InvalidInputException(
                    "the key takes " + publicInputCount() + " public inputs, not " + inputs.size());
        }
        return inputs;
    }
}
