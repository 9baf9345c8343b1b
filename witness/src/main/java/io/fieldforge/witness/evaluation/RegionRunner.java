package io.fieldforge.witness.evaluation;

import io.fieldforge.spi.Watch;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Operators;
import io.fieldforge.witness.graph.Region;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Interprets a region for one input. It throws {@link NotSpecialised} if the region fails, or strays from what it was given. */
public record RegionRunner(Supplier<LiftedModule> modules, int pages, long memoryLimit, Watch watch) {
    private static final int BYTES_PER_NODE = 32;
    private static final long MAX_BYTES = 256 << 20;
    private static final int MEMO_BITS = 4;

    /** Returns the value of each of its outputs, or null for one that has none. */
    public List<@Nullable BigInteger> run(Region region, List<BigInteger> inputs, Consumer<String> log) {
        LiftedModule module = modules.get();
        Graph graph = new Graph(
                new Operators(module.modulus()), (int) (Math.min(memoryLimit, MAX_BYTES) / BYTES_PER_NODE), MEMO_BITS);
        CellMemory memory = new CellMemory(module, graph, pages, memoryLimit, 0);
        for (int i = 0; i < region.words().length; i += 2) {
            memory.store(region.words()[i], Integer.BYTES, region.words()[i + 1]);
        }
        for (int i = 0; i < inputs.size(); i++) {
            memory.write(region.inputs()[i], graph.constant(inputs.get(i)));
        }
        int stackPointer = memory.stackPointer();
        Set<Integer> changed = interpret(new Interpreter(module, graph, memory, watch), region);
        IntStream.of(region.outputs()).forEach(changed::remove);
        changed.remove(module.sharedCell());
        if (changed.stream().anyMatch(memory::isCell) || memory.stackPointer() != stackPointer) {
            throw new NotSpecialised("a region changed more than its outputs");
        }
        replayEffects(graph, log);
        List<@Nullable BigInteger> outputs = new ArrayList<>();
        IntStream.of(region.outputs())
                .map(memory::read)
                .forEach(value -> outputs.add(Values.isConstant(value) ? graph.residueOf(value) : null));
        return outputs;
    }

    /** Returns the addresses under the stack pointer that it wrote. */
    private static Set<Integer> interpret(Interpreter interpreter, Region region) {
        Frame frame = new Frame(interpreter.module, region.function());
        int[] locals = region.locals();
        Arrays.setAll(
                frame.locals, i -> locals[2 * i] == 0 ? Integers.UNKNOWN : Integer.toUnsignedLong(locals[2 * i + 1]));
        CellMemory memory = interpreter.memory;
        int limit = memory.stackPointer();
        Set<Integer> changed = new HashSet<>();
        boolean isCall = region.exit() == Region.CALL;
        do {
            CellMemory.Checkpoint turn = memory.watch(limit);
            Outcome outcome = interpreter.run(frame, isCall ? 0 : region.exit() + Interpreter.EXIT_INTS, region.exit());
            if (outcome != (isCall ? Outcome.RETURNED : Outcome.REACHED) || frame.result != 0) {
                throw new NotSpecialised("a region failed");
            }
            changed.addAll(memory.changes(turn, limit).keySet());
            memory.release(turn);
        } while (!isCall && Integers.known(frame.operand(region.exit() + 1)) == 0);
        return changed;
    }

    /** With every value known, the only nodes are logs, unless something failed. */
    private static void replayEffects(Graph graph, Consumer<String> log) {
        for (int index = 1; index < graph.size(); index++) {
            int node = Values.ofNode(index);
            log.accept(
                    switch (graph.op(node)) {
                        case LOG_VALUE -> graph.residueOf(graph.b(node)).toString();
                        case LOG_TEXT -> graph.texts().get(Values.numberOf(graph.b(node)));
                        default -> throw new NotSpecialised("a region failed");
                    });
        }
    }
}
