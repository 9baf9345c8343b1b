package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Random linear combinations, Σ αⁱ·terms[i]. */
final class Combination {
    private Combination() {}

    /** The powers are the same in every row, so a term of the prime field costs a product for each coefficient. Pairs share reductions. */
    static Expression of(List<Expression> terms, String alpha) {
        return IntStream.range(0, terms.size())
                .mapToObj(i -> terms.get(i).mul(Expression.parameter(alpha).pow(i)))
                .gather(Gatherers.windowFixed(2))
                .map(pair -> pair.stream().reduce(Expression::add).orElseThrow())
                .reduce(Expression::add)
                .orElseThrow();
    }

    /** On the host. The terms are in α's field, or in its prime field. */
    static FieldElement of(List<FieldElement> terms, FieldElement alpha) {
        FieldElement sum = alpha.field().zero();
        for (FieldElement term : terms.reversed()) {
            sum = sum.mul(alpha).add(alpha.field().lift(term));
        }
        return sum;
    }
}
