package io.fieldforge.limb;

import static io.fieldforge.limb.Step.Op.ADD;
import static io.fieldforge.limb.Step.Op.AND;
import static io.fieldforge.limb.Step.Op.MULTIPLY_HIGH;
import static io.fieldforge.limb.Step.Op.MULTIPLY_LOW;
import static io.fieldforge.limb.Step.Op.SHIFT_LEFT;
import static io.fieldforge.limb.Step.Op.SHIFT_RIGHT;
import static io.fieldforge.limb.Step.Op.SHIFT_RIGHT_SIGNED;
import static io.fieldforge.limb.Step.Op.SUBTRACT;
import static io.fieldforge.limb.Value.ZERO;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Modular arithmetic on unsaturated limbs of w bits, for the JVM, which has no carry flag.
 *
 * <p>A column of a product keeps two sums: H of ⌊x·y/2^w⌋, which is the high word of (x·2^(64−w))·y, and L of x·y mod
 * 2^64. Then L − H·2^w is the sum of the low parts, so a limb product costs two multiplications, two additions and no
 * mask. Products come out under 2p; sums and differences are fully reduced.
 */
public final class ColumnSums {
    private final Radix radix;
    private final ProgramBuilder program;
    private final Map<Value, Value> raised = new HashMap<>();
    private Value low = ZERO;
    private Value high = ZERO;

    private ColumnSums(Radix radix) {
        this.radix = radix;
        this.program = new ProgramBuilder(radix, 64);
    }

    public static LimbProgram add(Radix radix) {
        ColumnSums sums = new ColumnSums(radix);
        return sums.program.build(sums.sum(sums.program.operand(), sums.program.operand()));
    }

    public static LimbProgram subtract(Radix radix) {
        ColumnSums sums = new ColumnSums(radix);
        return sums.program.build(sums.difference(sums.program.operand(), sums.program.operand()));
    }

    /** The sum or difference of two elements of a quadratic extension. */
    static LimbProgram onPairs(Radix radix, Step.Op op) {
        ColumnSums sums = new ColumnSums(radix);
        List<List<Value>> a = sums.program.pairOperand();
        List<List<Value>> b = sums.program.pairOperand();
        return sums.program.build(Stream.of(0, 1)
                .flatMap(i -> (op == ADD ? sums.sum(a.get(i), b.get(i)) : sums.difference(a.get(i), b.get(i))).stream())
                .toList());
    }

    public static LimbProgram multiply(Radix radix) {
        ColumnSums sums = new ColumnSums(radix);
        List<Value> a = sums.program.operand();
        List<Value> b = sums.program.operand();
        return sums.reducedProduct((i, j) -> sums.accumulate(a.get(i), b.get(j)));
    }

    public static LimbProgram square(Radix radix) {
        ColumnSums sums = new ColumnSums(radix);
        List<Value> a = sums.program.operand();
        List<Value> doubled = sums.limbwise(ADD, a, a);
        return sums.reducedProduct((i, j) -> {
            if (i <= j) {
                sums.accumulate(a.get(i), i < j ? doubled.get(j) : a.get(j));
            }
        });
    }

    private LimbProgram reducedProduct(BiConsumer<Integer, Integer> limbProduct) {
        int limbs = radix.limbs();
        List<Value> modulus = program.modulus();
        List<Value> quotient = new ArrayList<>();
        List<Value> result = new ArrayList<>();
        for (int column = 0; column < 2 * limbs - 1; column++) {
            for (int i = Math.max(0, column - limbs + 1); i <= Math.min(column, limbs - 1); i++) {
                limbProduct.accept(i, column - i);
                if (i < column) {
                    accumulate(quotient.get(i), modulus.get(column - i));
                }
            }
            if (column < limbs) {
                quotient.add(lowLimb(program.plain(MULTIPLY_LOW, low, radix.negatedInverse())));
                accumulate(quotient.getLast(), modulus.getFirst());
            } else {
                result.add(lowLimb(low));
            }
            Value lowParts = program.plain(SUBTRACT, low, program.plain(SHIFT_LEFT, high, radix.limbBits()));
            low = program.plain(ADD, high, program.plain(SHIFT_RIGHT, lowParts, radix.limbBits()));
            // The branch also keeps HotSpot from starting later columns early and spilling them, which costs a quarter
            // more time.
            low = program.plain(Step.Op.ASSERT_AT_LEAST, low, ZERO);
            high = ZERO;
        }
        result.add(low);
        return program.build(result);
    }

    private void accumulate(Value x, Value y) {
        if (!y.equals(ZERO)) {
            Value top = raised.computeIfAbsent(x, _ -> program.plain(SHIFT_LEFT, x, 64 - radix.limbBits()));
            low = program.plain(ADD, low, program.plain(MULTIPLY_LOW, x, y));
            high = program.plain(ADD, high, program.plain(MULTIPLY_HIGH, top, y));
        }
    }

    private List<Value> sum(List<Value> a, List<Value> b) {
        return difference(limbwise(ADD, a, b), program.modulus());
    }

    private List<Value> difference(List<Value> a, List<Value> b) {
        return addModulusIfNegative(limbwise(SUBTRACT, a, b));
    }

    private List<Value> addModulusIfNegative(List<Value> signedLimbs) {
        List<Value> value = propagateCarries(signedLimbs);
        Value negative = program.plain(SHIFT_RIGHT_SIGNED, value.getLast(), 63);
        List<Value> correction = program.modulus().stream()
                .map(limb -> program.plain(AND, negative, limb))
                .toList();
        return propagateCarries(limbwise(ADD, value, correction));
    }

    /** Brings every limb but the top one, which keeps the sign, into range. */
    private List<Value> propagateCarries(List<Value> signedLimbs) {
        List<Value> result = new ArrayList<>();
        Value carry = ZERO;
        for (Value limb : signedLimbs.subList(0, signedLimbs.size() - 1)) {
            Value sum = program.plain(ADD, limb, carry);
            result.add(lowLimb(sum));
            carry = program.plain(SHIFT_RIGHT_SIGNED, sum, radix.limbBits());
        }
        result.add(program.plain(ADD, signedLimbs.getLast(), carry));
        return result;
    }

    private List<Value> limbwise(Step.Op op, List<Value> a, List<Value> b) {
        return IntStream.range(0, a.size())
                .mapToObj(i -> program.plain(op, a.get(i), b.get(i)))
                .toList();
    }

    private Value lowLimb(Value word) {
        return program.plain(AND, word, radix.mask());
    }
}
