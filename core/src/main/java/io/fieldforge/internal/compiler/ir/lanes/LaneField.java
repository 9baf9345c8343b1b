package io.fieldforge.internal.compiler.ir.lanes;

import io.fieldforge.internal.compiler.ir.formula.Algebra;
import io.fieldforge.internal.compiler.ir.formula.Layout;

/** A prime field's arithmetic as steps on lanes. Values are in Montgomery form and under p, as they are in memory. */
interface LaneField<T> extends Algebra<T> {
    T load(Layout.Place place);

    void store(Layout.Place place, T value);
}
