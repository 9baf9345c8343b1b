package io.fieldforge.plonk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SnarkJson;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What checks the proofs of one circuit, on the host. Immutable. */
public final class PlonkVerifyingKey {
    private static final List<String> COMMITMENTS = List.of("Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3");

    private final Pairing pairing;
    private final Domain rows;
    private final int publicInputs;
    private final List<FieldElement> shifts;
    private final List<Point> commitments;
    private final Point secret;

    PlonkVerifyingKey(Domain rows, int publicInputs, List<FieldElement> shifts, List<Point> commitments, Point secret) {
        if (publicInputs > rows.size() || secret.isInfinity()) {
            throw new InvalidInputException(
                    "the key is damaged: it has more public inputs than rows, or X_2 is infinity");
        }
        this.pairing = KnownCurve.withOrder(rows.field().primeField().modulus()).pairing();
        this.rows = rows;
        this.publicInputs = publicInputs;
        this.shifts = shifts;
        this.commitments = commitments;
        this.secret = secret;
    }

    /**
     * Reads snarkjs's verification_key.json.
     *
     * @param json the text of the file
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
                List.of(field.one(), scalar.apply("k1"), scalar.apply("k2")),
                COMMITMENTS.stream()
                        .map(name -> SnarkJson.point(pairing.g1(), key, name))
                        .toList(),
                SnarkJson.point(pairing.g2(), key, "X_2"));
    }

    /**
     * Reads the verifying key out of a .zkey file, with no engine.
     *
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a PLONK key
     */
    public static PlonkVerifyingKey fromZkey(MemorySegment zkey) {
        return new Zkey(zkey).key;
    }

    /** Returns the text of snarkjs's verification_key.json. */
    public String toJson() {
        SequencedMap<String, Object> json = new LinkedHashMap<>();
        json.put("protocol", SnarkJson.PLONK);
        json.put("curve", KnownCurve.of(pairing).jsonName());
        json.put("nPublic", publicInputs);
        json.put("power", rows.logSize());
        json.put("k1", shifts.get(1));
        json.put("k2", shifts.get(2));
        IntStream.range(0, COMMITMENTS.size()).forEach(i -> json.put(COMMITMENTS.get(i), commitments.get(i)));
        json.put("X_2", secret);
        json.put("w", rows.root());
        return SnarkJson.document(json);
    }

    /** Returns the curves. */
    public Pairing pairing() {
        return pairing;
    }

    /** Returns the number of public inputs, outputs included. */
    public int publicInputCount() {
        return publicInputs;
    }

    /**
     * Reads snarkjs's public.json.
     *
     * @param json the text of the file
     * @throws InvalidInputException if it is malformed, has another number of values, or one past the modulus
     */
    public List<FieldElement> publicInputsFromJson(String json) {
        return SnarkJson.requireCount(SnarkJson.publicInputs(pairing.scalarField(), json), publicInputs);
    }

    /**
     * Returns whether a proof is valid. Its two openings are checked together, by one product of two pairings.
     *
     * @param proof the proof, with its public inputs
     * @throws InvalidInputException if the proof is on other curves, or has another number of public inputs
     */
    public boolean verify(PlonkProof proof) {
        List<Point> own = proof.commitments();
        Challenges challenges =
                Challenges.start(this, SnarkJson.requireCount(proof.publicInputs(), publicInputs), own.subList(0, 3));
        Linearisation.Drawn drawn = new Linearisation.Drawn(
                challenges.first().getFirst(),
                challenges.first().getLast(),
                challenges.afterPoints(own.subList(3, 4)),
                challenges.afterPoints(own.subList(4, 7)),
                challenges.afterEvaluations(proof.evaluations()));
        if (drawn.xi().pow(rows.size()).isOne()) {
            return false;
        }
        Linearisation combination = Linearisation.of(this, drawn, proof.evaluations(), proof.publicInputs());
        FieldElement u = challenges.ofOpenings(proof.openings());
        Point here = proof.openings().getFirst();
        Point next = proof.openings().getLast().mul(u);
        Iterator<FieldElement> weights = combination.weights().iterator();
        Point sum = here.add(next.mul(rows.root()))
                .mul(drawn.xi())
                .add(own.get(3).mul(u))
                .sub(pairing.g1()
                        .generator()
                        .mul(combination.value().add(u.mul(proof.evaluations().getLast()))));
        for (Point commitment :
                Stream.concat(commitments.stream(), own.stream()).toList()) {
            sum = sum.add(commitment.mul(weights.next()));
        }
        return pairing.product(
                        List.of(here.add(next).neg(), sum),
                        List.of(secret, pairing.g2().generator()))
                .isOne();
    }

    Domain rows() {
        return rows;
    }

    /** What the rows' points are multiplied by, to label the places of each column. */
    List<FieldElement> shifts() {
        return shifts;
    }

    List<Point> commitments() {
        return commitments;
    }

    Point secret() {
        return secret;
    }
}
