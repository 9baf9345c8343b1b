package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.Division;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.compiler.ir.formula.GroupLaw;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;

/**
 * Some running sums in Jacobian coordinates, which start at infinity and go through the group law together. It takes all inputs:
 * infinity, equal and opposite points too. One serves one thread.
 */
public final class JacobianBlock {
    private static final Recipe TWICE = Recipe.of(
            Layout.of(3, 3, 1),
            in -> GroupLaw.twice(GroupLaw.Jacobian.of(in), in.get(3)).coordinates());
    private static final Recipe TWICE_WITHOUT_A = Recipe.of(
            Layout.of(3, 3),
            in -> GroupLaw.twice(GroupLaw.Jacobian.of(in), in.getFirst().constant(0))
                    .coordinates());
    private static final Recipe ADD = Recipe.of(
            Layout.of(3, 3, 2),
            in -> GroupLaw.add(GroupLaw.Jacobian.of(in), GroupLaw.Affine.of(in, 3))
                    .coordinates());
    private static final Division NORMALIZE = new Division(
            3,
            2,
            in -> in.get(2),
            (in, inverse) ->
                    GroupLaw.rescale(GroupLaw.Affine.of(in, 0), inverse).coordinates());

    private final CurveModel curve;
    private final FieldArithmetic field;
    private final int words;
    private final int count;
    private final int lanes;
    private final Routine twice;
    private final Rows a;
    private final long[] one;
    private final Rows sums;
    /** The sums from this row on are still at infinity. */
    private int started;

    // The additions that wait for flush, side by side.
    private final int[] waitingRows;
    private final Rows waitingSums;
    private final Rows waitingTerms;
    private int waiting;

    public JacobianBlock(CurveModel curve, int count) {
        this.curve = curve;
        this.count = count;
        field = curve.field();
        words = field.words();
        lanes = field.lanes();
        twice = field.routine(curve.hasA() ? TWICE : TWICE_WITHOUT_A);
        a = Rows.of(curve.coefficients());
        one = field.one();
        sums = Rows.allocate(count, 3 * words);
        waitingRows = new int[count];
        waitingSums = Rows.allocate(count, 3 * words);
        waitingTerms = curve.points(count);
    }

    /** Makes Jacobian points affine, with one inversion. */
    public static void normalize(CurveModel curve, int count, Rows result, Rows points) {
        NORMALIZE.runOrZero(curve.field(), count, result, points, 2);
    }

    /** The sums, as rows of x, y and z. Infinity has z = 0. */
    public Rows sums() {
        return sums;
    }

    /** The sums as new affine points. */
    public Rows normalized() {
        Rows result = curve.points(count);
        normalize(curve, count, result, sums);
        return result;
    }

    public boolean isInfinity(int row) {
        return sums.skip(2 * words).isZero(row, words);
    }

    /** Makes each sum the Jacobian point of its row. */
    public JacobianBlock startAt(Rows points) {
        sums.setAll(count, points, 3 * words);
        started = count;
        return this;
    }

    /** Doubles every sum. */
    public JacobianBlock twice() {
        twice.run(Math.min(count, (started + lanes - 1) & -lanes), sums, sums, a);
        return this;
    }

    /** Adds to each sum the affine point of its row. */
    public JacobianBlock add(Rows points) {
        for (int row = 0; row < count; row++) {
            addLater(row, points, row);
        }
        return flush();
    }

    /** Adds an affine point to one sum, by the next {@link #flush} at the latest. Until then that sum takes no other. */
    public void addLater(int row, Rows points, int index) {
        if (curve.isInfinity(points, index)) {
            return;
        }
        if (isInfinity(row)) {
            sums.set(row, points, index, 2 * words);
            sums.skip(2 * words).set(row, one);
            started = Math.max(started, row + 1);
            return;
        }
        waitingRows[waiting] = row;
        waitingSums.set(waiting, sums, row, 3 * words);
        waitingTerms.set(waiting++, points, index, 2 * words);
    }

    public JacobianBlock flush() {
        if (waiting > 0) {
            // Filling the last lanes with old rows is quicker than taking the last few rows one by one.
            int rows = waiting % lanes > 1 ? Math.min(count, (waiting + lanes - 1) & -lanes) : waiting;
            field.routine(ADD).run(rows, waitingSums, waitingSums, waitingTerms);
        }
        for (int i = 0; i < waiting; i++) {
            // Zeros all over are what the formula gives for equal points.
            if (waitingSums.isZero(i, 3 * words)) {
                twice.run(1, sums.from(waitingRows[i]), sums.from(waitingRows[i]), a);
            } else {
                sums.set(waitingRows[i], waitingSums, i, 3 * words);
            }
        }
        waiting = 0;
        return this;
    }
}
