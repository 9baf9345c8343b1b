package io.fieldforge.internal.compiler.ir.limb;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Inversion by Bernstein and Yang's division steps ("Fast constant-time gcd computation and modular inversion"), in variable time.
 *
 * <p>The state is four signed numbers in 30-bit limbs, one after another: g, f, e and d. Throughout, d·a ≡ f·R² and e·a ≡ g·R².
 * A caller takes {@link #start}; then, until g is zero, {@link #matrix} and {@link #apply}; and then {@link #finish}. By then f is ±1,
 * so ±d is the inverse in Montgomery form, or zero for zero. Every limb fits in 32 bits with its sign.
 */
public final class DivisionSteps {
    /** The words of a matrix: u, v, q, r, and last δ, which starts at 1. */
    public static final int MATRIX_WORDS = 5;

    private static final int BITS = 30;

    private final Radix radix;
    private final ProgramBuilder program;

    private record State(List<Value> g, List<Value> f, List<Value> e, List<Value> d) {
        List<Value> words() {
            return Stream.of(g, f, e, d).flatMap(List::stream).toList();
        }
    }

    private DivisionSteps(BigInteger modulus, int wordBits) {
        radix = new Radix(modulus, BITS, limbs(modulus));
        program = new ProgramBuilder(radix, wordBits);
    }

    /** The limbs of each number of the state. */
    public static int limbs(BigInteger modulus) {
        return Math.ceilDiv(modulus.bitLength() + 2, BITS);
    }

    /** From an element in these limbs to the state. */
    public static LimbProgram start(Radix packed) {
        DivisionSteps steps = new DivisionSteps(packed.modulus(), Long.SIZE);
        Radix signed = steps.radix;
        List<Value> element = steps.program.repack(steps.program.operand(packed.limbs()), packed, signed, 0);
        List<Value> radixSquared =
                ProgramBuilder.constants(signed.split(packed.toMontgomery(packed.toMontgomery(BigInteger.ONE))));
        return steps.program.build(new State(
                        element, steps.program.modulus(), radixSquared, Collections.nCopies(signed.limbs(), Value.ZERO))
                .words());
    }

    /** From the state and the last matrix to the matrix of the next thirty steps. It works in words of 32 bits or 64. */
    public static LimbProgram matrix(BigInteger modulus, int wordBits) {
        DivisionSteps steps = new DivisionSteps(modulus, wordBits);
        ProgramBuilder program = steps.program;
        State state = steps.state();
        Value delta = program.operand(MATRIX_WORDS).getLast();
        Value one = new Value.Constant(1);
        // The low limb of f or g, and what multiples of the first f and g it is made of.
        List<Value> upper = List.of(state.f.getFirst(), one, Value.ZERO);
        List<Value> lower = List.of(state.g.getFirst(), Value.ZERO, one);
        for (int step = 0; step < BITS; step++) {
            Value odd = steps.negated(program.plain(Step.Op.AND, lower.getFirst(), 1));
            Value swap = program.plain(Step.Op.AND, odd, program.signMask(steps.negated(delta)));
            lower = program.limbwise(
                    Step.Op.ADD,
                    lower,
                    steps.masked(
                            upper.stream()
                                    .map(word -> steps.negatedIf(swap, word))
                                    .toList(),
                            odd));
            upper = program.limbwise(Step.Op.ADD, upper, steps.masked(lower, swap));
            // g is halved. The matrix stays whole, so there the other row is doubled.
            lower = List.of(program.plain(Step.Op.SHIFT_RIGHT, lower.get(0), 1), lower.get(1), lower.get(2));
            upper = List.of(
                    upper.get(0),
                    program.plain(Step.Op.SHIFT_LEFT, upper.get(1), 1),
                    program.plain(Step.Op.SHIFT_LEFT, upper.get(2), 1));
            delta = program.plain(Step.Op.ADD, steps.negatedIf(swap, delta), 1);
        }
        return program.build(List.of(upper.get(1), upper.get(2), lower.get(1), lower.get(2), delta))
                .withoutDeadSteps();
    }

    /** From the state and a matrix to the next state. */
    public static LimbProgram apply(BigInteger modulus) {
        DivisionSteps steps = new DivisionSteps(modulus, Long.SIZE);
        State old = steps.state();
        List<Value> matrix = steps.program.operand(MATRIX_WORDS);
        List<Value> upper = matrix.subList(0, 2);
        List<Value> lower = matrix.subList(2, 4);
        return steps.program
                .build(new State(
                                steps.mix(lower, old.f, old.g, Value.ZERO),
                                steps.mix(upper, old.f, old.g, Value.ZERO),
                                steps.mix(lower, old.d, old.e, steps.clearingMultiple(lower, old.d, old.e)),
                                steps.mix(upper, old.d, old.e, steps.clearingMultiple(upper, old.d, old.e)))
                        .words())
                .withoutDeadSteps();
    }

    /** From the last state to the inverse in these limbs. d lies between −2p and p. */
    public static LimbProgram finish(Radix packed) {
        DivisionSteps steps = new DivisionSteps(packed.modulus(), Long.SIZE);
        ProgramBuilder program = steps.program;
        State state = steps.state();
        Value negative = program.signMask(state.f.getLast());
        List<Value> signed = steps.lifted(state.d).stream()
                .map(limb -> steps.negatedIf(negative, limb))
                .toList();
        List<Value> inverse = steps.lifted(program.propagateCarries(signed));
        return program.build(program.repack(inverse, steps.radix, packed, 0)).withoutDeadSteps();
    }

    private State state() {
        List<List<Value>> numbers = program.operand(4 * radix.limbs()).stream()
                .gather(Gatherers.windowFixed(radix.limbs()))
                .toList();
        return new State(numbers.get(0), numbers.get(1), numbers.get(2), numbers.get(3));
    }

    /** (row₀·x + row₁·y + multiple·p) / 2^30, which must be exact. */
    private List<Value> mix(List<Value> row, List<Value> x, List<Value> y, Value multiple) {
        List<Value> result = new ArrayList<>();
        Value sum = Value.ZERO;
        for (int i = 0; i < radix.limbs(); i++) {
            sum = program.plain(Step.Op.ADD, sum, combination(row, x.get(i), y.get(i)));
            if (!multiple.equals(Value.ZERO)) {
                sum = program.plain(
                        Step.Op.ADD,
                        sum,
                        program.plain(
                                Step.Op.MULTIPLY_LOW,
                                multiple,
                                program.modulus().get(i)));
            }
            result.add(program.plain(Step.Op.AND, sum, radix.mask()));
            sum = program.plain(Step.Op.SHIFT_RIGHT_SIGNED, sum, BITS);
        }
        result.add(sum);
        return result.subList(1, result.size());
    }

    /** The multiple of p that makes row₀·d + row₁·e divisible by 2^30, and keeps the quotient between −2p and p. */
    private Value clearingMultiple(List<Value> row, List<Value> d, List<Value> e) {
        Value lift = program.plain(
                Step.Op.ADD,
                program.plain(Step.Op.AND, row.get(0), program.signMask(d.getLast())),
                program.plain(Step.Op.AND, row.get(1), program.signMask(e.getLast())));
        Value clearing = program.plain(
                Step.Op.MULTIPLY_LOW, combination(row, d.getFirst(), e.getFirst()), radix.negatedInverse());
        Value multiple = program.plain(
                Step.Op.SUBTRACT,
                lift,
                program.plain(Step.Op.AND, program.plain(Step.Op.SUBTRACT, lift, clearing), radix.mask()));
        // This changes nothing, but shows a GPU's compiler that a product of 32-bit words will do.
        return program.plain(
                Step.Op.SHIFT_RIGHT_SIGNED, program.plain(Step.Op.SHIFT_LEFT, multiple, Integer.SIZE), Integer.SIZE);
    }

    private Value combination(List<Value> row, Value x, Value y) {
        return program.plain(
                Step.Op.ADD,
                program.plain(Step.Op.MULTIPLY_LOW, row.get(0), x),
                program.plain(Step.Op.MULTIPLY_LOW, row.get(1), y));
    }

    /** x + p if x is negative, and else x. */
    private List<Value> lifted(List<Value> x) {
        return program.propagateCarries(
                program.limbwise(Step.Op.ADD, x, masked(program.modulus(), program.signMask(x.getLast()))));
    }

    private List<Value> masked(List<Value> words, Value mask) {
        return words.stream()
                .map(word -> program.plain(Step.Op.AND, word, mask))
                .toList();
    }

    private Value negated(Value word) {
        return program.plain(Step.Op.SUBTRACT, Value.ZERO, word);
    }

    private Value negatedIf(Value mask, Value word) {
        return program.plain(Step.Op.SUBTRACT, program.plain(Step.Op.XOR, word, mask), mask);
    }
}
