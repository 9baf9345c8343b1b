package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** All constraints of a table, its lookups' too, for a quotient of so many chunks. It serves every height that has that many. Thread-safe. */
final class Constraints {
    static final String ALPHA = Names.OWN + "alpha";

    /** The inverse of xⁿ − 1, which is the same all over a coset of the rows. */
    static final String SCALE = Names.OWN + "scale";

    private final int chunks;
    private final LogUp logUp;
    private final List<Expression> all;

    /** The first constraint has the highest power of α, as in Plonky3. */
    private final List<Expression> quotient;

    Constraints(Air air, LogUp logUp, int chunks) {
        this.logUp = logUp;
        this.chunks = chunks;
        all = Stream.concat(air.constraints().stream(), logUp.constraints().stream())
                .toList();
        quotient = List.of(Combination.of(all.reversed(), ALPHA).mul(Expression.parameter(SCALE)));
    }

    int chunks() {
        return chunks;
    }

    int count() {
        return all.size();
    }

    LogUp logUp() {
        return logUp;
    }

    /** The combination over xⁿ − 1, on one coset. */
    FieldVector quotient(Bindings coset, FieldElement vanishing) {
        return coset.evaluation(quotient)
                .with(SCALE, vanishing.inverse())
                .in(Objects.requireNonNull(coset.parameters().get(ALPHA)).field())
                .evaluate();
    }

    /** The combination at a point, given the value of each name there. */
    FieldElement combination(FieldElement alpha, Interpreters.Leaves<FieldElement> values) {
        return Combination.of(Interpreters.values(all, alpha.field(), values).reversed(), alpha);
    }
}
