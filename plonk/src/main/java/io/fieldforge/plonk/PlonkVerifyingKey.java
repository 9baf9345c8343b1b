package io.fieldforge.plonk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.KnownSecrets;
import io.fieldforge.circom.proving.ProverChecks;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What checks the PLONK proofs of one circuit, on the host. Immutable. */
public final class PlonkVerifyingKey implements SnarkVerifyingKey<PlonkProof> {
    private static final List<String> COMMITMENTS = List.of("Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3");

    private final Pairing pairing;
    private final Domain rows;
    private final int publicInputs;
    private final FieldElement k1;
    private final FieldElement k2;
    private final List<Point> commitments;
    private final Point tauInG2;
    private final boolean insecure;

    /** A proof's two openings, as the claim that {@code shifted} is τ times {@code witness}. */
    private record PairingCheck(Point witness, Point shifted) {}

    PlonkVerifyingKey(
            Domain rows,
            int publicInputs,
            FieldElement k1,
            FieldElement k2,
            List<Point> commitments,
            Point tauInG2,
            boolean insecure) {
        if (publicInputs > rows.size() || tauInG2.isInfinity()) {
            throw new InvalidInputException(
                    "the key is damaged: it has more public inputs than rows, or X_2 is infinity");
        }
        this.pairing = KnownCurve.withOrder(rows.field().primeField().modulus()).pairing();
        this.rows = rows;
        this.publicInputs = publicInputs;
        this.k1 = k1;
        this.k2 = k2;
        this.commitments = commitments;
        this.tauInG2 = tauInG2;
        this.insecure = insecure;
    }

    /**
     * Reads snarkjs's verification_key.json.
     *
     * @throws InvalidInputException if it is malformed, or a point is off its curve or outside the subgroup
     */
    public static PlonkVerifyingKey fromJson(String json) {
        JsonNode key = SnarkJson.object(json, SnarkJson.PLONK);
        Pairing pairing = SnarkJson.pairing(key);
        PrimeField field = pairing.scalarField();
        Function<String, FieldElement> scalar =
                name -> SnarkJson.named(name, () -> SnarkJson.element(field, key.path(name)));
        int power = SnarkJson.count(key, "power", "the base-2 logarithm of the rows");
        Domain rows = KnownCurve.of(pairing).domain(1L << Math.min(power, Long.SIZE - 2));
        if (key.has("w") && !scalar.apply("w").equals(rows.root())) {
            throw new InvalidInputException("w is not snarkjs's root of unity for the power " + power);
        }
        return new PlonkVerifyingKey(
                rows,
                SnarkJson.count(key, "nPublic", "the number of public inputs"),
                scalar.apply("k1"),
                scalar.apply("k2"),
                COMMITMENTS.stream()
                        .map(name -> SnarkJson.point(pairing.g1(), key, name))
                        .toList(),
                SnarkJson.point(pairing.g2(), key, "X_2"),
                false);
    }

    /**
     * Reads the verifying key out of a .zkey file, with no engine.
     *
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkVerifyingKey fromZkey(MemorySegment zkey) {
        return new Zkey(zkey).key;
    }

    @Override
    public String toJson() {
        requireUnknownSecret();
        SequencedMap<String, Object> json = new LinkedHashMap<>();
        json.put("protocol", SnarkJson.PLONK);
        json.put("curve", KnownCurve.of(pairing).jsonName());
        json.put("nPublic", publicInputs);
        json.put("power", rows.logSize());
        json.put("k1", k1);
        json.put("k2", k2);
        IntStream.range(0, COMMITMENTS.size()).forEach(i -> json.put(COMMITMENTS.get(i), commitments.get(i)));
        json.put("X_2", tauInG2);
        json.put("w", rows.root());
        return SnarkJson.document(json);
    }

    @Override
    public Pairing pairing() {
        return pairing;
    }

    @Override
    public int publicInputCount() {
        return publicInputs;
    }

    @Override
    public PlonkVerifyingKey insecure() {
        return new PlonkVerifyingKey(rows, publicInputs, k1, k2, commitments, tauInG2, true);
    }

    @Override
    public boolean verify(PlonkProof proof) {
        return verifyAll(List.of(proof));
    }

    /** Returns whether all proofs are valid. It takes two pairings, however many they are. */
    @Override
    public boolean verifyAll(List<PlonkProof> proofs) {
        requireUnknownSecret();
        Iterator<FieldElement> weights =
                ProverChecks.batchWeights(rows.field(), proofs.size()).iterator();
        Point witness = pairing.g1().infinity();
        Point shifted = witness;
        for (PlonkProof proof : proofs) {
            ProverChecks.requirePublicInputs(this, proof.publicInputs());
            Challenges drawn = Challenges.of(this, proof);
            // At a row's own point the vanishing polynomial is zero, and the quotient would prove nothing.
            if (drawn.xi().pow(rows.size()).isOne()) {
                return false;
            }
            PairingCheck check = pairingCheck(proof, drawn);
            FieldElement weight = weights.next();
            witness = witness.add(check.witness.mul(weight));
            shifted = shifted.add(check.shifted.mul(weight));
        }
        return pairing.product(
                        List.of(witness.neg(), shifted),
                        List.of(tauInG2, pairing.g2().generator()))
                .isOne();
    }

    /** W opens the commitment F to y at x if τ·W = x·W + F − y·G. The opening at ξ·ω is added to that at ξ with the weight u. */
    private PairingCheck pairingCheck(PlonkProof proof, Challenges drawn) {
        Linearisation linearisation = Linearisation.of(this, drawn, proof.evaluations(), proof.publicInputs());
        FieldElement u = drawn.u(proof);
        Point next = proof.openingAtNextRow().mul(u);
        Point opened = weightedSum(commitments, linearisation.ofKey())
                .add(weightedSum(proof.commitments().all(), linearisation.ofProof()))
                .add(proof.commitments().z().mul(u));
        FieldElement value = linearisation.value().add(u.mul(proof.evaluations().zNext()));
        Point atPoints = proof.openingAtXi().add(next.mul(rows.root())).mul(drawn.xi());
        return new PairingCheck(
                proof.openingAtXi().add(next),
                atPoints.add(opened).sub(pairing.g1().generator().mul(value)));
    }

    private static Point weightedSum(List<Point> points, List<FieldElement> weights) {
        return IntStream.range(0, points.size())
                .mapToObj(i -> points.get(i).mul(weights.get(i)))
                .reduce(Point::add)
                .orElseThrow();
    }

    private void requireUnknownSecret() {
        if (!insecure && KnownSecrets.isTrivial(tauInG2)) {
            throw KnownSecrets.refusal("the key's ceremony had no contribution: its tau is known");
        }
    }

    Domain rows() {
        return rows;
    }

    /** The places of column a are labelled by the rows' points, those of b by k₁ times them, and those of c by k₂ times them. */
    FieldElement k1() {
        return k1;
    }

    FieldElement k2() {
        return k2;
    }

    List<Point> commitments() {
        return commitments;
    }

    Point tauInG2() {
        return tauInG2;
    }
}
