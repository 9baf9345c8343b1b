package io.fieldforge.kzg;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.Transcript;
import io.fieldforge.spi.Lazy;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Commits to polynomials of up to the setup's size, and opens and verifies them. Thread-safe.
 *
 * {@snippet :
 * try (KzgScheme scheme = new KzgScheme(engine, Setup.mainnet())) {
 *     FieldVector coefficients = scope.vector(Bls12381.FR, 1, 2, 3);
 *     FieldElement point = Bls12381.FR.element(10);
 *     KzgScheme.Opening opening = scheme.open(coefficients, point);
 *     boolean valid = scheme.verify(scheme.commit(coefficients), point, opening);
 * }
 * }
 */
public final class KzgScheme implements AutoCloseable {
    private final Engine engine;
    private final Setup setup;
    private final Lazy<Bases> powers;

    /**
     * A value of a polynomial, with its proof.
     *
     * @param value the polynomial at the point
     * @param proof the commitment to (polynomial − value)/(X − point)
     */
    public record Opening(FieldElement value, Point proof) {}

    /**
     * The values of several polynomials at one point, with one proof for all.
     *
     * @param values each polynomial at the point
     * @param proof the proof of their combination with the powers of a challenge
     */
    public record BatchOpening(List<FieldElement> values, Point proof) {}

    /** Makes a scheme whose powers go to the device on first need, and get a table as {@link PointVector#shareAsBases} says. */
    public KzgScheme(Engine engine, Setup setup) {
        this(engine, setup, PointVector::shareAsBases);
    }

    /**
     * Makes a scheme whose powers go to the device on first need, with precomputed multiples.
     *
     * @param tableBytes the most device memory for precomputed multiples of the setup's points
     */
    public KzgScheme(Engine engine, Setup setup, long tableBytes) {
        this(engine, setup, points -> {
            try (Bases plain = points.shareAsBases()) {
                return plain.precomputed(tableBytes);
            }
        });
    }

    private KzgScheme(Engine engine, Setup setup, Function<PointVector, Bases> toBases) {
        this.engine = engine;
        this.setup = setup;
        this.powers = new Lazy<>(() -> {
            try (Scope scope = engine.scope()) {
                return toBases.apply(setup.g1Powers(scope, setup.g1Count()));
            }
        });
    }

    /** Returns the setup in use. */
    public Setup setup() {
        return setup;
    }

    /**
     * Returns the commitment to a polynomial, which is on the host or in {@code scope}.
     *
     * @param scope the scope to work in, which must be the polynomial's if it has one
     * @throws InvalidInputException if there are more coefficients than the setup has powers
     */
    public Point commit(Polynomial polynomial, Scope scope) {
        try (FieldVector coefficients = polynomial.toVector(scope)) {
            return commit(coefficients);
        }
    }

    /**
     * Returns the commitment to the polynomial with these coefficients, lowest first.
     *
     * @param coefficients the coefficients, lowest first
     * @throws InvalidInputException if there are more coefficients than the setup has powers
     */
    public Point commit(FieldVector coefficients) {
        return powers(coefficients.length()).msm(coefficients);
    }

    /**
     * Returns the commitment to each row of {@code length} coefficients.
     *
     * @param coefficients the coefficients, lowest first
     * @param length the number of coefficients of each polynomial
     * @throws InvalidInputException if there are more coefficients than the setup has powers
     */
    public PointVector commitRows(FieldVector coefficients, long length) {
        return powers(length).msmBatch(coefficients);
    }

    /**
     * Returns the commitment to each polynomial, from one batch of MSMs.
     *
     * @param polynomials the coefficients of each polynomial, lowest first; their lengths may differ
     * @throws InvalidInputException if there are more coefficients than the setup has powers
     */
    public List<Point> commitAll(List<FieldVector> polynomials) {
        if (polynomials.isEmpty()) {
            return List.of();
        }
        long length = Math.max(1, longest(polynomials));
        requireRoom(length);
        return polynomials.getFirst().withScope(first -> {
            try (FieldVector rows = first.scope().zeros(first.field(), length * polynomials.size())) {
                for (int row = 0; row < polynomials.size(); row++) {
                    rows.slice(row * length, row * length + polynomials.get(row).length())
                            .setInPlace(polynomials.get(row));
                }
                try (PointVector commitments = commitRows(rows, length)) {
                    return commitments.toList();
                }
            }
        });
    }

    /**
     * Returns the commitment to the polynomial that takes these values on the domain.
     *
     * @param values the value at each of the domain's points, in natural order
     * @param domain the points that the values are on
     * @throws InvalidInputException if there is not one value for each point, or the domain is larger than the setup
     */
    public Point commitEvaluations(FieldVector values, Domain domain) {
        requireRoom(domain.size());
        engine.prepareMsm(setup.pairing().g1());
        return values.withScope(own -> {
            try (Polynomial polynomial = Polynomial.fromEvaluations(own, domain)) {
                return commit(polynomial, own.scope());
            }
        });
    }

    /**
     * Returns the value at a point of the polynomial with these coefficients, and its proof.
     *
     * @param coefficients the coefficients, lowest first
     * @throws InvalidInputException if there are more coefficients than the setup has powers
     */
    public Opening open(FieldVector coefficients, FieldElement point) {
        engine.prepareMsm(setup.pairing().g1());
        return coefficients.withScope(own -> {
            try (Polynomial polynomial = Polynomial.wrap(own)) {
                if (own.length() > setup.g1Count()) {
                    requireRoom(polynomial.degree() + 1);
                }
                Polynomial.Division division = polynomial.divideByLinear(point);
                try (Polynomial quotient = division.quotient();
                        Polynomial remainder = division.remainder()) {
                    return new Opening(remainder.coefficient(0), commit(quotient, own.scope()));
                }
            }
        });
    }

    /**
     * Returns the values of several polynomials at one point, with one proof for all. The transcript takes in the
     * commitments, the point and the values, and gives a challenge γ. The proof opens Σ γⁱ·polynomials[i], and the
     * transcript takes it in too.
     *
     * @param polynomials the coefficients of each polynomial, lowest first; their lengths may differ
     * @param commitments the commitment to each polynomial
     * @param transcript the Fiat-Shamir state, which must be the same for prover and verifier
     * @throws InvalidInputException if the batch is empty, lacks a commitment, or has a polynomial that is longer than
     *     the setup
     */
    public BatchOpening openAll(
            List<FieldVector> polynomials, List<Point> commitments, FieldElement point, Transcript transcript) {
        if (polynomials.isEmpty() || polynomials.size() != commitments.size()) {
            throw new InvalidInputException(
                    "a batch needs at least one polynomial, and a commitment for each; got %s and %s"
                            .formatted(polynomials.size(), commitments.size()));
        }
        return polynomials.getFirst().withScope(first -> {
            Scope scope = first.scope();
            List<FieldElement> values = polynomials.stream()
                    .map(polynomial -> Polynomial.wrap(polynomial.in(scope)).evaluate(point))
                    .toList();
            List<FieldElement> weights = weights(commitments, point, values, transcript);
            try (FieldVector combination = scope.zeros(first.field(), longest(polynomials))) {
                for (int i = 0; i < polynomials.size(); i++) {
                    combination
                            .slice(0, polynomials.get(i).length())
                            .addScaledInPlace(polynomials.get(i), weights.get(i));
                }
                Point proof = open(combination, point).proof();
                transcript.absorbPoints("kzg proof", List.of(proof));
                return new BatchOpening(values, proof);
            }
        });
    }

    /**
     * Returns whether the committed polynomial takes the opening's value at the point. It runs on the host.
     *
     * @param opening what the prover claims, and its proof
     */
    public boolean verify(Point commitment, FieldElement point, Opening opening) {
        Curve curve = setup.pairing().g1();
        Point shift = curve.msm(
                List.of(opening.proof(), curve.generator()),
                List.of(point, opening.value().neg()));
        return setup.isShiftedBy(1, opening.proof(), commitment.add(shift));
    }

    /**
     * Returns whether each committed polynomial takes its value at the point, by a proof of {@link #openAll}. It runs
     * on the host.
     *
     * @param commitments the commitment to each polynomial
     * @param opening what the prover claims, and its proof
     * @param transcript the Fiat-Shamir state, which must be the same for prover and verifier
     */
    public boolean verifyAll(List<Point> commitments, FieldElement point, BatchOpening opening, Transcript transcript) {
        if (commitments.isEmpty() || commitments.size() != opening.values().size()) {
            return false;
        }
        List<FieldElement> weights = weights(commitments, point, opening.values(), transcript);
        transcript.absorbPoints("kzg proof", List.of(opening.proof()));
        Point commitment = setup.pairing().g1().msm(commitments, weights);
        FieldElement value = point.field().zero();
        for (int i = 0; i < weights.size(); i++) {

            value = value.add(opening.values().get(i).mul(weights.get(i)));
        }
        return verify(commitment, point, new Opening(value, opening.proof()));
    }

    /**
     * Returns whether the committed polynomial takes these values on the coset, in natural order, by a proof of
     * {@link Fk20}.
     *
     * @param coset the points that were opened
     * @param values the value at each of the domain's points, in natural order
     * @param proof the proof for that coset
     * @throws InvalidInputException if there is not one value for each point
     */
    public boolean verifyCoset(Point commitment, Domain coset, List<FieldElement> values, Point proof) {
        if (values.size() != coset.size()) {
            throw new InvalidInputException(values.size() + " values do not fit a coset of " + coset.size());
        }
        engine.prepareMsm(setup.pairing().g1());
        try (Scope scope = engine.scope()) {
            FieldVector interpolant =
                    scope.vector(setup.pairing().scalarField(), values).inverseNttInPlace(coset);
            Point rest = commitment.sub(setup.g1Powers(scope, values.size()).msm(interpolant));
            return setup.isShiftedBy(
                    values.size(), proof, rest.add(proof.mul(coset.shift().pow(coset.size()))));
        }
    }

    /** Frees the powers on the device. */
    @Override
    public void close() {
        powers.close(Bases::close);
    }

    Bases powers(long count) {
        requireRoom(count);
        return powers.get().slice(0, count);
    }

    private void requireRoom(long coefficients) {
        if (coefficients > setup.g1Count()) {
            throw new InvalidInputException(
                    "the polynomial has " + coefficients + " coefficients, and the setup allows " + setup.g1Count());
        }
    }

    /** The powers of a challenge that depends on the whole claim, so that false values cannot be made to cancel. */
    private static List<FieldElement> weights(
            List<Point> commitments, FieldElement point, List<FieldElement> values, Transcript transcript) {
        transcript.absorbPoints("kzg commitments", commitments);
        transcript.absorb("kzg point", List.of(point));
        transcript.absorb("kzg values", values);
        FieldElement challenge = transcript.challenge("kzg weight", point.field());
        return Stream.iterate(point.field().one(), challenge::mul)
                .limit(values.size())
                .toList();
    }

    private static long longest(List<FieldVector> vectors) {
        return vectors.stream().mapToLong(FieldVector::length).max().orElse(0);
    }
}
