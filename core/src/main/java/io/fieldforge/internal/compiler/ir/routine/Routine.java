package io.fieldforge.internal.compiler.ir.routine;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import java.util.List;

/**
 * Runs a formula on each of some rows, as its {@link Layout} says. The result is as if the rows were taken one after another, so a
 * row may read what an earlier one wrote: that makes a sum or a scan. Thread-safe.
 */
public abstract class Routine {
    /** The operands that the layout lacks are ignored. */
    public abstract void run(int count, Rows a, Rows b, Rows c, Rows d);

    /**
     * Runs the first of so many rows where they lie, and returns how many. Only machine code can, and it leaves what does not fill its lanes.
     * No row may touch what another writes.
     */
    public int runInMemory(int count, List<RowsInMemory> operands) {
        return 0;
    }

    /** One row, whose operands are whole arrays. Machine code takes those as they are, which takes a third off an operation on single elements. */
    public void runOnce(long[] a, long[] b, long[] c) {
        run(1, Rows.of(a), Rows.of(b), Rows.of(c));
    }

    public final void run(int count, Rows a, Rows b, Rows c) {
        run(count, a, b, c, a);
    }

    public final void run(int count, Rows a, Rows b) {
        run(count, a, b, a, a);
    }
}
