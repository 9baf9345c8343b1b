package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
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
        FieldElement distance = x.sub(x.field().lift(rowPoint(rows)));
        return this == IS_TRANSITION ? distance : vanishing(x, rows).div(distance);
    }

    /** On the rows' own points, or on a coset of them. */
    FieldVector on(Scope scope, Domain coset, Domain rows) {
        return scope.tidy(() -> {
            FieldVector distances =
                    scope.powers(coset.shift(), coset.root(), coset.size()).subInPlace(rowPoint(rows));
            if (this == IS_TRANSITION) {
                return distances;
            }
            if (!coset.shift().isOne()) {
                return distances.inverse().mulInPlace(vanishing(coset.shift(), rows));
            }
            // In its own row, the quotient is the derivative of xⁿ − 1.
            FieldElement peak = rows.field().element(rows.size()).div(rowPoint(rows));
            return scope.vector(rows.field(), List.of(peak)).pad(rows.size()).rotate(this == IS_LAST ? 1 : 0);
        });
    }

    /** xⁿ − 1. */
    static FieldElement vanishing(FieldElement x, Domain rows) {
        return x.pow(rows.size()).sub(x.field().one());
    }

    private FieldElement rowPoint(Domain rows) {
        return rows.element(this == IS_FIRST ? 0 : -1);
    }
}
