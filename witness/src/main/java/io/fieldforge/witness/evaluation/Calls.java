package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Region;
import io.fieldforge.witness.graph.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Calls of circom's functions. A call is laid out in the graph where it can be. Otherwise it is undone and becomes a region, so that
 * it alone is interpreted for each input.
 *
 * <p>Between those lies speculation, for a loop that runs while two values are equal, such as one that skips a divisor's leading zeros.
 * That is rare, so the call is laid out as if the loop did not run, and its region serves only the inputs for which it does.
 */
final class Calls {
    private enum Way {
        LAY_OUT,
        SPECULATE,
        INTERPRET
    }

    private final Interpreter interpreter;
    private final Graph graph;
    private final CellMemory memory;
    private final Path path;

    /** For each function, the first way that has not failed for it. */
    private final Way[] ways;

    /** For each function that is running, the path's condition at its outermost call. */
    private final int[] entered;

    private int depth;

    Calls(Interpreter interpreter) {
        this.interpreter = interpreter;
        graph = interpreter.graph;
        memory = interpreter.memory;
        path = interpreter.path;
        ways = new Way[interpreter.module.procedureCount()];
        Arrays.fill(ways, Way.LAY_OUT);
        entered = new int[ways.length];
    }

    boolean isWithinOne() {
        return depth > 0;
    }

    Outcome run(Frame frame) {
        int outer = entered[frame.function];
        int condition = path.condition;
        if (outer != Values.UNDEFINED && outer != condition) {
            throw new Dynamic("its recursion depends on the inputs").forOutermostCall();
        }
        frame.base = memory.stackPointer();
        CellMemory.Checkpoint entry = memory.watch(memory.endOfArguments());
        frame.entry = entry;
        entered[frame.function] = condition;
        depth++;
        try {
            Outcome outcome = tryEachWay(frame, entry);
            if (!frame.exits.isEmpty()) {
                memory.forgetFreeStack();
            }
            return outcome;
        } finally {
            depth--;
            entered[frame.function] = outer;
            path.condition = condition;
            memory.release(entry);
        }
    }

    /** The inputs on the current path return here. */
    void noteExit(Frame frame) {
        if (frame.entry == null) {
            throw new Dynamic("a template returns within a branch on the inputs");
        }
        frame.exits.add(new Frame.Exit(path.condition, memory.changes(frame.entry, frame.base), frame.result));
    }

    private Outcome tryEachWay(Frame frame, CellMemory.Checkpoint entry) {
        long resultAddress = frame.locals[1];
        long resultSize = frame.locals[2];
        int condition = path.condition;
        int size = graph.size();
        Way way = ways[frame.function];
        way = way != Way.LAY_OUT && areConstant(frame.base, entry.limit()) ? Way.LAY_OUT : way;
        while (true) {
            try {
                if (way == Way.INTERPRET) {
                    return interpret(frame, entry);
                }
                return way == Way.SPECULATE && !path.isSpeculating() ? speculate(frame, entry) : layOut(frame, entry);
            } catch (Dynamic e) {
                if (way == Way.INTERPRET
                        || path.isSpeculating()
                        || (e.remedy() == Dynamic.Remedy.INTERPRET_OUTERMOST && depth > 1)) {
                    throw e;
                }
                way = way == Way.LAY_OUT && e.remedy() == Dynamic.Remedy.SPECULATE ? Way.SPECULATE : Way.INTERPRET;
                ways[frame.function] = way;
                memory.undo(entry);
                memory.forgetFrom(entry.limit());
                graph.dropEffects(size);
                path.condition = condition;
                restart(frame, resultAddress, resultSize);
            }
        }
    }

    private Outcome layOut(Frame frame, CellMemory.Checkpoint entry) {
        Outcome outcome = interpreter.run(frame, 0, Interpreter.NO_STOP);
        if (frame.exits.isEmpty()) {
            return outcome;
        }
        if (outcome == Outcome.RETURNED) {
            noteExit(frame);
        }
        Frame.Exit last = frame.exits.getLast();
        Map<Integer, Long> changes = last.changes();
        for (Frame.Exit exit : frame.exits.reversed()) {
            if (exit.result() != last.result()) {
                throw new Dynamic("the code that it returns depends on the inputs");
            }
            memory.undo(entry);
            memory.merge(exit.condition(), exit.changes(), changes);
            changes = memory.changes(entry, frame.base);
        }
        frame.result = last.result();
        return Outcome.RETURNED;
    }

    private Outcome speculate(Frame frame, CellMemory.Checkpoint entry) {
        long resultAddress = frame.locals[1];
        long resultSize = frame.locals[2];
        int condition = path.condition;

        Outcome outcome;
        int right;
        path.startSpeculating();
        try {
            outcome = layOut(frame, entry);
        } finally {
            right = path.stopSpeculating();
        }
        if (outcome != Outcome.RETURNED || frame.result != 0) {
            throw new Dynamic("it fails where its loop does not run");
        }
        Map<Integer, Long> laidOut = memory.changes(entry, frame.base);
        memory.undo(entry);
        restart(frame, resultAddress, resultSize);
        path.condition = graph.apply(Op.AND, condition, graph.not(right));
        interpret(frame, entry);
        Map<Integer, Long> interpreted = memory.changes(entry, frame.base);
        memory.undo(entry);
        memory.merge(right, laidOut, interpreted);
        memory.forgetFreeStack();
        return Outcome.RETURNED;
    }

    private Outcome interpret(Frame frame, CellMemory.Checkpoint entry) {
        int cellBytes = interpreter.module.cellBytes();
        int first = Integers.known(frame.locals[1]);
        int count = Integers.known(frame.locals[2]);
        if (first < 0 || count < 0 || first + (long) count * cellBytes > frame.base) {
            throw new Dynamic("a function's result is not in its caller's memory");
        }
        List<Integer> results =
                IntStream.range(0, count).mapToObj(i -> first + i * cellBytes).toList();
        // A function that returns fewer values than there is room for leaves the others as they are.
        results.forEach(memory::read);
        List<Integer> given = new ArrayList<>(results);
        IntStream.iterate(frame.base, address -> address < entry.limit(), address -> address + cellBytes)
                .forEach(given::add);
        new Regions(interpreter).add(frame, Region.CALL, path.ofEffects(), given, results, false);
        frame.result = 0;
        return Outcome.RETURNED;
    }

    private boolean areConstant(int from, int to) {
        return IntStream.iterate(from, address -> address < to, address -> address + interpreter.module.cellBytes())
                .allMatch(address -> Values.isConstant(memory.read(address)));
    }

    private static void restart(Frame frame, long resultAddress, long resultSize) {
        Arrays.fill(frame.locals, 0);
        frame.locals[1] = resultAddress;
        frame.locals[2] = resultSize;
        frame.exits.clear();
    }
}
