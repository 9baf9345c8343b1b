package io.fieldforge.witness.tape;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The order of a graph's steps. It has only the nodes that a wire or an effect needs. They go in rounds, by how many inversions in a row
 * they wait for, and each round starts with its inversions, so that those can share one.
 */
final class Schedule {
    private final Graph graph;
    private final BitSet needed = new BitSet();
    private final IntConsumer needs = this::need;

    private Schedule(Graph graph) {
        this.graph = graph;
    }

    /** Returns the nodes in order. */
    static int[] of(Graph graph, int[] wires) {
        Schedule schedule = new Schedule(graph);
        IntStream.of(wires).forEach(schedule::need);
        for (int index = graph.size() - 1; index > 0; index--) {
            int node = Values.ofNode(index);
            if (schedule.needed.get(index) || graph.op(node).isEffect()) {
                schedule.need(node);
                forOperands(graph, node, schedule.needs);
            }
        }
        return schedule.inRounds();
    }

    /** A guard of an equality takes the two sides itself. */
    static int source(Graph graph, int node) {
        return graph.op(node) == Op.GUARD && graph.is(graph.a(node), Op.EQUAL) ? graph.a(node) : node;
    }

    static void forOperands(Graph graph, int node, IntConsumer action) {
        int source = source(graph, node);
        action.accept(graph.a(source));
        action.accept(graph.b(source));
        action.accept(graph.c(source));
        if (graph.op(node).readsList()) {
            for (int item : graph.listOf(node)) {
                action.accept(item);
            }
        }
    }

    private void need(int value) {
        if (!Values.isConstant(value)) {
            needed.set(Values.indexOf(value));
        }
    }

    /** An inversion's rank is odd, and comes between those of two rounds' other nodes. */
    private int[] inRounds() {
        int[] ranks = new int[graph.size()];
        int[] latest = {0};
        IntConsumer waitFor =
                value -> latest[0] = Math.max(latest[0], Values.isConstant(value) ? 0 : ranks[Values.indexOf(value)]);
        Ints counts = new Ints();
        int ofEffects = 0;
        for (int index = needed.nextSetBit(0); index >= 0; index = needed.nextSetBit(index + 1)) {
            Op op = graph.op(Values.ofNode(index));
            // Logs keep their order, and a region might never end on an input that an earlier guard refuses.
            latest[0] = op.isEffect() && op != Op.GUARD ? ofEffects : 0;
            forOperands(graph, Values.ofNode(index), waitFor);
            int rank = (latest[0] + 1) / 2 * 2 + (op == Op.INVERSE ? 1 : 0);
            ranks[index] = rank;
            ofEffects = op.isEffect() ? Math.max(ofEffects, rank) : ofEffects;
            while (counts.size() <= rank + 1) {
                counts.add(0);
            }
            counts.set(rank + 1, counts.get(rank + 1) + 1);
        }
        int[] starts = counts.toArray();
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] order = new int[needed.cardinality()];
        for (int index = needed.nextSetBit(0); index >= 0; index = needed.nextSetBit(index + 1)) {
            order[starts[ranks[index]]++] = Values.ofNode(index);
        }
        return order;
    }
}
