package io.fieldforge.witness.evaluation;

import static io.fieldforge.witness.lifting.Procedure.CALL;
import static io.fieldforge.witness.lifting.Procedure.COPY;
import static io.fieldforge.witness.lifting.Procedure.EXIT;
import static io.fieldforge.witness.lifting.Procedure.FAIL;
import static io.fieldforge.witness.lifting.Procedure.FIELD;
import static io.fieldforge.witness.lifting.Procedure.FROM_INT;
import static io.fieldforge.witness.lifting.Procedure.GROW;
import static io.fieldforge.witness.lifting.Procedure.IF;
import static io.fieldforge.witness.lifting.Procedure.INTEGER;
import static io.fieldforge.witness.lifting.Procedure.IS_ZERO;
import static io.fieldforge.witness.lifting.Procedure.JOIN;
import static io.fieldforge.witness.lifting.Procedure.LINEAR;
import static io.fieldforge.witness.lifting.Procedure.LOAD;
import static io.fieldforge.witness.lifting.Procedure.LOG_TEXT;
import static io.fieldforge.witness.lifting.Procedure.LOG_VALUE;
import static io.fieldforge.witness.lifting.Procedure.REPEAT;
import static io.fieldforge.witness.lifting.Procedure.RETURN;
import static io.fieldforge.witness.lifting.Procedure.STORE;
import static io.fieldforge.witness.lifting.Procedure.TEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.spi.Watch;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.FieldFunction;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.io.ByteArrayOutputStream;

/**
 * Runs procedures on values that may be nodes of a graph. Whatever is known is done at once, so loop counters, addresses and copies
 * leave no trace. Where all is known, this is a plain interpreter. Otherwise it turns to {@link Branches}, {@link Loops},
 * {@link Calls} and {@link Indexing}.
 */
final class Interpreter {
    static final int EXIT_INTS = 4;
    static final int NO_STOP = -1;

    private static final FieldFunction[] FUNCTIONS = FieldFunction.values();
    private static final int TURNS_PER_CHECK = 1 << 12;
    private static final int MAX_MESSAGE_BYTES = 256;

    final LiftedModule module;
    final Graph graph;
    final CellMemory memory;
    final Path path;
    final Calls calls;
    private final Branches branches;
    private final Loops loops;
    private final Indexing indexing;
    private final FieldSteps steps;
    private final Watch watch;
    private int turns;

    Interpreter(LiftedModule module, Graph graph, CellMemory memory, Watch watch) {
        this.module = module;
        this.graph = graph;
        this.memory = memory;
        this.watch = watch;
        path = new Path(graph);
        steps = new FieldSteps(graph, path);
        calls = new Calls(this);
        branches = new Branches(this);
        loops = new Loops(this);
        indexing = new Indexing(this);
    }

    /** Calls an export, as the host would. */
    long call(int function, long... arguments) {
        Frame frame = new Frame(module, function, arguments);
        if (run(frame, 0, NO_STOP) != Outcome.RETURNED) {
            throw new NotSpecialised("it fails, or does something unusual");
        }
        return frame.result;
    }

    /** Runs from one instruction until the JOIN or EXIT at {@code stop}, which is left undone. */
    Outcome run(Frame frame, int start, int stop) {
        int[] code = frame.procedure.code();
        long[] locals = frame.locals;
        for (int at = start; ; ) {
            switch (code[at]) {
                case LINEAR -> {
                    locals[code[at + 1]] = Integers.linear(
                            graph,
                            locals[code[at + 2]],
                            code[at + 3],
                            locals[code[at + 4]],
                            code[at + 5],
                            code[at + 6]);
                    at += 7;
                }
                case COPY -> {
                    write(frame, at + 1, read(frame, at + 3));
                    at += 5;
                }
                case FIELD -> {
                    field(frame, at);
                    at += 8;
                }
                case TEST -> {
                    locals[code[at + 1]] = test(frame, at);
                    at += 7;
                }
                case IS_ZERO -> {
                    locals[code[at + 1]] = isZero(frame.operand(at + 2));
                    at += 4;
                }
                case IF -> {
                    long condition = frame.operand(at + 1);
                    if (Integers.isKnown(condition)) {
                        at = condition != 0 ? at + 6 : code[at + 4];
                    } else {
                        at = branches.takeBoth(frame, at, Integers.condition(graph, condition));
                        if (at == NO_STOP) {
                            return Outcome.DEAD;
                        }
                    }
                }
                case JOIN -> {
                    if (at == stop) {
                        return Outcome.REACHED;
                    }
                    at = code[at + 1];
                }
                case EXIT -> {
                    if (at == stop) {
                        return Outcome.REACHED;
                    }
                    long condition = frame.operand(at + 1);
                    if (!Integers.isKnown(condition)) {
                        loops.finish(frame, at, Integers.condition(graph, condition));
                    }
                    at = condition != 0 ? code[at + 3] : at + EXIT_INTS;
                }
                case REPEAT -> {
                    countTurn();
                    at = code[at + 1];
                }
                case CALL -> {
                    if (!call(frame, at)) {
                        return Outcome.DEAD;
                    }
                    at += 6 + 2 * code[at + 5];
                }
                case RETURN -> {
                    frame.result = frame.operand(at + 1);
                    return Outcome.RETURNED;
                }
                case FAIL -> {
                    path.require(Values.ZERO);
                    return Outcome.DEAD;
                }
                default -> at = rareStep(frame, at);
            }
        }
    }

    /** Returns where the next instruction is. */
    private int rareStep(Frame frame, int at) {
        int[] code = frame.procedure.code();
        switch (code[at]) {
            case INTEGER -> {
                frame.locals[code[at + 1]] =
                        Integers.apply(graph, code[at + 2], frame.operand(at + 3), frame.operand(at + 5));
                return at + 7;
            }
            case LOAD -> {
                long address = frame.operand(at + 3);
                frame.locals[code[at + 1]] = Integers.isKnown(address)
                        ? memory.load((int) address, code[at + 2])
                        : indexing.load(address, code[at + 2]);
                return at + 5;
            }
            case STORE -> {
                memory.store(
                        Integers.known(frame.operand(at + 2)), code[at + 1], Integers.known(frame.operand(at + 4)));
                return at + 6;
            }
            case GROW -> {
                frame.locals[code[at + 1]] = memory.grow(Integers.known(frame.operand(at + 2)));
                return at + 4;
            }
            case FROM_INT -> {
                long integer = frame.operand(at + 3);
                int signedPart = (int) integer;
                write(frame, at + 1, graph.apply(Op.ADD, Integers.node(integer), graph.constant(signedPart)));
                return at + 5;
            }
            case LOG_TEXT -> graph.log(path.ofEffects(), message());
            case LOG_VALUE -> {
                graph.log(path.ofEffects(), memory.read(module.sharedCell()));
                if (module.logsSingleValues()) {
                    graph.log(path.ofEffects(), "\n");
                }
            }
            default -> throw new IllegalStateException("no instruction is of the kind " + code[at]);
        }
        return at + 1;
    }

    private void field(Frame frame, int at) {
        long result = frame.operand(at + 2);
        // The library may write part of a result before it has read its operands.
        if (result == frame.operand(at + 4) || result == frame.operand(at + 6)) {
            throw new NotSpecialised("a result lies on its own operand");
        }
        int function = frame.procedure.code()[at + 1];
        write(frame, at + 2, steps.apply(FUNCTIONS[function], read(frame, at + 4), read(frame, at + 6)));
    }

    private long test(Frame frame, int at) {
        FieldFunction function = FUNCTIONS[frame.procedure.code()[at + 2]];
        int a = read(frame, at + 3);
        int b = function == FieldFunction.ARE_EQUAL ? read(frame, at + 5) : Values.ZERO;
        return Integers.of(graph, steps.apply(function, a, b));
    }

    private long isZero(long integer) {
        if (Integers.isKnown(integer)) {
            return integer == 0 ? 1 : 0;
        }
        return Integers.of(graph, graph.not(Integers.condition(graph, integer)));
    }

    /** Says whether any input comes back from the call. */
    private boolean call(Frame caller, int at) {
        countTurn();
        int[] code = caller.procedure.code();
        int target = Integers.known(caller.operand(at + 3));
        Frame callee = new Frame(module, code[at + 2] != 0 ? module.inTable(target) : target);
        for (int i = 0; i < code[at + 5] && i + 1 < callee.locals.length; i++) {
            callee.locals[i + 1] = caller.operand(at + 6 + 2 * i);
        }
        Outcome outcome = callee.procedure.isFunction() ? calls.run(callee) : run(callee, 0, NO_STOP);
        caller.locals[code[at + 1]] = callee.result;
        return outcome == Outcome.RETURNED;
    }

    private int read(Frame frame, int operand) {
        long address = frame.operand(operand);
        return Integers.isKnown(address) ? memory.read((int) address) : indexing.read(address);
    }

    private void write(Frame frame, int operand, int value) {
        long address = frame.operand(operand);
        if (Integers.isKnown(address)) {
            memory.write((int) address, value);
        } else {
            indexing.write(frame, address, value);
        }
    }

    private String message() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next; (next = Integers.known(call(module.exported("getMessageChar")))) != 0; text.write(next)) {
            if (text.size() > MAX_MESSAGE_BYTES) {
                throw new NotSpecialised("a message has no end");
            }
        }
        return text.toString(UTF_8);
    }

    void countTurn() {
        if (++turns % TURNS_PER_CHECK == 0) {
            watch.checkpoint();
            branches.spend(TURNS_PER_CHECK);
        }
    }
}
