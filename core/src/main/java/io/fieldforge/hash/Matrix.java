package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import java.util.Arrays;

/** A vector, read as a matrix over its prime field whose height is a power of two. It copies nothing, and closing it closes the vector. */
public final class Matrix implements AutoCloseable {
    private final FieldVector values;
    private final Shape shape;
    private final boolean byColumns;

    /**
     * The size of a matrix.
     *
     * @param height the number of rows
     */
    public record Shape(long height, int width) {
        /**
         * Checks the size.
         *
         * @param height a power of two
         * @param width at least one
         * @throws InvalidInputException if one is not
         */
        public Shape {
            if (height < 1 || Long.bitCount(height) != 1 || width < 1) {
                throw new InvalidInputException(
                        "a matrix has a power of two of rows and at least one column, not " + height + " by " + width);
            }
        }
    }

    private Matrix(FieldVector values, int width, boolean byColumns) {
        this.values = values;
        this.shape = new Shape(
                Operands.rows(values.length(), width),
                Math.multiplyExact(width, values.field().degree()));
        this.byColumns = byColumns;
    }

    /**
     * Reads a vector as one row after another. An element of an extension fills a column with each coefficient.
     *
     * @param width the elements of the vector in each row
     * @throws InvalidInputException unless they make a power of two of whole rows
     */
    public static Matrix ofRows(FieldVector values, int width) {
        return new Matrix(values, width, false);
    }

    /**
     * Reads a vector as one column after another, which is quicker on a GPU. A column of an extension becomes one for each coefficient.
     * That alone takes a copy, so then the vector may be changed or closed at once.
     *
     * @throws InvalidInputException unless they make a power of two of whole rows
     */
    public static Matrix ofColumns(FieldVector values, int width) {
        Matrix matrix = new Matrix(values, width, true);
        int degree = values.field().degree();
        return degree == 1
                ? matrix
                : new Matrix(values.coefficients().transpose(matrix.shape.height, degree), matrix.shape.width, true);
    }

    /** Returns the size. */
    public Shape shape() {
        return shape;
    }

    /** Returns the field of the entries. */
    public PrimeField field() {
        return values.field().primeField();
    }

    /** Returns the scope that results go to. */
    public Scope scope() {
        return values.scope();
    }

    /** Makes the vector {@linkplain FieldVector#share shared}, and returns this. */
    public Matrix share() {
        values.share();
        return this;
    }

    /** Returns a view of this shared matrix whose results go to a scope. */
    public Matrix in(Scope scope) {
        return new Matrix(values.in(scope), shape.width / values.field().degree(), byColumns);
    }

    /** Returns the entries, one column after another: a view if they lie that way, and else a new vector. Either may be closed. */
    public FieldVector columns() {
        return byColumns
                ? values.slice(0, values.length())
                : values.coefficients().transpose(shape.height, shape.width);
    }

    /**
     * Returns the low-degree extension of each column, as Plonky3 commits to it: on the coset of the field's generator, with the rows
     * in bit-reversed order.
     *
     * @param domain the points that the rows are on
     * @param blowup how many times as high the result is, a power of two
     * @throws InvalidInputException if the domain does not fit the rows, or the field has no domain that large
     */
    public Matrix extend(Domain domain, int blowup) {
        Operands.requireSameLength(shape.height, domain.size());
        Domain larger = Domain.of(field(), Operands.times(shape.height, blowup)).coset(field().generator());
        FieldVector extended = values.scope().tidy(() -> {
            FieldVector coefficients = values.scope().tidy(() -> columns().inverseNtt(domain));
            try (coefficients) {
                return coefficients.paddedNtt(shape.height, larger, Ordering.NATURAL_TO_REVERSED);
            }
        });
        return ofColumns(extended, shape.width);
    }

    @Override
    public void close() {
        values.close();
    }

    /** Where the entries of some rows lie among the {@link #entries}. */
    long[] positionsOf(long[] rows) {
        long[] positions = new long[Math.multiplyExact(rows.length, shape.width)];
        Arrays.setAll(positions, i -> rows[i / shape.width] * rowStep() + i % shape.width * columnStep());
        return positions;
    }

    Region entries() {
        return Region.of(values.coefficients());
    }

    Region region() {
        return Region.of(values);
    }

    HashOps.Table read(Call call) {
        return new HashOps.Table(call.read(entries()), shape.height, shape.width, rowStep(), columnStep());
    }

    /** Copies the entries, one column after another. */
    void copyColumns(Call call, Span target) {
        if (byColumns) {
            call.stream().copy(target, read(call).items());
        } else {
            call.stream()
                    .moves()
                    .rearrange(target, read(call).items(), Moves.Layout.transposing(shape.height, shape.width));
        }
    }

    private long rowStep() {
        return byColumns ? 1 : shape.width;
    }

    private long columnStep() {
        return byColumns ? shape.height : 1;
    }
}
