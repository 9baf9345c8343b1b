package io.fieldforge.internal.compiler.ir.limb;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a limb program one step at a time with PTX's rules, so that carry chains can be tested without a GPU. */
public final class Interpreter {
    private final int wordBits;
    private final long[][] operands;
    private final long[] temporaries;
    private BigInteger flag = BigInteger.ZERO;
    private Step.@Nullable Op flagSetter;

    private Interpreter(LimbProgram program, long[][] operands) {
        this.wordBits = program.wordBits();
        this.operands = operands;
        this.temporaries = new long[program.temporaries()];
    }

    public static long[] run(LimbProgram program, long[]... operands) {
        Interpreter interpreter = new Interpreter(program, operands);
        program.steps().forEach(interpreter::execute);
        return program.result().stream().mapToLong(interpreter::read).toArray();
    }

    private void execute(Step step) {
        BigInteger exact = exactResult(step, step.carryIn() ? takeFlag(step) : BigInteger.ZERO);
        for (Value.Temporary output : step.outputs()) {
            temporaries[output.id()] = exact.longValue() & (-1L >>> (64 - wordBits));
            exact = exact.shiftRight(wordBits);
        }
        if (step.carryOut()) {
            flag = exact.abs();
            flagSetter = step.op();
        }
    }

    /** A GPU keeps a borrow inverted, so a flag must not cross between additions and subtractions. */
    private BigInteger takeFlag(Step step) {
        if (flagSetter == null || (flagSetter == Step.Op.SUBTRACT) != (step.op() == Step.Op.SUBTRACT)) {
            throw new IllegalStateException(step + " reads a flag that was set by " + flagSetter);
        }
        flagSetter = null;
        return flag;
    }

    private BigInteger exactResult(Step step, BigInteger carry) {
        List<BigInteger> inputs =
                step.inputs().stream().map(value -> Radix.unsigned(read(value))).toList();
        BigInteger a = inputs.get(0);
        BigInteger b = inputs.get(1);
        return switch (step.op()) {
            case ADD -> a.add(b).add(carry);
            case SUBTRACT -> a.subtract(b).subtract(carry);
            case MULTIPLY_ADD ->
                a.multiply(b)
                        .add(inputs.get(2))
                        .add(inputs.get(3).shiftLeft(wordBits))
                        .add(carry);
            case MULTIPLY_LOW -> a.multiply(b);
            case MULTIPLY_HIGH -> a.multiply(b).shiftRight(wordBits);
            case AND -> a.and(b);
            case OR -> a.or(b);
            case XOR -> a.xor(b);
            case SHIFT_LEFT -> a.shiftLeft(b.intValue());
            case SHIFT_RIGHT -> a.shiftRight(b.intValue());
            case SHIFT_RIGHT_SIGNED ->
                BigInteger.valueOf(a.longValue() << (64 - wordBits) >> (64 - wordBits + b.intValue()));
            case ASSERT_AT_LEAST -> {
                if (a.longValue() < b.longValue()) {
                    throw new AssertionError(a + " has overflowed");
                }
                yield a;
            }
            case MINIMUM -> a.min(b);
            case SELECT -> a.signum() != 0 ? b : inputs.get(2);
        };
    }

    private long read(Value value) {
        return switch (value) {
            case Value.Input input -> operands[input.operand()][input.limb()];
            case Value.Temporary temporary -> temporaries[temporary.id()];
            case Value.Constant constant -> constant.bits();
        };
    }
}
