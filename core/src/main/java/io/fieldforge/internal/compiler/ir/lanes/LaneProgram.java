package io.fieldforge.internal.compiler.ir.lanes;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.List;

/**
 * A formula as straight-line steps on lanes. A step's value has the step's number. Every load comes before the first store.
 *
 * @param words what the loads and the stores refer to
 * @param rowsPerLane how many rows share a lane
 */
public record LaneProgram(List<Step> steps, List<Word> words, int rowsPerLane) {
    /** An operation on earlier steps. The literal is a constant, a number of bits to shift by, or the number of a word. */
    public record Step(LaneOp op, List<Integer> operands, long literal) {}

    /** The word at an offset in a row of an operand. Of n lanes, lane i finds it in row {@code part}·n + i. */
    public record Word(int operand, int offset, int part) {}

    /** Whether lanes can do the arithmetic of this field at all. That of several words needs the products of 52 bits. */
    public static boolean serves(BigInteger modulus) {
        // With exactly 32 bits a sum does not fit a half, and R is not that of a word.
        return modulus.bitLength() != Integer.SIZE;
    }

    /** How many rows of this field share a lane. */
    public static int rowsPerLane(BigInteger modulus) {
        return modulus.bitLength() < Integer.SIZE ? 2 : 1;
    }

    /** The program of a formula over a prime field that lanes serve. */
    public static LaneProgram of(Formula formula, Layout layout) {
        Radix radix = Radix.packed(formula.type().modulus(), Long.SIZE);
        LaneBuilder lanes = new LaneBuilder();
        if (radix.limbs() > 1) {
            write(new LimbLanes(lanes, radix), radix.holds(2) ? formula.fused() : formula, layout);
        } else if (radix.bits() == Long.SIZE) {
            write(new WordLanes(lanes, radix), formula, layout);
        } else {
            write(new HalfLanes(lanes, radix, 2), formula.fused(), layout);
        }
        return lanes.build(rowsPerLane(radix.modulus()));
    }

    /** The program of a formula over a field under 2^31, for rows that have an element in each half of a word. */
    public static LaneProgram ofPairs(Formula formula, Layout layout) {
        LaneBuilder lanes = new LaneBuilder();
        write(new HalfLanes(lanes, Radix.packed(formula.type().modulus(), Long.SIZE), 1), formula.fused(), layout);
        return lanes.build(1);
    }

    /** The word that a load or a store refers to. */
    public Word wordOf(Step step) {
        return words.get((int) step.literal);
    }

    private static <T> void write(LaneField<T> field, Formula formula, Layout layout) {
        List<T> results =
                formula.evaluate(field, input -> field.load(layout.inputs().get(input)));
        for (int i = 0; i < results.size(); i++) {
            field.store(layout.outputs().get(i), results.get(i));
        }
    }
}
