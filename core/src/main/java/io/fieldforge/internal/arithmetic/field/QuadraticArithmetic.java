package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.QuadraticExtension;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;

/** Fp[u]/(u² − β). An element is the words of c0 followed by those of c1. */
public final class QuadraticArithmetic extends FieldArithmetic {
    private final PrimeArithmetic base;
    private final BigInteger beta;
    private final Stages.Stage norm;
    private final Stages.Stage inverse;

    public QuadraticArithmetic(PrimeArithmetic base, BigInteger nonResidue) {
        this(base, new FieldType.Quadratic(base.order(), nonResidue));
    }

    private QuadraticArithmetic(PrimeArithmetic base, FieldType.Quadratic type) {
        super(type);
        this.base = base;
        beta = type.nonResidue();
        norm = new Stages.Stage(QuadraticExtension.norm(type), Layout.of(1, 2));
        inverse = new Stages.Stage(QuadraticExtension.inverse(type), Layout.of(2, 2, 1));
    }

    @Override
    public PrimeArithmetic prime() {
        return base;
    }

    @Override
    public void invert(Rows result, Rows a) {
        Rows scale = base.rows(1);
        base.routine(norm).run(1, scale, a);
        base.invert(scale, scale);
        base.routine(inverse).run(1, result, a, scale);
    }

    /** The first k + u whose norm k² − β is not a square. */
    @Override
    long[] nonResidue() {
        BigInteger k = BigInteger.ZERO;
        while (PrimeArithmetic.isSquare(k.pow(2).subtract(beta), base.order())) {
            k = k.add(BigInteger.ONE);
        }
        long[] element = valueOf(k);
        Rows.of(element).skip(base.words()).set(0, base.one());
        return element;
    }
}
