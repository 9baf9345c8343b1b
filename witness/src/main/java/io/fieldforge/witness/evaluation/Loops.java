package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** A loop whose test depends on the inputs. In a function, it is the call's trouble. In a template, the rest of the loop becomes a region. */
final class Loops {
    private final Interpreter interpreter;
    private final Graph graph;
    private final CellMemory memory;
    private final Path path;

    Loops(Interpreter interpreter) {
        this.interpreter = interpreter;
        graph = interpreter.graph;
        memory = interpreter.memory;
        path = interpreter.path;
    }

    /** Brings about the state after the loop whose EXIT is at {@code exit}. The boolean says whether that is taken now. */
    void finish(Frame frame, int exit, int leaves) {
        int stays = graph.not(leaves);
        if (interpreter.calls.isWithinOne()) {
            Dynamic trouble = new Dynamic("a loop depends on the inputs");
            if (!graph.is(stays, Op.EQUAL) || graph.isBoolean(graph.a(stays))) {
                throw trouble;
            }
            if (!path.isSpeculating()) {
                throw trouble.forSpeculation();
            }
            path.require(leaves);
            return;
        }
        // A turn is tried with all that earlier turns changed as unknown, until it changes nothing more.
        NavigableSet<Integer> written = new TreeSet<>();
        long[] locals = frame.locals.clone();
        Set<Integer> read = new TreeSet<>();
        boolean[] grew = {true};
        while (grew[0]) {
            read.addAll(memory.trace(memory.stackPointer(), () -> grew[0] = tryTurn(frame, exit, written, locals)));
        }
        read.addAll(written);
        List<Integer> cells = written.stream().filter(memory::isCell).toList();
        int condition = graph.apply(Op.AND, path.ofEffects(), stays);
        new Regions(interpreter).add(frame, exit, condition, read, cells, true);
        written.stream()
                .filter(address -> !memory.isCell(address) && address != CellMemory.STACK_POINTER)
                .forEach(memory::makeUnknown);
        System.arraycopy(locals, 0, frame.locals, 0, locals.length);
    }

    /** Adds to the written addresses and to the unknown locals, says whether they grew, and leaves no other trace. */
    private boolean tryTurn(Frame frame, int exit, Set<Integer> written, long[] locals) {
        long[] before = frame.locals.clone();
        int condition = path.condition;
        int size = graph.size();
        int stackPointer = memory.stackPointer();
        CellMemory.Checkpoint start = memory.watch(stackPointer);
        written.stream().filter(address -> address != CellMemory.STACK_POINTER).forEach(memory::makeUnknown);
        System.arraycopy(locals, 0, frame.locals, 0, locals.length);
        if (interpreter.run(frame, exit + Interpreter.EXIT_INTS, exit) == Outcome.RETURNED) {
            throw new Dynamic("a template returns within a loop on the inputs");
        }
        boolean grew = written.addAll(memory.changes(start, stackPointer).keySet());
        for (int i = 0; i < locals.length; i++) {
            if (frame.locals[i] != locals[i] && locals[i] != Integers.UNKNOWN) {
                locals[i] = Integers.UNKNOWN;
                grew = true;
            }
        }
        memory.undo(start);
        memory.release(start);
        memory.forgetFreeStack();
        graph.dropEffects(size);
        path.condition = condition;
        System.arraycopy(before, 0, frame.locals, 0, before.length);
        return grew;
    }
}
