package io.fieldforge.limb;

import io.fieldforge.limb.Step.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Records steps, and leaves out those that add nothing. */
final class ProgramBuilder {
    private final Radix radix;
    private final int wordBits;
    private final List<Step> steps = new ArrayList<>();
    private int operands;
    private int temporaries;
    private boolean carrying;

    ProgramBuilder(Radix radix, int wordBits) {
        this.radix = radix;
        this.wordBits = wordBits;
    }

    /** Declares the next operand. */
    List<Value> operand() {
        int operand = operands++;
        return IntStream.range(0, radix.limbs())
                .<Value>mapToObj(limb -> new Value.Input(operand, limb))
                .toList();
    }

    /** Declares the next operand, which is two numbers, one after the other. */
    List<List<Value>> pairOperand() {
        int operand = operands++;
        return IntStream.range(0, 2 * radix.limbs())
                .<Value>mapToObj(limb -> new Value.Input(operand, limb))
                .gather(Gatherers.windowFixed(radix.limbs()))
                .toList();
    }

    List<Value> modulus() {
        return Arrays.stream(radix.split(radix.modulus()))
                .<Value>mapToObj(Value.Constant::new)
                .toList();
    }

    /** A step that neither reads nor disturbs the carry flag. */
    Value plain(Op op, Value... inputs) {
        boolean sum = op == Op.ADD || op == Op.OR;
        if (sum && (isZero(inputs[0]) || isZero(inputs[1]))) {
            return isZero(inputs[0]) ? inputs[1] : inputs[0];
        }
        Value.Temporary output = new Value.Temporary(temporaries++);
        steps.add(new Step(op, List.of(inputs), List.of(output), false, false));
        return output;
    }

    Value plain(Op op, Value a, long constant) {
        return plain(op, a, new Value.Constant(constant));
    }

    /** The next link of a carry chain: it takes the pending carry, and leaves one if the chain {@code continues}. */
    Value chained(Op op, Value a, Value b, boolean continues) {
        if (op == Op.ADD && !carrying && (isZero(a) || isZero(b))) {
            return isZero(a) ? b : a;
        }
        return link(op, List.of(a, b), 1, continues).getFirst();
    }

    /** The next link of a chain of wide products. With no high addend the sum cannot overflow. */
    List<Value.Temporary> multiplyAdd(Value a, Value b, Value low, Value high, boolean continues) {
        return link(Op.MULTIPLY_ADD, List.of(a, b, low, high), 2, continues && !isZero(high));
    }

    /** The sum or difference of the first {@code length} limbs of two numbers. */
    List<Value> chain(Op op, List<Value> a, List<Value> b, int length, boolean carryOut) {
        List<Value> result = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            result.add(chained(op, a.get(i), b.get(i), carryOut || i + 1 < length));
        }
        return result;
    }

    LimbProgram build(List<Value> result) {
        return new LimbProgram(wordBits, operands, List.copyOf(steps), List.copyOf(result));
    }

    private List<Value.Temporary> link(Op op, List<Value> inputs, int words, boolean carryOut) {
        List<Value.Temporary> outputs = IntStream.range(temporaries, temporaries + words)
                .mapToObj(Value.Temporary::new)
                .toList();
        temporaries += words;
        steps.add(new Step(op, inputs, outputs, carrying, carryOut));
        carrying = carryOut;
        return outputs;
    }

    private static boolean isZero(Value value) {
        return value.equals(Value.ZERO);
    }
}
