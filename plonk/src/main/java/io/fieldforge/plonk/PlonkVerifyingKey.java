package io.fieldforge.plonk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.format.Contract;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.KnownSecrets;
import io.fieldforge.circom.proving.ProverChecks;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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

    /** A sum of multiples of points, with one term for each point. So the key's points cost a batch no more than they cost one proof. */
    private static final class Combination {
        private final Map<Point, FieldElement> weights = new LinkedHashMap<>();

        void add(Point point, FieldElement weight) {
            weights.merge(point, weight, FieldElement::add);
        }

        void addAll(List<Point> points, List<FieldElement> factors, FieldElement weight) {
            IntStream.range(0, points.size())
                    .forEach(i -> add(points.get(i), factors.get(i).mul(weight)));
        }

        Point sum(Curve curve) {
            return curve.msm(List.copyOf(weights.keySet()), List.copyOf(weights.values()));
        }
    }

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
    public String toSolidity() {
        requireUnknownSecret();
        Contract contract = new Contract(pairing, publicInputs)
                .fill("count", Integer.toString(publicInputs))
                .fill("offset", publicInputs == 0 ? "0" : "_pubSignals")
                .constant("LOG_ROWS", BigInteger.valueOf(rows.logSize()))
                .constant("OMEGA", rows.root().toBigInteger())
                .constant("K1", k1.toBigInteger())
                .constant("K2", k2.toBigInteger())
                .constant("G2", pairing.g2().generator())
                .constant("MINUS_TAU", tauInG2.neg());
        List<String> names =
                COMMITMENTS.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
        IntStream.range(0, names.size()).forEach(i -> contract.constant(names.get(i), commitments.get(i)));
        return contract.fillAssembly(
                        "transcript",
                        IntStream.range(0, 2 * names.size())
                                .mapToObj(i -> "mstore(add(text, 0x%x), %s_%s)"
                                        .formatted(32 * i, names.get(i / 2), i % 2 == 0 ? "X" : "Y")))
                .render(Objects.requireNonNull(PlonkVerifyingKey.class.getResourceAsStream("verifier.sol")));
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
        Combination witness = new Combination();
        Combination shifted = new Combination();
        for (PlonkProof proof : proofs) {
            ProverChecks.requirePublicInputs(this, proof.publicInputs());
            Challenges drawn = Challenges.of(this, proof);
            // At a row's own point the vanishing polynomial is zero, and the quotient would prove nothing.
            if (drawn.xi().pow(rows.size()).isOne()) {
                return false;
            }
            addOpenings(proof, drawn, weights.next(), witness, shifted);
        }
        return pairing.pairs()
                .add(witness.sum(pairing.g1()).neg(), tauInG2)
                .add(shifted.sum(pairing.g1()), pairing.g2().generator())
                .product()
                .isOne();
    }

    /** W opens the commitment F to y at x if τ·W = x·W + F − y·G. The opening at ξ·ω is added to that at ξ with the weight u. */
    private void addOpenings(
            PlonkProof proof, Challenges drawn, FieldElement weight, Combination witness, Combination shifted) {
        Linearisation linearisation = Linearisation.of(this, drawn, proof.evaluations(), proof.publicInputs());
        FieldElement atNextRow = drawn.u(proof).mul(weight);
        witness.add(proof.openingAtXi(), weight);
        witness.add(proof.openingAtNextRow(), atNextRow);
        shifted.add(proof.openingAtXi(), drawn.xi().mul(weight));
        shifted.add(proof.openingAtNextRow(), drawn.xi().mul(rows.root()).mul(atNextRow));
        shifted.addAll(commitments, linearisation.ofKey(), weight);
        shifted.addAll(proof.commitments().all(), linearisation.ofProof(), weight);
        shifted.add(proof.commitments().z(), atNextRow);
        shifted.add(
                pairing.g1().generator(),
                linearisation
                        .value()
                        .mul(weight)
                        .add(atNextRow.mul(proof.evaluations().zNext()))
                        .neg());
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
