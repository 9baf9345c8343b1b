package io.fieldforge.backend;

import io.fieldforge.driver.Span;

/** Moves and compares items of any size that is a multiple of four bytes. No output overlaps an input. */
public interface Moves {
    /**
     * A view of the input as a three-dimensional array. Output item (i, j, k), with k counting fastest, is input item
     * start + i·planeStep + j·rowStep + k·columnStep if firstColumn ≤ k &lt; endColumn, and zero otherwise.
     */
    record Layout(
            long rows,
            long columns,
            long start,
            long planeStep,
            long rowStep,
            long columnStep,
            long firstColumn,
            long endColumn) {
        public Layout(long rows, long columns, long start, long planeStep, long rowStep, long columnStep) {
            this(rows, columns, start, planeStep, rowStep, columnStep, 0, columns);
        }
    }

    /** Kernels receive the ordinal. */
    enum Search {
        FIRST_DIFFERENCE,
        FIRST_ZERO,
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
