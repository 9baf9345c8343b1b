package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.compiler.ir.formula.GroupLaw;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The constants of y² = x³ + a·x + b and of its subgroup of prime order, and the checks of affine points. Thread-safe.
 *
 * @param coefficients a, and then b
 * @param twistTest for the G2 of a pairing, what says whether a finite point is in the subgroup, in half the time
 */
public record CurveModel(
        FieldArithmetic field,
        PrimeArithmetic scalars,
        long[] coefficients,
        @Nullable Endomorphism endomorphism,
        @Nullable HostDataflow twistTest) {
    private static final Recipe Y_SQUARED =
            Recipe.of(Layout.of(1, 1, 2), in -> List.of(GroupLaw.ySquared(in.get(0), in.get(1), in.get(2))));
    private static final Recipe DEFECT = Recipe.of(
            Layout.of(1, 2, 2),
            in -> List.of(in.get(1).square().sub(GroupLaw.ySquared(in.get(0), in.get(2), in.get(3)))));

    /** The words of an affine point. */
    public int pointWords() {
        return 2 * field.words();
    }

    /** Rows of one affine point each, all infinity. */
    public Rows points(int count) {
        return Rows.allocate(count, pointWords());
    }

    /** (0, 0) is never in a subgroup of odd order. */
    public boolean isInfinity(Rows points, int row) {
        return points.isZero(row, pointWords());
    }

    public boolean hasA() {
        return !Rows.of(coefficients).isZero(0, field.words());
    }

    public void negate(int count, Rows result, Rows points) {
        result.setAll(count, points, pointWords());
        field.negate(count, result.skip(field.words()), points.skip(field.words()));
    }

    /** Writes φ of each point. The curve must have an endomorphism. */
    public void applyEndomorphism(int count, Rows result, Rows points) {
        result.setAll(count, points, pointWords());
        field.multiply(
                count,
                result,
                points,
                Rows.of(Objects.requireNonNull(endomorphism).beta()));
    }

    /** Whether the curve has no room, by Hasse's bound, for points outside the subgroup. */
    public boolean hasPrimeOrder() {
        // There are fewer than (√q + 2)² points. The first comparison spares most curves with a cofactor the root.
        BigInteger q = field.order();
        BigInteger twiceOrder = scalars.order().shiftLeft(1);
        return twiceOrder.compareTo(q) > 0
                && twiceOrder.compareTo(q.sqrt().add(BigInteger.TWO).pow(2)) > 0;
    }

    /** (m, n) such that a point of the curve is in the subgroup exactly if m·P + n·φ(P) = O. */
    public Endomorphism.Vector subgroupTest() {
        return endomorphism == null ? new Endomorphism.Vector(scalars.order(), BigInteger.ZERO) : endomorphism.kernel();
    }

    /** The rows that do not satisfy the curve's equation. */
    public BitSet offCurve(int count, Rows points) {
        Rows defects = field.rows(count);
        field.routine(DEFECT).run(count, defects, points, Rows.of(coefficients));
        return rowsWhere(count, row -> !defects.isZero(row, field.words()));
    }

    /** Sets each y to the root of the sign that {@code negative} asks for. Returns the rows whose x is on no point. */
    public BitSet recoverY(int count, Rows points, SignRule rule, IntPredicate negative) {
        Rows y = points.skip(field.words());
        Rows squares = field.rows(count);
        field.routine(Y_SQUARED).run(count, squares, points, Rows.of(coefficients));
        BitSet missing = field.squareRoots().take(count, squares, rule, negative);
        y.setAll(count, squares, field.words());
        return missing;
    }

    /** Of finite points of the curve, the rows that are not in the subgroup. */
    public BitSet outsideSubgroup(int count, Rows points) {
        if (twistTest != null) {
            Rows verdicts = field.prime().rows(count);
            twistTest.run(count, verdicts, points);
            return rowsWhere(count, row -> verdicts.isZero(row, verdicts.step()));
        }
        JacobianBlock tests = hasPrimeOrder() ? null : combine(count, points, subgroupTest());
        return rowsWhere(
                count,
                row -> points.skip(field.words()).isZero(row, field.words())
                        || (tests != null && !tests.isInfinity(row)));
    }

    /** k·p for any point of the curve and any k ≥ 0. */
    public long[] multiply(long[] point, BigInteger k) {
        return combine(1, Rows.of(point), new Endomorphism.Vector(k, BigInteger.ZERO))
                .normalized()
                .words();
    }

    /** m·p + n·φ(p) for each point, by doubling and adding. */
    private JacobianBlock combine(int count, Rows points, Endomorphism.Vector factors) {
        Rows images = points(count);
        if (factors.n().signum() != 0) {
            applyEndomorphism(count, images, points);
        }
        JacobianBlock sums = new JacobianBlock(this, count);
        for (int bit = factors.m().max(factors.n()).bitLength() - 1; bit >= 0; bit--) {
            sums.twice();
            if (factors.m().testBit(bit)) {
                sums.add(points);
            }
            if (factors.n().testBit(bit)) {
                sums.add(images);
            }
        }
        return sums;
    }

    private static BitSet rowsWhere(int count, IntPredicate holds) {
        BitSet rows = new BitSet();
        for (int row = 0; row < count; row++) {
            rows.set(row, holds.test(row));
        }
        return rows;
    }
}
