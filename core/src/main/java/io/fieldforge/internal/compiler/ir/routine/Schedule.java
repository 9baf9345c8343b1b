package io.fieldforge.internal.compiler.ir.routine;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A formula over a prime field as operations from memory to memory, for elements that are too wide for registers. Values in between
 * are in slots of a scratch area, which are used again once they are dead.
 *
 * @param constants the integers that the operations read, such as the zero that a negation subtracts from
 */
public record Schedule(List<Instruction> instructions, int scratchSlots, List<BigInteger> constants) {
    /** The operand of a place in the scratch area. */
    public static final int SCRATCH = -1;

    /** The operand of a place among the constants. */
    public static final int CONSTANTS = -2;

    /** An operation, or a copy if {@code op} is null. A negation has become a subtraction. The target may be a source. */
    public record Instruction(Node.@Nullable Op op, Layout.Place target, List<Layout.Place> sources) {}

    public static Schedule of(Formula formula, Layout layout) {
        return new Planner(formula, layout).plan();
    }

    /** The constants in Montgomery form, one after another. */
    public long[] constantWords(Radix radix) {
        return constants.stream()
                .flatMapToLong(value -> LongStream.of(radix.split(radix.toMontgomery(value))))
                .toArray();
    }

    private static final class Planner {
        private final Formula formula;
        private final Layout layout;
        private final int[] lastReaders;
        private final List<Instruction> instructions = new ArrayList<>();
        private final List<BigInteger> constants = new ArrayList<>();
        private final List<Layout.Place> places = new ArrayList<>();
        private final Deque<Layout.Place> freeSlots = new ArrayDeque<>();

        /** For each offset, the last node that reads an input there. */
        private final Map<Integer, Integer> lastReadAtOffset = new HashMap<>();

        private int slots;

        Planner(Formula formula, Layout layout) {
            this.formula = formula;
            this.layout = layout;
            this.lastReaders = formula.lastReaders();
            for (int node = 0; node < lastReaders.length; node++) {
                if (formula.nodes().get(node) instanceof Node.Input(int index)) {
                    lastReadAtOffset.merge(layout.inputs().get(index).offset(), lastReaders[node], Math::max);
                }
            }
        }

        Schedule plan() {
            for (int node = 0; node < lastReaders.length; node++) {
                places.add(
                        switch (formula.nodes().get(node)) {
                            case Node.Input(int index) ->
                                lastReaders[node] == lastReaders.length
                                        ? saved(layout.inputs().get(index))
                                        : layout.inputs().get(index);
                            case Node.Constant(BigInteger value) -> constant(value);
                            case Node.Operation operation -> emit(node, operation);
                        });
            }
            for (int i = 0; i < formula.outputs().size(); i++) {
                Layout.Place value = places.get(formula.outputs().get(i));
                if (!value.equals(layout.outputs().get(i))) {
                    instructions.add(new Instruction(null, layout.outputs().get(i), List.of(value)));
                }
            }
            return new Schedule(instructions, slots, constants);
        }

        private Layout.Place emit(int node, Node.Operation operation) {
            List<Layout.Place> sources =
                    operation.operands().stream().map(places::get).toList();
            operation.operands().stream()
                    .distinct()
                    .filter(operand -> lastReaders[operand] == node)
                    .map(places::get)
                    .filter(place -> place.operand() == SCRATCH)
                    .forEach(freeSlots::push);
            int result = formula.outputs().indexOf(node);
            // A result goes straight to its place, unless an input that may lie there is still to be read.
            boolean direct = result >= 0
                    && lastReadAtOffset.getOrDefault(
                                    layout.outputs().get(result).offset(), 0)
                            <= node;
            Layout.Place target = direct ? layout.outputs().get(result) : slot();
            instructions.add(
                    operation.op() == Node.Op.NEGATE
                            ? new Instruction(
                                    Node.Op.SUBTRACT, target, List.of(constant(BigInteger.ZERO), sources.getFirst()))
                            : new Instruction(operation.op(), target, sources));
            return target;
        }

        /** An input that is also a result must outlast the writing of the others. */
        private Layout.Place saved(Layout.Place input) {
            instructions.add(new Instruction(null, slot(), List.of(input)));
            return instructions.getLast().target;
        }

        private Layout.Place constant(BigInteger value) {
            if (!constants.contains(value)) {
                constants.add(value);
            }
            return new Layout.Place(CONSTANTS, constants.indexOf(value));
        }

        private Layout.Place slot() {
            return freeSlots.isEmpty() ? new Layout.Place(SCRATCH, slots++) : freeSlots.pop();
        }
    }
}
