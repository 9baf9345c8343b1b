package io.fieldforge.internal.compiler.ir.limb;

import io.fieldforge.internal.compiler.ir.limb.Step.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
        return operand(radix.limbs());
    }

    /** Declares the next operand, which has that many words. */
    List<Value> operand(int words) {
        return input(operands, 0, words);
    }

    /** Some words of an operand, which this declares if it is new. */
    List<Value> input(int operand, int first, int words) {
        operands = Math.max(operands, operand + 1);
        return IntStream.range(first, first + words)
                .<Value>mapToObj(limb -> new Value.Input(operand, limb))
                .toList();
    }

    static List<Value> constants(long... words) {
        return Arrays.stream(words).<Value>mapToObj(Value.Constant::new).toList();
    }

    /** The number that has the limbs of {@code from}, times 2^shift, in the limbs of {@code to}. It must not be negative. */
    List<Value> repack(List<Value> limbs, Radix from, Radix to, int shift) {
        List<Value> result = new ArrayList<>();
        for (int i = 0; i < to.limbs(); i++) {
            Value limb = Value.ZERO;
            boolean overhangs = false;
            for (int source = 0; source < limbs.size(); source++) {
                int position = source * from.limbBits() + shift - i * to.limbBits();
                if (position > -from.limbBits() && position < to.limbBits()) {
                    Value piece = limbs.get(source);
                    piece = position == 0
                            ? piece
                            : plain(position > 0 ? Op.SHIFT_LEFT : Op.SHIFT_RIGHT, piece, Math.abs(position));
                    limb = plain(Op.OR, limb, piece);
                    overhangs = position + from.limbBits() > to.limbBits();
                }
            }
            result.add(overhangs && to.limbBits() < wordBits ? plain(Op.AND, limb, to.mask()) : limb);
        }
        return result;
    }

    /** Brings every limb but the top one, which keeps the sign, into the range of the radix. */
    List<Value> propagateCarries(List<Value> signedLimbs) {
        List<Value> result = new ArrayList<>();
        Value carry = Value.ZERO;
        for (Value limb : signedLimbs.subList(0, signedLimbs.size() - 1)) {
            Value sum = plain(Op.ADD, limb, carry);
            result.add(plain(Op.AND, sum, radix.mask()));
            carry = plain(Op.SHIFT_RIGHT_SIGNED, sum, radix.limbBits());
        }
        result.add(plain(Op.ADD, signedLimbs.getLast(), carry));
        return result;
    }

    List<Value> limbwise(Op op, List<Value> a, List<Value> b) {
        return IntStream.range(0, a.size())
                .mapToObj(i -> plain(op, a.get(i), b.get(i)))
                .toList();
    }

    /** All ones if the word is negative, and else zero. */
    Value signMask(Value word) {
        return plain(Op.SHIFT_RIGHT_SIGNED, word, wordBits - 1L);
    }

    /** The limbs of {@code ifSet} where the mask is all ones, and else those of {@code ifClear}. */
    List<Value> choose(Value mask, List<Value> ifSet, List<Value> ifClear) {
        List<Value> changes = limbwise(Op.XOR, ifSet, ifClear).stream()
                .map(change -> plain(Op.AND, change, mask))
                .toList();
        return limbwise(Op.XOR, ifClear, changes);
    }

    List<Value> modulus() {
        return constants(radix.split(radix.modulus()));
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
