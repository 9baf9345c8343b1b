package io.fieldforge.internal.compiler.ir.limb;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A function from {@code operands} numbers to one number, each as limbs in words of {@code wordBits}, lowest first. */
public record LimbProgram(int wordBits, int operands, List<Step> steps, List<Value> result) {
    public int limbs() {
        return result.size();
    }

    /** One more than the highest number of a temporary. */
    public int temporaries() {
        return steps.isEmpty() ? 0 : steps.getLast().outputs().getLast().id() + 1;
    }

    /** Less the steps that the result does not need. The program must not use the carry flag. */
    LimbProgram withoutDeadSteps() {
        Set<Value> needed = new HashSet<>(result);
        List<Step> kept = new ArrayList<>();
        for (Step step : steps.reversed()) {
            if (needed.contains(step.outputs().getFirst())) {
                needed.addAll(step.inputs());
                kept.add(step);
            }
        }
        return new LimbProgram(wordBits, operands, List.copyOf(kept.reversed()), result);
    }
}
