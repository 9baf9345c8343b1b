package io.fieldforge.internal.backend;

import io.fieldforge.internal.driver.Span;

/** Moves and compares items of any size that is a multiple of four bytes. No output overlaps an input. */
public interface Moves {
    /**
     * A view of the input as planes of rows. Output item (plane, row, column), with the column counting fastest, is input item
     * start + plane·steps.plane + row·steps.row + column·steps.column if the column is in the window, and zero otherwise.
     */
    record Layout(long rows, long columns, long start, Steps steps, Window window) {
        /** How far the input moves for one step of the output. */
        public record Steps(long planeStep, long rowStep, long columnStep) {}

        /** The columns that are read: from the first up to the end. */
        public record Window(long firstColumn, long endColumn) {}

        private Layout(long rows, long columns, long start, Steps steps) {
            this(rows, columns, start, steps, new Window(0, columns));
        }

        /** The first {@code length} items, over and over. */
        public static Layout repeating(long length) {
            return new Layout(1, length, 0, new Steps(0, 0, 1));
        }

        /** Each row, so many times in a row. */
        public static Layout repeatingRows(long rowLength, long times) {
            return rowLength == 1
                    ? new Layout(1, times, 0, new Steps(1, 0, 0))
                    : new Layout(times, rowLength, 0, new Steps(rowLength, 0, 1));
        }

        public static Layout reversing(long length) {
            return new Layout(1, length, length - 1, new Steps(0, 0, -1));
        }

        /** Columns {@code from} up to {@code to} of each row, with zeros outside the row. */
        public static Layout columns(long rowLength, long from, long to) {
            return new Layout(1, to - from, from, new Steps(rowLength, 0, 1), new Window(-from, rowLength - from));
        }

        /** Every {@code stride}-th item. */
        public static Layout strided(long stride) {
            return new Layout(1, 1, 0, new Steps(stride, 0, 0));
        }

        /** The transpose of each matrix of that many rows and columns. */
        public static Layout transposing(long inputRows, long inputColumns) {
            return new Layout(inputColumns, inputRows, 0, new Steps(inputRows * inputColumns, 1, inputColumns));
        }

        /** Whether so many items under this layout are whole transposed matrices, of {@link #columns} rows in the input. */
        public boolean transposes(long length) {
            return steps.columnStep != 1
                    && equals(transposing(columns, rows))
                    && length > 0
                    && length % steps.planeStep == 0;
        }

        /** From {@code size} items twice over: plane i has {@code copies} rows, whose column j is item (i − j) mod size. */
        public static Layout circulant(long size, long copies) {
            return new Layout(copies, size, size, new Steps(1, 0, -1));
        }
    }

    /** What {@link #find} looks for. */
    enum Search {
        FIRST_DIFFERENCE,

        LAST_NON_ZERO
    }

    void rearrange(Span out, Span in, Layout layout);

    /** Within each row of 2^logRow items. */
    void bitReverse(Span out, Span in, int logRow);

    /** The indices are 64-bit, and in range. */
    void gather(Span out, Span in, Span indices);

    /** Only a search for a difference reads b. */
    long find(Search search, Span a, Span b);
}
