package io.fieldforge.internal.compiler.ir.limb;

import static io.fieldforge.internal.compiler.ir.limb.Step.Op.ADD;
import static io.fieldforge.internal.compiler.ir.limb.Value.ZERO;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * A sum of limb products. Those at even and at odd positions are kept apart, so that each is one wide multiply-add in an
 * unbroken carry chain (Emmart, Luitjens, Weems and Woolley, "Optimizing Modular Multiplication for NVIDIA's Maxwell GPUs").
 */
final class Accumulator {
    private final ProgramBuilder program;
    private final Radix radix;

    /** Indexed by the parity of a product's position, then by position. */
    private final Value[][] sums;

    /** The low and high words of limb products that need no multiplier, by their factors. */
    private final Map<List<Value>, List<Value>> knownProducts = new HashMap<>();

    Accumulator(ProgramBuilder program, Radix radix) {
        this.program = program;
        this.radix = radix;
        sums = new Value[2][2 * radix.limbs() + 1];
        Arrays.fill(sums[0], ZERO);
        Arrays.fill(sums[1], ZERO);
    }

    /** Of the even or the odd sum. */
    List<Value> upperHalf(int parity) {
        return Arrays.asList(sums[parity]).subList(radix.limbs(), sums[parity].length);
    }

    /** Adds x·factors at {@code position}. If {@code roomy}, the running sum ends at limb row + limbs. */
    void addRow(Value x, List<Value> factors, int position, int row, boolean roomy) {
        for (int first = 1; first >= 0; first--) {
            Value[] sum = sums[(position + first) & 1];
            int at = position + first;
            for (int i = first; i < factors.size(); i += 2, at += 2) {
                boolean continues = !roomy || at + 2 <= row + radix.limbs();
                List<Value> known = knownProducts.get(List.of(factors.get(i), x));
                List<? extends Value> wide = known == null
                        ? program.multiplyAdd(factors.get(i), x, sum[at], sum[at + 1], continues)
                        : List.of(
                                program.chained(ADD, sum[at], known.get(0), true),
                                program.chained(ADD, sum[at + 1], known.get(1), continues));
                sum[at] = wide.get(0);
                sum[at + 1] = wide.get(1);
            }
            // No product has reached this limb yet: it holds only carries, and cannot overflow.
            sum[at] = program.chained(ADD, sum[at], ZERO, false);
        }
    }

    /**
     * Whether {@link #reduceRowByComplement} suits a modulus: its lowest limb is 1, and R − p has no more limbs that need the multiplier
     * than it has.
     */
    static boolean reducesByComplement(Radix radix) {
        ToLongFunction<BigInteger> multiplied = number -> LongStream.of(radix.split(number))
                .filter(limb -> limb != 0 && limb != 1)
                .count();
        long[] limbs = radix.split(radix.modulus());
        long inModulus = multiplied.applyAsLong(radix.modulus())
                - LongStream.of(limbs).filter(limb -> limb == radix.mask()).count();
        return limbs[0] == 1 && multiplied.applyAsLong(complement(radix)) <= inModulus;
    }

    /**
     * Clears limb {@code row}, which is some q, by adding q·(R − p), and returns q. The caller takes q·R off in the end. That spares the
     * negation that the usual quotient needs.
     */
    Value reduceRowByComplement(int row, boolean roomy) {
        Value quotient = program.chained(ADD, sums[0][row], sums[1][row], true);
        knowSmallProducts(quotient);
        // The limb itself is q, so it joins the product: q + q·(R − p) is q·(R − p + 1).
        sums[row & 1][row] = ZERO;
        addRow(quotient, ProgramBuilder.constants(radix.split(complement(radix))), row, row, roomy);
        return quotient;
    }

    /** R − p + 1. */
    private static BigInteger complement(Radix radix) {
        return BigInteger.ONE.shiftLeft(radix.bits()).subtract(radix.modulus()).add(BigInteger.ONE);
    }

    /** Moduli chosen for FFTs have limbs 0, 1 and 2^w − 1. */
    private void knowSmallProducts(Value quotient) {
        knownProducts.put(List.of(ZERO, quotient), List.of(ZERO, ZERO));
        knownProducts.put(List.of(new Value.Constant(1), quotient), List.of(quotient, ZERO));
    }

    /** Adds the multiple of p that clears limb {@code row}. The carry of the merge enters the odd chain. */
    void reduceRow(int row, boolean roomy) {
        Value even = sums[0][row];
        Value odd = sums[1][row];
        Value quotient = radix.negatedInverse() == radix.mask() ? negate(program.plain(ADD, even, odd)) : null;
        Value lowest = program.chained(ADD, even, odd, true);
        if (quotient == null) {
            quotient = program.plain(Step.Op.MULTIPLY_LOW, lowest, radix.negatedInverse());
        }
        knowSmallProducts(quotient);
        sums[row & 1][row] = lowest;
        addRow(quotient, program.modulus(), row, row, roomy);
    }

    /** Uses the flag, as ptxas folds a plain negation into the products, and then fails to fuse their halves. */
    private Value negate(Value word) {
        Value negated = program.chained(Step.Op.SUBTRACT, ZERO, word, true);
        Value high = program.chained(Step.Op.SUBTRACT, negated, ZERO, false);
        knownProducts.put(List.of(new Value.Constant(radix.mask()), negated), List.of(word, high));
        return negated;
    }
}
