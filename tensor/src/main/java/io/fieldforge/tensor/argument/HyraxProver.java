package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The side of {@link Hyrax} that commits and opens. It belongs to the engine, and works in the scope of the values, from any thread. */
public final class HyraxProver implements AutoCloseable {
    /** The MSMs of an opening are short and many, so a table of up to this many copies of the generators pays in the first one. */
    private static final long TABLE_COPIES = 32;

    private final Hyrax scheme;
    private final Bases generators;
    private final Bases tabled;

    HyraxProver(Hyrax scheme, Bases generators) {
        this.scheme = scheme;
        this.generators = generators;
        tabled = generators.precomputed(
                TABLE_COPIES * generators.length() * scheme.curve().byteLength(Encoding.MONTGOMERY));
    }

    /** Commits to a polynomial. The time follows the width of its largest value, whether that is positive or negative. */
    public Hyrax.Commitment commit(Values values) {
        List<Point> rows = new ArrayList<>(scheme.rows(values.variables()));
        Bases bases = generators.slice(0, Math.min(generators.length(), 1L << values.variables()));
        values.inPieces(
                bases.length(),
                (_, elements) -> rows.addAll(bases.msmBatch(elements).toList()));
        return new Hyrax.Commitment(values.variables(), rows);
    }

    /**
     * Proves any number of claims, on any polynomials and at any points, in one opening. Its size is logarithmic in their number and in the length
     * of a row.
     *
     * @param polynomials gives the values behind each statement, by its index; what it makes in the scope is freed after each use
     * @throws InvalidInputException if a claim is false
     */
    public void open(Channel channel, Scope scope, List<Hyrax.Statement> statements, IntFunction<Values> polynomials) {
        scope.tidy(() -> new Opening(scheme, channel, statements).prove(scope, tabled, polynomials));
    }

    /** Frees the generators. */
    @Override
    public void close() {
        generators.close();
        tabled.close();
    }
}
