package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.limb.DivisionSteps;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.bytecode.LimbRoutine;

/** Runs the programs of {@link DivisionSteps}. */
final class Inversion {
    private final int limbs;
    private final LimbRoutine start;
    private final LimbRoutine matrix;
    private final LimbRoutine apply;
    private final LimbRoutine finish;

    Inversion(Radix radix) {
        limbs = DivisionSteps.limbs(radix.modulus());
        start = LimbRoutine.of(DivisionSteps.start(radix));
        matrix = LimbRoutine.of(DivisionSteps.matrix(radix.modulus(), Long.SIZE));
        apply = LimbRoutine.of(DivisionSteps.apply(radix.modulus()));
        finish = LimbRoutine.of(DivisionSteps.finish(radix));
    }

    void invert(Rows result, Rows a) {
        long[] state = new long[4 * limbs];
        long[] steps = new long[DivisionSteps.MATRIX_WORDS];
        steps[DivisionSteps.MATRIX_WORDS - 1] = 1;
        start.run(state, 0, a.words(), a.at());
        Rows g = Rows.of(state);
        while (!g.isZero(0, limbs)) {
            matrix.run(steps, 0, state, 0, steps, 0);
            apply.run(state, 0, state, 0, steps, 0);
        }
        finish.run(result.words(), result.at(), state, 0);
    }
}
