package io.fieldforge.internal.backend;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.driver.Span;

/** Hashes each row of a table. The digest of row i starts at item i·{@code outStep} of the output, which overlaps no input. */
public interface HashOps {
    /** The item in row r and column c is item r·rowStep + c·columnStep. There is at least one row. */
    record Table(Span items, long rows, long columns, long rowStep, long columnStep) {
        /** Items that lie row by row. */
        public static Table ofRows(Span items, long columns) {
            return new Table(items, items.length() / columns, columns, columns, 1);
        }

        public Table slice(long firstRow, long count) {
            return new Table(items.from(firstRow * rowStep), count, columns, rowStep, columnStep);
        }

        /** The same shape on other memory. */
        public Table on(Span other) {
            return new Table(other, rows, columns, rowStep, columnStep);
        }
    }

    /** The items of both sides are elements of the field. */
    void absorb(PrimeField field, Permutation permutation, Permutation.Mode mode, Span out, long outStep, Table in);

    /** A message is the first {@code bytes} of a row, whose items are whole 32-bit words. The output's items are digests. */
    void digest(ByteFunction function, Span out, long outStep, Table in, long bytes);
}
