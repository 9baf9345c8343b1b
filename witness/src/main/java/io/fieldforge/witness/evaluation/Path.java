package io.fieldforge.witness.evaluation;

import static io.fieldforge.witness.graph.Values.ONE;
import static io.fieldforge.witness.graph.Values.UNDEFINED;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;

/** Which inputs come to the current instruction, and what must hold for them. */
final class Path {
    private final Graph graph;

    /** A boolean. Every input runs the nodes of every path, so it decides whose guards and logs count. */
    int condition = ONE;

    /** Within a speculating call, the boolean that all of its assumptions and guards have held so far. */
    private int assumed = UNDEFINED;

    Path(Graph graph) {
        this.graph = graph;
    }

    /** An input on this path for which the boolean is false is left to the speculating call's region, or else to the module. */
    void require(int holds) {
        int implied = graph.apply(Op.OR, holds, graph.not(condition));
        if (implied == UNDEFINED) {
            throw new Dynamic("it tests a variable that has no value");
        }
        if (isSpeculating()) {
            assumed = graph.apply(Op.AND, assumed, implied);
        } else {
            graph.guard(implied);
        }
    }

    /** The condition for a log or a region, which a speculating call would repeat if it were wrong. */
    int ofEffects() {
        if (isSpeculating()) {
            throw new Dynamic("it has an effect while it speculates");
        }
        return condition;
    }

    boolean isSpeculating() {
        return assumed != UNDEFINED;
    }

    void startSpeculating() {
        assumed = ONE;
    }

    /** Returns whether the speculation was right. */
    int stopSpeculating() {
        int right = assumed;
        assumed = UNDEFINED;
        return right;
    }
}
