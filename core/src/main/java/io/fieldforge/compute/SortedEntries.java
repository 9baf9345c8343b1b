package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spi.Workers;

/**
 * The entries of a sparse matrix, by rows.
 *
 * @param rowStarts the place of each row's first entry, and then the number of entries
 * @param order for each place, the index that its entry was given at
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries the arrays to one caller.
record SortedEntries(long[] rowStarts, long[] order, long[] columns) {
    private static final int GRAIN = 1 << 16;

    /** A counting sort, whose time goes into scattered writes. So each thread reads all entries, and takes those of its own rows. */
    static SortedEntries of(int rows, int columns, int[] entryRows, int[] entryColumns) {
        for (int k = 0; k < entryRows.length; k++) {
            if (entryRows[k] < 0 || entryRows[k] >= rows || entryColumns[k] < 0 || entryColumns[k] >= columns) {
                throw new InvalidInputException(
                        k,
                        "(%s, %s) is outside a matrix of %s by %s"
                                .formatted(entryRows[k], entryColumns[k], rows, columns));
            }
        }
        long share = entryRows.length < GRAIN ? rows : Math.ceilDiv(rows, Workers.threads());
        int[] cursors = new int[rows];
        Workers.forRange(rows, Math.max(1, share), (from, to) -> {
            for (int row : entryRows) {
                if (Long.compareUnsigned(row - from, to - from) < 0) {
                    cursors[row]++;
                }
            }
        });
        long[] rowStarts = new long[rows + 1];
        for (int row = 0; row < rows; row++) {
            rowStarts[row + 1] = rowStarts[row] + cursors[row];
            cursors[row] = (int) rowStarts[row];
        }
        SortedEntries sorted = new SortedEntries(rowStarts, new long[entryRows.length], new long[entryRows.length]);
        Workers.forRange(rows, Math.max(1, share), (from, to) -> {
            // An entry's column travels above its index, which makes one scattered write of two.
            for (int k = 0; k < entryRows.length; k++) {
                if (Long.compareUnsigned(entryRows[k] - from, to - from) < 0) {
                    sorted.order[cursors[entryRows[k]]++] = (long) entryColumns[k] << Integer.SIZE | k;
                }
            }
            for (int place = (int) rowStarts[(int) from]; place < rowStarts[(int) to]; place++) {
                sorted.columns[place] = sorted.order[place] >> Integer.SIZE;
                sorted.order[place] = (int) sorted.order[place];
            }
        });
        return sorted;
    }
}
