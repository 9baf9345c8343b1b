package io.fieldforge.limb;

import java.util.List;

/** A function from {@code operands} numbers to one number, each as limbs in words of {@code wordBits}, lowest first. */
public record LimbProgram(int wordBits, int operands, List<Step> steps, List<Value> result) {
    public int limbs() {
        return result.size();
    }

    public int temporaries() {
        return steps.stream().mapToInt(step -> step.outputs().size()).sum();
    }
}
