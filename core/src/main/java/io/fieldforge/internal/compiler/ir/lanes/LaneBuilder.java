package io.fieldforge.internal.compiler.ir.lanes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records a {@link LaneProgram}, with equal steps once. */
final class LaneBuilder {
    private final List<LaneProgram.Step> steps = new ArrayList<>();
    private final Map<LaneProgram.Step, Integer> numbers = new HashMap<>();
    private final List<LaneProgram.Word> words = new ArrayList<>();

    int constant(long value) {
        return step(LaneOp.CONSTANT, List.of(), value);
    }

    int load(LaneProgram.Word word) {
        return step(LaneOp.LOAD, List.of(), numberOf(word));
    }

    void store(LaneProgram.Word word, int value) {
        step(LaneOp.STORE, List.of(value), numberOf(word));
    }

    int apply(LaneOp op, Integer... operands) {
        return step(op, List.of(operands), 0);
    }

    int shift(LaneOp op, int value, int bits) {
        return bits == 0 ? value : step(op, List.of(value), bits);
    }

    int and(int value, long mask) {
        return apply(LaneOp.AND, value, constant(mask));
    }

    /** The value with its upper half where a product of lower halves reads it. */
    int swapHalves(int value) {
        LaneProgram.Step step = steps.get(value);
        return step.op() == LaneOp.CONSTANT
                ? constant(Long.rotateLeft(step.literal(), Integer.SIZE))
                : apply(LaneOp.SWAP_HALVES, value);
    }

    /** Leaves out the steps that no store depends on. */
    LaneProgram build(int rowsPerLane) {
        BitSet needed = new BitSet();
        for (int step = steps.size() - 1; step >= 0; step--) {
            if (needed.get(step) || steps.get(step).op() == LaneOp.STORE) {
                needed.set(step);
                steps.get(step).operands().forEach(needed::set);
            }
        }
        List<LaneProgram.Step> kept = new ArrayList<>();
        int[] renumbered = new int[steps.size()];
        needed.stream().forEach(number -> {
            LaneProgram.Step step = steps.get(number);
            renumbered[number] = kept.size();
            kept.add(new LaneProgram.Step(
                    step.op(),
                    step.operands().stream().map(operand -> renumbered[operand]).toList(),
                    step.literal()));
        });
        return new LaneProgram(List.copyOf(kept), List.copyOf(words), rowsPerLane);
    }

    private int numberOf(LaneProgram.Word word) {
        words.add(word);
        return words.size() - 1;
    }

    private int step(LaneOp op, List<Integer> operands, long literal) {
        return numbers.computeIfAbsent(new LaneProgram.Step(op, operands, literal), step -> {
            steps.add(step);
            return steps.size() - 1;
        });
    }
}
