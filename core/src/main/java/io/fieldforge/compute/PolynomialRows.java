package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;

/** A vector, read as a batch of polynomials with equally many coefficients. It copies nothing, and needs no closing. */
public final class PolynomialRows {
    private final FieldVector coefficients;
    private final long rows;
    private final long rowLength;

    private PolynomialRows(FieldVector coefficients, long rows) {
        this.coefficients = coefficients;
        this.rows = rows;
        this.rowLength = coefficients.length() / Math.max(1, rows);
        if (rows < 0 || rowLength * rows != coefficients.length()) {
            throw new InvalidInputException(coefficients.length() + " coefficients are not " + rows + " equal rows");
        }
    }

    /**
     * Reads a vector as rows of coefficients.
     *
     * @param coefficients the coefficients, lowest first
     * @param rows the number of polynomials
     * @throws InvalidInputException if the vector is not that many equal rows
     */
    public static PolynomialRows of(FieldVector coefficients, long rows) {
        return new PolynomialRows(coefficients, rows);
    }

    /**
     * Returns the value of each row at its own point, in the points' scope. A single row is evaluated at every point.
     *
     * @throws InvalidInputException if there are several rows, and not one point for each
     */
    public FieldVector evaluate(FieldVector points) {
        points.requireLike(coefficients);
        if (rows != 1) {
            Operands.requireSameLength(rows, points.length());
        }
        return points.map((call, out, in) ->
                ops(call).evaluate(out, call.read(coefficients.region()), rowLength, rows == 1 ? 0 : rowLength, in));
    }

    /**
     * Returns the product of each row with the same row of another batch. The work is the product of the rows'
     * lengths, so this suits short factors.
     *
     * @throws InvalidInputException if the batches differ in field or in their number of rows, or a row is empty
     */
    public FieldVector schoolbookProduct(PolynomialRows other) {
        coefficients.requireLike(other.coefficients);
        Operands.requireSameLength(rows, other.rows);
        if (rowLength == 0 || other.rowLength == 0) {
            throw new InvalidInputException("a factor needs at least one coefficient");
        }
        return coefficients.derive(
                rows * (rowLength + other.rowLength - 1),
                (call, out) -> ops(call)
                        .convolve(out, call.read(coefficients.region()), call.read(other.coefficients.region()), rows));
    }

    private PolynomialOps ops(Call call) {
        return call.stream().polynomials(coefficients.field());
    }
}
