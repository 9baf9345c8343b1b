package io.fieldforge.compute;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.spi.EngineServices;

/**
 * {@link IntegerVector#combineRows} as a product of integer matrices. Each digit of the weights combines the rows by itself, and only those few
 * sums meet the field. On a CPU, an entry's products with all digits take a sixth of the time of one in the field.
 */
record DigitCombination(IntegerVector entries, FieldVector weights, long rowLength) {
    /** Splitting a weight takes a product in the field, which so many entries must share. */
    private static final int MIN_COLUMNS = 16;
    /** A column then takes a product in the field for each digit, so it must have several times as many entries. */
    private static final int MIN_ROWS_PER_DIGIT = 4;
    /** Less work does not repay the calls. */
    private static final int MIN_ENTRIES = 1 << 12;

    /** A GPU has enough multipliers for the plain method, which spares it the trips for the ranges. */
    boolean pays() {
        if (EngineServices.of(entries.scope().engine()).traits().needsLargeBatches()
                || entries.length() < Math.max(MIN_ENTRIES, MIN_COLUMNS * weights.length())
                || weights.length() < (long) MIN_ROWS_PER_DIGIT * digits()) {
            return false;
        }
        long most = (Long.MAX_VALUE >> FieldVector.DIGIT_BITS) / weights.length();
        return new IntegerRange(-most, most).contains(entries.range());
    }

    FieldVector run() {
        Scope scope = entries.scope();
        Field field = weights.field();
        long rows = weights.length();
        long columns = entries.length() / rows;
        long matrices = columns / rowLength;
        return scope.tidy(() -> {
            // Transposed, several matrices are one, in which their columns take turns.
            IntegerVector matrix = matrices == 1 ? entries : entries.transpose(matrices, rows * rowLength);
            IntegerVector sums =
                    weights.in(scope).toDigits().transpose(rows, digits()).matmul(matrix, digits(), rows, columns);
            FieldVector places = scope.powers(field.one(), field.element(1 << FieldVector.DIGIT_BITS), digits());
            return sums.combineRows(places, columns).transpose(rowLength, matrices);
        });
    }

    private int digits() {
        return weights.field().byteLength(Encoding.MONTGOMERY) * Byte.SIZE / FieldVector.DIGIT_BITS;
    }
}
