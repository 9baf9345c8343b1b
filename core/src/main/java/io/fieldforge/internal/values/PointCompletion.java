package io.fieldforge.internal.values;

import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.BitSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The last step of decoding, on a block of points whose coordinates are read: it finds the y of compressed ones, and checks them. */
public record PointCompletion(CurveModel model, SignRule signRule, PointChecks checks) {
    /** There is the code of a {@link PointMarker} for each row. Returns the rows that are malformed, have no y, or fail the checks. */
    public BitSet run(Rows block, byte[] codes) {
        BitSet failed = rowsMarked(codes, PointMarker.MALFORMED);
        BitSet signed = rowsMarked(codes, PointMarker.SIGN_SET);
        signed.or(rowsMarked(codes, PointMarker.SIGN_CLEAR));
        failed.or(check(
                block,
                signed,
                (rows, some) -> model.recoverY(
                        rows.length, some, signRule, i -> codes[rows[i]] == PointMarker.SIGN_SET.code())));
        BitSet explicit = rowsMarked(codes, PointMarker.EXPLICIT);
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] == PointMarker.UNFLAGGED.code() && !model.isInfinity(block, row)) {
                explicit.set(row);
            }
        }
        if (checks != PointChecks.NONE && !explicit.isEmpty()) {
            BitSet off = model.offCurve(codes.length, block);
            off.and(explicit);
            failed.or(off);
        }
        if (checks == PointChecks.SUBGROUP) {
            BitSet finite = (BitSet) signed.clone();
            finite.or(explicit);
            failed.or(check(block, finite, (rows, some) -> model.outsideSubgroup(rows.length, some)));
        }
        return failed;
    }

    /** Gives {@code test} the chosen rows side by side, and copies them back. Returns those of them that it names. */
    private BitSet check(Rows block, BitSet chosen, BiFunction<int[], Rows, BitSet> test) {
        int[] rows = chosen.stream().toArray();
        BitSet failed = new BitSet();
        if (rows.length > 0) {
            Rows some = model.points(rows.length);
            IntStream.range(0, rows.length).forEach(i -> some.set(i, block, rows[i], model.pointWords()));
            test.apply(rows, some).stream().forEach(i -> failed.set(rows[i]));
            block.scatter(rows.length, rows, some, model.pointWords());
        }
        return failed;
    }

    private static BitSet rowsMarked(byte[] codes, PointMarker marker) {
        BitSet rows = new BitSet(codes.length);
        byte code = marker.code();
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] == code) {
                rows.set(row);
            }
        }
        return rows;
    }
}
