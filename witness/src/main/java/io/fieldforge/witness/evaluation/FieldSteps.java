package io.fieldforge.witness.evaluation;

import static io.fieldforge.witness.graph.Values.ZERO;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.lifting.FieldFunction;

/** What each function of circom's field library is, in the operations of the graph. */
record FieldSteps(Graph graph, Path path) {
    /** A function of one operand has it as a. */
    int apply(FieldFunction function, int a, int b) {
        return switch (function) {
            case ADD -> graph.apply(Op.ADD, a, b);
            case SUBTRACT -> graph.apply(Op.SUBTRACT, a, b);
            case MULTIPLY -> graph.apply(Op.MULTIPLY, a, b);
            case NEGATE -> graph.apply(Op.SUBTRACT, ZERO, a);
            case DIVIDE -> graph.apply(Op.MULTIPLY, a, graph.apply(Op.INVERSE, b, ZERO));
            case POWER -> graph.apply(Op.POWER, a, b);
            case QUOTIENT -> graph.apply(Op.QUOTIENT, a, divisor(b));
            case REMAINDER -> graph.apply(Op.REMAINDER, a, divisor(b));
            case SHIFT_LEFT -> graph.apply(Op.SHIFT_LEFT, a, b);
            case SHIFT_RIGHT -> graph.apply(Op.SHIFT_RIGHT, a, b);
            case AND -> graph.apply(Op.AND, a, b);
            case OR -> graph.apply(Op.OR, a, b);
            case XOR -> graph.apply(Op.XOR, a, b);
            case COMPLEMENT -> graph.apply(Op.COMPLEMENT, a, ZERO);
            case EQUAL, ARE_EQUAL -> graph.apply(Op.EQUAL, a, b);
            case NOT_EQUAL -> graph.not(graph.apply(Op.EQUAL, a, b));
            case LESS -> graph.apply(Op.LESS, a, b);
            case GREATER -> graph.apply(Op.LESS, b, a);
            case LESS_OR_EQUAL -> graph.not(graph.apply(Op.LESS, b, a));
            case GREATER_OR_EQUAL -> graph.not(graph.apply(Op.LESS, a, b));
            case LOGICAL_AND -> graph.apply(Op.AND, graph.truth(a), graph.truth(b));
            case LOGICAL_OR -> graph.apply(Op.OR, graph.truth(a), graph.truth(b));
            case LOGICAL_NOT -> graph.not(a);
            case IS_TRUE -> graph.truth(a);
            case TO_INT -> graph.apply(Op.TO_INT, a, ZERO);
            case COPY, COPY_WORDS, ZERO_WORDS, NORMALISE ->
                throw new IllegalArgumentException(function + " is lifted away");
        };
    }

    /** The library traps on an integer division by zero. */
    private int divisor(int value) {
        path.require(graph.truth(value));
        return value;
    }
}
