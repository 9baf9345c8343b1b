package io.fieldforge.kzg;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Polynomial;
import java.util.List;

/** Commits to polynomials of up to the setup's size, and opens and verifies them. Thread-safe. */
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

    /** With no precomputed multiples of the powers. */
    public KzgScheme(Engine engine, Setup setup) {
        this(engine, setup, 0);
    }

    /** The powers go to the device on first need, with up to {@code tableBytes} of precomputed multiples. */
    public KzgScheme(Engine engine, Setup setup, long tableBytes) {
        this.engine = engine;
        this.setup = setup;
        this.powers = new Lazy<>(() -> {
            try (Scope scope = engine.scope();
                    Bases plain = setup.g1Powers(scope, setup.g1Count()).toBases()) {
                return plain.precomputed(tableBytes);
            }
        });
    }

    /** The setup in use. */
    public Setup setup() {
        return setup;
    }

    /** The commitment to a polynomial, which is on the host or in {@code scope}. */
    public Point commit(Polynomial polynomial, Scope scope) {
        try (FieldVector coefficients = polynomial.toVector(scope)) {
            return commit(coefficients);
        }
    }

    /** The commitment to the polynomial with these coefficients, lowest first. */
    public Point commit(FieldVector coefficients) {
        return powers(coefficients.length()).msm(coefficients);
    }

    /** The commitment to each row of {@code length} coefficients. */
    public PointVector commitRows(FieldVector coefficients, long length) {
        return powers(length).msmBatch(coefficients);
    }

    /** The value at a point of the polynomial with these coefficients, and its proof. */
    public Opening open(FieldVector coefficients, FieldElement point) {
        return coefficients.withScope(own -> {
            try (Polynomial polynomial = Polynomial.of(own)) {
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

    /** Whether the committed polynomial takes the opening's value at the point. It runs on the host. */
    public boolean verify(Point commitment, FieldElement point, Opening opening) {
        Point value = setup.pairing().g1().generator().mul(opening.value());
        return setup.isShiftedBy(
                1, opening.proof(), commitment.sub(value).add(opening.proof().mul(point)));
    }

    /** Whether the committed polynomial takes these values on the coset, in natural order, by a proof of {@link Fk20}. */
    public boolean verifyCoset(Point commitment, Domain coset, List<FieldElement> values, Point proof) {
        if (values.size() != coset.size()) {
            throw new InvalidInputException(values.size() + " values do not fit a coset of " + coset.size());
        }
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
}
