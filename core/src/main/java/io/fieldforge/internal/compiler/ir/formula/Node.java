package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.List;

/** One value of a {@link Formula}. */
public sealed interface Node {
    /** What an operation computes from its operands a, b, c and d. */
    enum Op {
        ADD,
        SUBTRACT,
        NEGATE,
        MULTIPLY,
        SQUARE,
        /** a·b + c·d, which can share one reduction. Only {@link Formula#fused} makes it. */
        SUM_OF_PRODUCTS
    }

    /** The numbers of the earlier nodes that this one reads. */
    default List<Integer> operands() {
        return List.of();
    }

    record Input(int index) implements Node {}

    /** An integer from 0 to p − 1. */
    record Constant(BigInteger value) implements Node {}

    record Operation(Op op, List<Integer> operands) implements Node {}
}
