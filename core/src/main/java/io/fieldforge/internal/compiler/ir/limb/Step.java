package io.fieldforge.internal.compiler.ir.limb;

import java.util.List;

/** One instruction of a limb program. As in PTX, a single flag carries or borrows from step to step. */
public record Step(Op op, List<Value> inputs, List<Value.Temporary> outputs, boolean carryIn, boolean carryOut) {
    /** What a step computes from its inputs a, b, c and d. Words are unsigned and wrap. */
    public enum Op {
        /** a + b + carry. */
        ADD,
        /** a − b − borrow. */
        SUBTRACT,
        /** The low and high words of a·b + (c, d) + carry. */
        MULTIPLY_ADD,
        MULTIPLY_LOW,
        MULTIPLY_HIGH,
        AND,
        OR,
        XOR,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        SHIFT_RIGHT_SIGNED,
        /** b if a is not zero, else c. */
        SELECT,
        /** The smaller of two unsigned words. */
        MINIMUM,
        /** a, which must be at least b as a signed word. */
        ASSERT_AT_LEAST
    }

    public Value input(int index) {
        return inputs.get(index);
    }
}
