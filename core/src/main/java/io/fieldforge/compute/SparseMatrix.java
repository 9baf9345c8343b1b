package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A matrix of field elements on a device, most of them zero. It is read-only and belongs to the engine. */
public final class SparseMatrix implements AutoCloseable {
    /** One thread adds up a row of at most this many entries; longer rows are cut, and their parts added in a second step. */
    private static final int MAX_RUN = 256;

    private final long rows;
    private final long columns;
    private final IndexVector runStarts;
    private final IndexVector entryColumns;
    private final FieldVector values;
    /** Adds up the runs of each row, if any row has several. */
    private final @Nullable SparseMatrix joining;

    private SparseMatrix(long[] rowStarts, long columns, long[] entryColumns, FieldVector values) {
        Scope scope = values.scope();
        this.rows = rowStarts.length - 1L;
        this.columns = columns;
        this.entryColumns = scope.indices(entryColumns);
        this.values = values;
        if (IntStream.range(0, (int) rows).allMatch(row -> rowStarts[row + 1] - rowStarts[row] <= MAX_RUN)) {
            runStarts = scope.indices(rowStarts);
            joining = null;
            return;
        }
        LongStream.Builder runs = LongStream.builder();
        long[] firstRuns = new long[rowStarts.length];
        for (int row = 0; row < rows; row++) {
            long count = Math.ceilDiv(rowStarts[row + 1] - rowStarts[row], MAX_RUN);
            for (long run = 0; run < count; run++) {
                runs.add(rowStarts[row] + run * MAX_RUN);
            }
            firstRuns[row + 1] = firstRuns[row] + count;
        }
        long runCount = firstRuns[(int) rows];
        FieldElement one = values.field().one();
        runStarts = scope.indices(runs.add(entryColumns.length).build().toArray());
        joining = new SparseMatrix(
                firstRuns, runCount, LongStream.range(0, runCount).toArray(), scope.powers(one, one, runCount));
    }

    /**
     * Returns the matrix with {@code values[k]} at row {@code entryRows[k]} and column {@code entryColumns[k]}.
     * Entries come in any order, and those at one place add up. The values are copied.
     *
     * @param entryRows the row of each entry
     * @param entryColumns the column of each entry
     * @param values the value of each entry
     * @throws InvalidInputException with the index of the first entry outside the matrix
     */
    public static SparseMatrix of(int rows, int columns, int[] entryRows, int[] entryColumns, FieldVector values) {
        Operands.requireSameLength(values.length(), entryRows.length);
        Operands.requireSameLength(values.length(), entryColumns.length);
        if (rows < 0 || columns < 0) {
            throw new InvalidInputException("a matrix cannot be " + rows + " by " + columns);
        }
        SortedEntries sorted = SortedEntries.of(rows, columns, entryRows, entryColumns);
        return values.region().query(call -> {
            try (IndexVector permutation = call.scope().indices(sorted.order())) {
                SparseMatrix matrix = new SparseMatrix(
                        sorted.rowStarts(),
                        columns,
                        sorted.columns(),
                        values.in(call.scope()).gather(permutation));
                matrix.parts().forEach(Region::share);
                return matrix;
            }
        });
    }

    /** Returns the number of rows. */
    public long rows() {
        return rows;
    }

    /** Returns the number of columns. */
    public long columns() {
        return columns;
    }

    /**
     * Returns this matrix times a vector with an element for each column. The result is in that vector's scope.
     *
     * @param vector an element for each column
     */
    public FieldVector mul(FieldVector vector) {
        Operands.requireOver(values.field(), vector);
        Operands.requireSameLength(columns, vector.length());
        FieldVector runs = vector.derive(
                runStarts.length() - 1,
                (call, out) -> call.stream()
                        .field(values.field())
                        .sparseProduct(
                                out,
                                call.read(runStarts.region()),
                                call.read(entryColumns.region()),
                                call.read(values.region()),
                                call.read(vector.region())));
        if (joining == null) {
            return runs;
        }
        try (runs) {
            return joining.mul(runs);
        }
    }

    /** Frees the matrix, once the work queued on it is done. */
    @Override
    public void close() {
        parts().forEach(Region::close);
    }

    private Stream<Region> parts() {
        return Stream.concat(
                Stream.of(runStarts.region(), entryColumns.region(), values.region()),
                joining == null ? Stream.of() : joining.parts());
    }
}
