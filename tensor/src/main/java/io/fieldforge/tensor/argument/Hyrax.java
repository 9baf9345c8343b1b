package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.poly.SumOfProducts;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Commitments to multilinear polynomials, after Wahby, Tzialla, shelat, Thaler and Walfish. The values are cut into rows, and each row is committed
 * as an MSM over generators that are hashed to the curve, so there is no trusted setup. Commitments bind, and do not hide. This class is the
 * verifier's, and needs no engine; {@link #prover} gives the other side. Thread-safe.
 */
public final class Hyrax {
    private static final String TAG = "FIELDFORGE-V01-HYRAX-GENERATORS";
    private static final int MAX_ROW_VARIABLES = 20;
    private static final int MAX_VARIABLES_ACROSS_ROWS = 24;

    private final Curve curve;
    private final int rowVariables;
    private final HashToCurve hash;
    private final SumOfProducts innerProduct;
    private volatile @Nullable List<Point> generators;

    /** A point for each row of a polynomial in so many variables. */
    public record Commitment(int variables, List<Point> rows) {
        /** Copies the points. */
        public Commitment {
            rows = List.copyOf(rows);
        }
    }

    /** What an opening shows of one committed polynomial. */
    public record Statement(Commitment commitment, List<Claim> claims) {
        /** Copies the claims. */
        public Statement {
            claims = List.copyOf(claims);
        }
    }

    private Hyrax(Curve curve, int rowVariables) {
        this.curve = curve;
        this.rowVariables = rowVariables;
        hash = HashToCurve.of(curve, TAG);
        innerProduct = SumOfProducts.innerProduct(curve.scalarField());
    }

    /**
     * Returns the scheme with rows of 2^rowVariables values. The verifier's work is least where they are about as long as they are many.
     *
     * @throws InvalidInputException unless that is from 0 to 20, or if the curve's order has under 120 bits
     */
    public static Hyrax of(Curve curve, int rowVariables) {
        if (rowVariables < 0 || rowVariables > MAX_ROW_VARIABLES) {
            throw new InvalidInputException("a row has 0 to " + MAX_ROW_VARIABLES + " variables, not " + rowVariables);
        }
        return new Hyrax(curve, rowVariables);
    }

    /** Returns the scheme whose rows suit polynomials with so many values in all. */
    public static Hyrax forTotal(Curve curve, long values) {
        return of(curve, Math.min(MAX_ROW_VARIABLES, (Long.SIZE - Long.numberOfLeadingZeros(values)) / 2));
    }

    /** Returns the prover's side. It holds the generators on the device, until it or the engine is closed. */
    public HyraxProver prover(Engine engine) {
        try (Scope scope = engine.scope()) {
            return new HyraxProver(this, hash.generators(scope, rowLength()).toBases());
        }
    }

    /**
     * Passes a commitment from prover to verifier.
     *
     * @throws InvalidInputException if the polynomial would have over 2^24 rows
     */
    public Commitment send(Channel channel, int variables, Supplier<Commitment> prover) {
        return new Commitment(variables, channel.points("commitment", curve, rows(variables), () -> prover.get().rows));
    }

    /**
     * Checks what {@link HyraxProver#open} wrote.
     *
     * @throws InvalidInputException with the reason, if a claim is false or the proof is wrong
     */
    public void verify(Channel channel, List<Statement> statements) {
        new Opening(this, channel, statements).verify();
    }

    /** Returns the generators of a row. They are hashed on the first call. */
    public List<Point> generators() {
        List<Point> known = generators;
        if (known == null) {
            known = hash.generators(rowLength());
            generators = known;
        }
        return known;
    }

    Curve curve() {
        return curve;
    }

    int rowVariables() {
        return rowVariables;
    }

    int rowLength() {
        return 1 << rowVariables;
    }

    SumOfProducts innerProduct() {
        return innerProduct;
    }

    /** A polynomial that is shorter than a row has one, which ends in zeros. */
    int rows(int variables) {
        if (variables < 0 || variables - rowVariables > MAX_VARIABLES_ACROSS_ROWS) {
            throw new InvalidInputException(
                    "rows of " + rowLength() + " do not serve a polynomial in " + variables + " variables");
        }
        return 1 << Math.max(0, variables - rowVariables);
    }
}
