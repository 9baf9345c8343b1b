package io.fieldforge.groth16;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PairingProduct;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.format.Contract;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.KnownSecrets;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.spi.Lazy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What checks the Groth16 proofs of one circuit, by e(A, B) = e(α, β)·e(Σ inputᵢ·ICᵢ, γ)·e(C, δ). Immutable. */
public final class VerifyingKey implements SnarkVerifyingKey<Proof> {

    private final Pairing pairing;
    private final Point alpha;
    private final Point beta;
    private final Point gamma;
    private final Point delta;

    /** For the constant 1, and then for each public input. */
    private final List<Point> inputBases;

    private final boolean insecure;

    /** β, γ and δ. */
    private final Lazy<List<Pairing.Prepared>> prepared;

    VerifyingKey(Pairing pairing, Point alpha, Point beta, Point gamma, Point delta, List<Point> inputBases) {
        this(pairing, alpha, beta, gamma, delta, inputBases, false);
    }

    private VerifyingKey(
            Pairing pairing,
            Point alpha,
            Point beta,
            Point gamma,
            Point delta,
            List<Point> inputBases,
            boolean insecure) {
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
        this.insecure = insecure;
        prepared = new Lazy<>(
                () -> Stream.of(beta, gamma, delta).map(pairing::prepare).toList());
    }

    /**
     * Reads snarkjs's verification_key.json.
     *
     * @throws InvalidInputException if it is malformed, or a point is off its curve or outside the subgroup
     */
    public static VerifyingKey fromJson(String json) {
        JsonNode key = SnarkJson.object(json, SnarkJson.GROTH16);
        Pairing pairing = SnarkJson.pairing(key);
        Curve g2 = pairing.g2();
        int count = SnarkJson.count(key, "nPublic", "the number of public inputs");
        if (!key.path("IC").isArray() || count != key.path("IC").size() - 1) {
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

    @Override
    public Pairing pairing() {
        return pairing;
    }

    @Override
    public int publicInputCount() {
        return inputBases.size() - 1;
    }

    @Override
    public VerifyingKey insecure() {
        return new VerifyingKey(pairing, alpha, beta, gamma, delta, inputBases, true);
    }

    @Override
    public boolean verify(Proof proof) {
        return verifyAll(List.of(proof));
    }

    /** Returns whether all proofs are valid. It takes one Miller loop for each, and three more. */
    @Override
    public boolean verifyAll(List<Proof> proofs) {
        requireUnknownSecrets();
        return holds(proofs, ProverChecks.batchWeights(pairing.scalarField(), proofs.size()));
    }

    @Override
    public String toJson() {
        requireUnknownSecrets();
        SequencedMap<String, Object> json = new LinkedHashMap<>();
        json.put("protocol", SnarkJson.GROTH16);
        json.put("curve", KnownCurve.of(pairing).jsonName());
        json.put("nPublic", publicInputCount());
        json.put("vk_alpha_1", alpha);
        json.put("vk_beta_2", beta);
        json.put("vk_gamma_2", gamma);
        json.put("vk_delta_2", delta);
        Pairing.Value value = pairing.apply(alpha, beta);
        List<FieldElement> w = (pairing == Bn254.PAIRING ? value.pow(snarkjsPowerOnBn254()) : value).coefficients();
        json.put(
                "vk_alphabeta_12",
                List.of(List.of(w.get(0), w.get(2), w.get(4)), List.of(w.get(1), w.get(3), w.get(5))));
        json.put("IC", inputBases);
        return SnarkJson.document(json);
    }

    @Override
    public String toSolidity() {
        requireUnknownSecrets();
        Contract contract = new Contract(pairing, publicInputCount())
                .constant("MINUS_ALPHA", alpha.neg())
                .constant("BETA", beta)
                .constant("MINUS_GAMMA", gamma.neg())
                .constant("MINUS_DELTA", delta.neg());
        IntStream.range(0, inputBases.size()).forEach(i -> contract.constant("IC" + i, inputBases.get(i)));
        return contract.fillAssembly(
                        "sums",
                        IntStream.range(1, inputBases.size())
                                .mapToObj(i ->
                                        "valid := and(valid, addMultiple(pairs, IC%1$s_X, IC%1$s_Y, calldataload(add(_pubSignals, %2$s))))"
                                                .formatted(i, 32 * (i - 1))))
                .render(Objects.requireNonNull(VerifyingKey.class.getResourceAsStream("verifier.sol")));
    }

    /**
     * Reads the verifying key out of a .zkey file, with no engine.
     *
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     */
    public static VerifyingKey fromZkey(MemorySegment zkey) {
        return new Zkey(zkey).verifyingKey();
    }

    /** If two of β, γ and δ are alike, their pairings merge, and a proof can cancel the rest. snarkjs's γ is always 1, which is harmless. */
    private void requireUnknownSecrets() {
        if (insecure) {
            return;
        }
        if (KnownSecrets.areAlike(gamma, delta) || KnownSecrets.isTrivial(delta)) {
            throw KnownSecrets.refusal("the key has had no 'zkey contribute': its delta is known");
        }
        if (KnownSecrets.isTrivial(alpha)
                || KnownSecrets.isTrivial(beta)
                || KnownSecrets.areAlike(beta, gamma)
                || KnownSecrets.areAlike(beta, delta)) {
            throw KnownSecrets.refusal("the key's ceremony had no contribution: its alpha or beta is known");
        }
        // This is how τ = 1 shows: all Lagrange polynomials but the first vanish there.
        if (inputBases.stream().skip(1).anyMatch(Point::isInfinity)) {
            throw KnownSecrets.refusal("the key does not bind a public input: its point in IC is infinity");
        }
    }

    /** The product of the proofs' equations, each to the power of its weight. */
    private boolean holds(List<Proof> proofs, List<FieldElement> weights) {
        List<FieldElement> factors = new ArrayList<>(
                Collections.nCopies(inputBases.size(), pairing.scalarField().zero()));
        PairingProduct pairs = pairing.pairs();
        for (int k = 0; k < proofs.size(); k++) {
            Proof proof = proofs.get(k);
            FieldElement weight = weights.get(k);
            List<FieldElement> inputs = ProverChecks.requirePublicInputs(this, proof.publicInputs());
            for (int i = 0; i < factors.size(); i++) {
                factors.set(i, factors.get(i).add(i == 0 ? weight : weight.mul(inputs.get(i - 1))));
            }
            pairs.add(proof.a().mul(weight).neg(), proof.b());
        }
        List<Point> first = List.of(
                alpha.mul(factors.getFirst()),
                pairing.g1().msm(inputBases, factors),
                pairing.g1().msm(proofs.stream().map(Proof::c).toList(), weights));
        IntStream.range(0, first.size())
                .forEach(i -> pairs.add(first.get(i), prepared.get().get(i)));
        return pairs.product().isOne();
    }

    /** Its final exponentiation is that of Fuentes-Castañeda et al. (2011), which gives the power 2z(6z² + 3z + 1) of ours. */
    private static FieldElement snarkjsPowerOnBn254() {
        FieldElement z = Bn254.FR.element(0x44e992b44a6909f1L);
        return z.doubled()
                .mul(z.doubled()
                        .add(Bn254.FR.one())
                        .mul(z)
                        .mul(Bn254.FR.element(3))
                        .add(Bn254.FR.one()));
    }
}
