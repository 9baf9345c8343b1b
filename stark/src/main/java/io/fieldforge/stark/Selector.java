package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import java.util.Locale;

/** The polynomials that single out rows of a trace of n rows on the subgroup of w. As in Plonky3, they are not scaled to be 1 there. */
enum Selector {
    /** (xⁿ − 1)/(x − 1). */
    IS_FIRST,
    /** (xⁿ − 1)/(x − 1/w). */
    IS_LAST,
    /** x − 1/w. */
    IS_TRANSITION;

    String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** At a point that is not one of the rows'. */
    FieldElement at(FieldElement x, Domain rows) {
        FieldElement distance = x.sub(x.field().lift(rows.element(this == IS_FIRST ? 0 : -1)));
        return this == IS_TRANSITION ? distance : vanishing(x, rows).div(distance);
    }

    /** xⁿ − 1. */
    static FieldElement vanishing(FieldElement x, Domain rows) {
        return x.pow(rows.size()).sub(x.field().one());
    }
}
