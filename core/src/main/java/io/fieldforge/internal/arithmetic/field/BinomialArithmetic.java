package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.BinomialExtension;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;

/** Fp[u]/(u^d − w), for d above two. An element is the words of its coefficients, lowest first. */
public final class BinomialArithmetic extends FieldArithmetic {
    private final PrimeArithmetic base;
    private final Stages.Stage adjugateAndNorm;
    private final Stages.Stage scaled;

    public BinomialArithmetic(PrimeArithmetic base, FieldType.Binomial type) {
        super(type);
        this.base = base;
        adjugateAndNorm =
                new Stages.Stage(BinomialExtension.adjugateAndNorm(type), Layout.of(type.degree() + 1, type.degree()));
        scaled = new Stages.Stage(BinomialExtension.scaled(type), Layout.of(type.degree(), type.degree() + 1));
    }

    @Override
    public PrimeArithmetic prime() {
        return base;
    }

    @Override
    public void invert(Rows result, Rows a) {
        Rows parts = base.rows(type().degree() + 1);
        Rows norm = parts.from(type().degree());
        base.routine(adjugateAndNorm).run(1, parts, a);
        base.invert(norm, norm);
        base.routine(scaled).run(1, result, parts);
    }

    /** The first k + u that fails Euler's criterion. */
    @Override
    long[] nonResidue() {
        Rows power = rows(1);
        for (BigInteger k = BigInteger.ZERO; ; k = k.add(BigInteger.ONE)) {
            long[] element = valueOf(k.mod(base.order()));
            // In a tiny field, every k + u can be a square. So the higher digits of k go into the other coefficients.
            BigInteger digits = k.divide(base.order()).add(BigInteger.ONE);
            for (int i = 1; i < type().degree(); i++, digits = digits.divide(base.order())) {
                Rows.of(element).skip(i * base.words()).set(0, base.valueOf(digits));
            }
            pow(1, power, Rows.of(element), order().shiftRight(1));
            if (!power.matches(0, Rows.of(one()), 0, words())) {
                return element;
            }
        }
    }
}
