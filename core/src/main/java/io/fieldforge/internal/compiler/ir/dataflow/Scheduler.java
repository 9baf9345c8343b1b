package io.fieldforge.internal.compiler.ir.dataflow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * List scheduling. A step takes the earliest heavy operations that wait for no other heavy one. The light operations that they read come
 * just before it, so that few values are alive. Operations that no output depends on are left out.
 */
final class Scheduler {
    /** Without room for more slots, a step looks this many nodes ahead for each place that it has. */
    private static final int NEAR = 32;

    private final Dataflow flow;
    private final int width;
    private final int roomySlots;

    /** For each node, how often it is still to be read; and how many of its operands wait for a heavy operation. */
    private final int[] reads;

    private final int[] waiting;

    /** The readers of node n are readers[firstReader[n]] up to those of the next. */
    private final int[] firstReader;

    private final int[] readers;
    private final int[] slotOf;

    /** For a light node that is on its way into the timetable, one more than the longest chain of such nodes that it reads. */
    private final int[] depth;

    private final BitSet ready = new BitSet();
    private final Deque<Integer> dueOutputs = new ArrayDeque<>();
    private final List<List<Integer>> byDepth = new ArrayList<>();
    private final Deque<Integer> freeSlots = new ArrayDeque<>();
    private final List<Timetable.Step> steps = new ArrayList<>();
    private int slots = 1;

    Scheduler(Dataflow flow, int width, int roomySlots) {
        this.flow = flow;
        this.width = width;
        this.roomySlots = roomySlots;
        int size = flow.size();
        reads = new int[size];
        waiting = new int[size];
        slotOf = new int[size];
        depth = new int[size];
        for (int node = size - 1; node > 0; node--) {
            countOperands(node);
        }
        firstReader = new int[size + 1];
        for (int node = 0; node < size; node++) {
            firstReader[node + 1] = firstReader[node] + reads[node];
        }
        readers = new int[firstReader[size]];
        int[] next = firstReader.clone();
        for (int node = 1; node < size; node++) {
            listAsReader(node, next);
        }
    }

    Timetable run() {
        for (int node = 1; node < flow.size(); node++) {
            if (isNeeded(node) && flow.operand(node, 0) == 0 && flow.operand(node, 1) == 0) {
                becomeReady(node);
            }
        }
        for (int first = ready.nextSetBit(0); first >= 0; first = ready.nextSetBit(first)) {
            List<Integer> chosen = choose(first);
            emitLightBefore(chosen);
            emit(chosen);
            for (int node : chosen) {
                ready.clear(node);
                release(node);
            }
        }
        emitLightBefore(List.of());
        return new Timetable(flow, slots, List.copyOf(steps));
    }

    private boolean isNeeded(int node) {
        return reads[node] > 0 || flow.op(node) == Dataflow.Op.OUTPUT;
    }

    private void countOperands(int node) {
        for (int k = 0; isNeeded(node) && k < Dataflow.OPERANDS; k++) {
            if (flow.operand(node, k) > 0) {
                reads[flow.operand(node, k)]++;
                waiting[node]++;
            }
        }
    }

    private void listAsReader(int node, int[] next) {
        for (int k = 0; waiting[node] > 0 && k < Dataflow.OPERANDS; k++) {
            if (flow.operand(node, k) > 0) {
                readers[next[flow.operand(node, k)]++] = node;
            }
        }
    }

    /** A light node counts as done once it could be, and is emitted when something reads it. */
    private void becomeReady(int node) {
        if (!flow.op(node).isLight()) {
            ready.set(node);
        } else if (flow.op(node) == Dataflow.Op.OUTPUT) {
            dueOutputs.add(node);
        } else {
            release(node);
        }
    }

    private void release(int node) {
        for (int i = firstReader[node]; i < firstReader[node + 1]; i++) {
            if (--waiting[readers[i]] == 0) {
                becomeReady(readers[i]);
            }
        }
    }

    private List<Integer> choose(int first) {
        Dataflow.Op op = flow.op(first);
        int end = slots - freeSlots.size() < roomySlots ? flow.size() : first + NEAR * width;
        List<Integer> chosen = new ArrayList<>(width);
        for (int node = first;
                node >= 0 && node < end;
                node = chosen.size() < width ? ready.nextSetBit(node + 1) : -1) {
            if (flow.op(node) == op || (op.isProduct() && flow.op(node).isProduct())) {
                chosen.add(node);
            }
        }
        return chosen;
    }

    private void emitLightBefore(List<Integer> heavy) {
        while (!dueOutputs.isEmpty()) {
            collect(dueOutputs.remove());
        }
        for (int node : heavy) {
            collectOperands(node);
        }
        for (List<Integer> level : byDepth) {
            for (int from = 0; from < level.size(); from += width) {
                emit(level.subList(from, Math.min(level.size(), from + width)));
            }
            level.clear();
        }
    }

    /** Returns the node's depth, which is 0 if it has its slot. */
    private int collect(int node) {
        if (node == 0 || slotOf[node] > 0) {
            return 0;
        }
        if (depth[node] == 0) {
            depth[node] = collectOperands(node) + 1;
            if (byDepth.size() < depth[node]) {
                byDepth.add(new ArrayList<>());
            }
            byDepth.get(depth[node] - 1).add(node);
        }
        return depth[node];
    }

    private int collectOperands(int node) {
        int deepest = 0;
        for (int k = 0; k < Dataflow.OPERANDS; k++) {
            deepest = Math.max(deepest, collect(flow.operand(node, k)));
        }
        return deepest;
    }

    /** A slot is free again only after the step that last reads it. */
    private void emit(List<Integer> nodes) {
        int[] entries = new int[nodes.size() * Timetable.ENTRY];
        Dataflow.Op widest = Dataflow.Op.ADD;
        int at = 0;
        for (int node : nodes) {
            Dataflow.Op op = flow.op(node);
            widest = !op.isLight() && op.compareTo(widest) > 0 ? op : widest;
            if (op != Dataflow.Op.OUTPUT) {
                slotOf[node] = freeSlots.isEmpty() ? slots++ : freeSlots.pop();
            }
            entries[at] = op.ordinal();
            entries[at + 1] = op == Dataflow.Op.OUTPUT ? flow.literal(node) : slotOf[node];
            for (int k = 0; k < Dataflow.OPERANDS; k++) {
                entries[at + 2 + k] = slotOf[flow.operand(node, k)];
            }
            if (op == Dataflow.Op.INPUT || op == Dataflow.Op.CONSTANT) {
                entries[at + 2] = flow.literal(node);
            }
            at += Timetable.ENTRY;
        }
        steps.add(new Timetable.Step(widest, entries));
        for (int node : nodes) {
            for (int k = 0; k < Dataflow.OPERANDS; k++) {
                int operand = flow.operand(node, k);
                if (operand > 0 && --reads[operand] == 0) {
                    freeSlots.push(slotOf[operand]);
                }
            }
        }
    }
}
