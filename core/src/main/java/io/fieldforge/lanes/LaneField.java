package io.fieldforge.lanes;

import io.fieldforge.formula.Algebra;
import io.fieldforge.formula.Layout;

/**
 * A prime field's arithmetic as steps on lanes. Values are in Montgomery form and under p, as they are in memory.
 *
 * @param <T> the steps that hold an element
 */
interface LaneField<T> extends Algebra<T> {
    T load(Layout.Place place);

    void store(Layout.Place place, T value);
}
