package io.fieldforge.internal.compiler.ir.routine;

import io.fieldforge.internal.compiler.ir.formula.Layout;

/**
 * Runs a formula on each of some rows, as its {@link Layout} says. The result is as if the rows were taken one after another, so a
 * row may read what an earlier one wrote: that makes a sum or a scan. Thread-safe.
 */
public abstract class Routine {
    /** The operands that the layout lacks are ignored. */
    public abstract void run(int count, Rows a, Rows b, Rows c, Rows d);

    public final void run(int count, Rows a, Rows b, Rows c) {
        run(count, a, b, c, a);
    }

    public final void run(int count, Rows a, Rows b) {
        run(count, a, b, a, a);
    }
}
