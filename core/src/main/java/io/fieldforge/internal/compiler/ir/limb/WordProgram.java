package io.fieldforge.internal.compiler.ir.limb;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds a program of modular operations on whole 64-bit words with no carry flag, for the JVM. A number is in the layout of
 * every vector: times R, lowest word first, and fully reduced. A field of up to 32 bits has one word, and R = 2^32.
 */
public final class WordProgram {
    /** A product of 32 bits starts with this many steps. The last gives the whole product, and the rest read nothing else. */
    public static final int STEPS_BEFORE_REDUCTION = 3;

    private final Radix packed;
    private final ProgramBuilder program;
    private final List<Value> modulus;

    /** A sum or a difference modulo 2^(64·words), and a mask that is all ones if it wrapped around. */
    private record Wrapped(List<Value> words, Value overflow) {}

    public WordProgram(BigInteger modulus) {
        this.packed = Radix.packed(modulus, Long.SIZE);
        this.program = new ProgramBuilder(Radix.unsaturated(modulus), Long.SIZE);
        this.modulus = ProgramBuilder.constants(packed.split(modulus));
    }

    /** Whether a·b + c·d can share one reduction, and gains by it. */
    public static boolean fusesProducts(BigInteger modulus) {
        Radix words = Radix.packed(modulus, Long.SIZE);
        return words.limbs() > 1 && words.holds(2);
    }

    /** The number at a word of an operand. */
    public List<Value> input(int operand, int firstWord) {
        return program.input(operand, firstWord, packed.limbs());
    }

    public List<Value> constant(BigInteger value) {
        return ProgramBuilder.constants(packed.split(packed.toMontgomery(value)));
    }

    public List<Value> add(List<Value> a, List<Value> b) {
        if (isShort()) {
            return subtract(program.limbwise(Step.Op.ADD, a, b), modulus);
        }
        Wrapped sum = chain(Step.Op.ADD, a, b);
        Wrapped less = chain(Step.Op.SUBTRACT, sum.words, modulus);
        // A sum that wrapped around is above p, although taking p from its words borrows.
        Value underModulus = packed.holds(2) ? less.overflow : program.plain(Step.Op.XOR, less.overflow, sum.overflow);
        return program.choose(underModulus, sum.words, less.words);
    }

    public List<Value> subtract(List<Value> a, List<Value> b) {
        Wrapped difference = chain(Step.Op.SUBTRACT, a, b);
        List<Value> correction = modulus.stream()
                .map(word -> program.plain(Step.Op.AND, difference.overflow, word))
                .toList();
        return chain(Step.Op.ADD, difference.words, correction).words;
    }

    public List<Value> multiply(List<Value> a, List<Value> b) {
        return packed.limbs() == 1 ? multiplyWords(a.getFirst(), b.getFirst()) : sumOfProducts(List.of(a, b));
    }

    public List<Value> square(List<Value> a) {
        return packed.limbs() == 1 ? multiply(a, a) : new ColumnSums(program, packed.modulus()).square(a);
    }

    /** a·b + c·d, where {@link #fusesProducts}. */
    public List<Value> sumOfProducts(List<List<Value>> factors) {
        return new ColumnSums(program, packed.modulus()).sumOfProducts(factors);
    }

    public LimbProgram build(List<Value> result) {
        return program.build(result).withoutDeadSteps();
    }

    /** The high half of a·b, less that of the multiple of p that has the same low half. */
    private List<Value> multiplyWords(Value a, Value b) {
        if (packed.limbBits() == Long.SIZE) {
            Value quotient = program.plain(
                    Step.Op.MULTIPLY_LOW, program.plain(Step.Op.MULTIPLY_LOW, a, b), -packed.negatedInverse());
            return subtract(
                    List.of(program.plain(Step.Op.MULTIPLY_HIGH, a, b)),
                    List.of(program.plain(Step.Op.MULTIPLY_HIGH, quotient, modulus.getFirst())));
        }
        Value low = program.plain(Step.Op.MULTIPLY_LOW, lowHalf(a), lowHalf(b));
        Value multiple = program.plain(
                Step.Op.MULTIPLY_LOW,
                lowHalf(program.plain(Step.Op.MULTIPLY_LOW, lowHalf(low), -packed.negatedInverse() & packed.mask())),
                modulus.getFirst());
        return subtract(
                List.of(program.plain(Step.Op.SHIFT_RIGHT, low, Integer.SIZE)),
                List.of(program.plain(Step.Op.SHIFT_RIGHT, multiple, Integer.SIZE)));
    }

    /** On a factor, this mask also lets HotSpot use the vector product of 32 by 32 bits. */
    private Value lowHalf(Value word) {
        return program.plain(Step.Op.AND, word, packed.mask());
    }

    /** A word's carry is the majority of three top bits: of both operands, and of the result, inverted for a sum. */
    private Wrapped chain(Step.Op op, List<Value> a, List<Value> b) {
        List<Value> words = new ArrayList<>();
        Value carries = Value.ZERO;
        for (int i = 0; i < a.size(); i++) {
            Value x = a.get(i);
            Value y = b.get(i);
            Value word = program.plain(op, x, y);
            word = i == 0 ? word : program.plain(op, word, program.plain(Step.Op.SHIFT_RIGHT, carries, Long.SIZE - 1));
            words.add(word);
            if (op == Step.Op.SUBTRACT
                    && i + 1 == a.size()
                    && packed.modulus().bitLength() < Long.SIZE * a.size() - 1) {
                // With two spare bits, the top one is the sign.
                carries = word;
            } else if (op == Step.Op.SUBTRACT) {
                carries = majority(program.plain(Step.Op.XOR, x, -1), y, word);
            } else {
                carries = majority(x, y, program.plain(Step.Op.XOR, word, -1));
            }
        }
        // Under 2^32, the high half is mask enough. AVX2 has no signed shift of longs.
        return new Wrapped(
                words,
                packed.limbBits() == Integer.SIZE
                        ? program.plain(Step.Op.SHIFT_RIGHT, carries, Integer.SIZE)
                        : program.signMask(carries));
    }

    private Value majority(Value a, Value b, Value c) {
        return program.plain(
                Step.Op.OR,
                program.plain(Step.Op.AND, a, b),
                program.plain(Step.Op.AND, program.plain(Step.Op.OR, a, b), c));
    }

    /** One word, in which a sum of two elements cannot reach the top bit. */
    private boolean isShort() {
        return packed.modulus().bitLength() < Long.SIZE - 1;
    }
}
