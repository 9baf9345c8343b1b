package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.lifting.Procedure;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * A branch on the inputs takes both arms from the same state, and then selects between what they wrote. So the graph stays a straight
 * line that is right for every input. An arm that only fails becomes a guard.
 */
final class Branches {
    /** An arm that no input takes may never end, so one outermost branch has only so many turns of loops and calls. */
    private static final int MAX_TURNS = 1 << 23;

    /** All branches together have this many, which take some seconds. */
    private static final long MAX_TURNS_IN_ALL = 1L << 27;

    private final Interpreter interpreter;
    private final Graph graph;
    private final CellMemory memory;
    private final Path path;
    private int depth;
    private int turns;
    private long turnsInAll;

    /** The state in which an arm came to its end. */
    @SuppressWarnings("ArrayRecordComponent") // It is a copy, and arms are not compared.
    private record Arm(int condition, Map<Integer, Long> changes, long[] locals) {}

    Branches(Interpreter interpreter) {
        this.interpreter = interpreter;
        graph = interpreter.graph;
        memory = interpreter.memory;
        path = interpreter.path;
    }

    void spend(int more) {
        turns = depth == 0 ? 0 : turns + more;
        turnsInAll += depth == 0 ? 0 : more;
        if (turns > MAX_TURNS || (depth > 0 && turnsInAll > MAX_TURNS_IN_ALL)) {
            turns = 0;
            throw new Dynamic("a branch on the inputs is too long").forOutermostCall();
        }
    }

    /** Runs the IF at {@code at}. Returns where to go on, or NO_STOP if no input does. */
    int takeBoth(Frame frame, int at, int condition) {
        int[] code = frame.procedure.code();
        if (code[at + 6] == Procedure.FAIL) {
            path.require(graph.not(condition));
            return code[at + 4];
        }
        int before = path.condition;
        int exits = frame.exits.size();
        CellMemory.Checkpoint fork = memory.watch(memory.stackPointer());
        turns = depth++ == 0 ? 0 : turns;
        try {
            Optional<Arm> then = arm(frame, fork, graph.apply(Op.AND, before, condition), at + 6, code[at + 3]);
            Optional<Arm> otherwise =
                    arm(frame, fork, graph.apply(Op.AND, before, graph.not(condition)), code[at + 4], code[at + 5]);
            if (then.isEmpty() && otherwise.isEmpty()) {
                return Interpreter.NO_STOP;
            }
            Arm first = then.orElseGet(otherwise::get);
            Arm second = otherwise.orElse(first);
            memory.merge(condition, first.changes, second.changes);
            Arrays.setAll(frame.locals, i -> first.locals[i] == second.locals[i] ? first.locals[i] : Integers.UNKNOWN);
            // The inputs that have returned do not go on.
            path.condition =
                    frame.exits.size() == exits ? before : graph.apply(Op.OR, first.condition, second.condition);
            return code[at + 5];
        } finally {
            depth--;
            memory.release(fork);
        }
    }

    /** Runs an arm, and goes back to the state before it. */
    private Optional<Arm> arm(Frame frame, CellMemory.Checkpoint fork, int condition, int start, int stop) {
        long[] locals = frame.locals.clone();
        path.condition = condition;
        Outcome outcome = interpreter.run(frame, start, stop);
        if (outcome == Outcome.RETURNED) {
            interpreter.calls.noteExit(frame);
        }
        Optional<Arm> arm = outcome == Outcome.REACHED
                ? Optional.of(new Arm(path.condition, memory.changes(fork, fork.limit()), frame.locals.clone()))
                : Optional.empty();
        memory.undo(fork);
        memory.forgetFreeStack();
        System.arraycopy(locals, 0, frame.locals, 0, locals.length);
        return arm;
    }
}
