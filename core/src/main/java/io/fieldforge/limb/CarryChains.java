package io.fieldforge.limb;

import static io.fieldforge.limb.Step.Op.ADD;
import static io.fieldforge.limb.Step.Op.AND;
import static io.fieldforge.limb.Step.Op.MULTIPLY_LOW;
import static io.fieldforge.limb.Step.Op.OR;
import static io.fieldforge.limb.Step.Op.SELECT;
import static io.fieldforge.limb.Step.Op.SHIFT_LEFT;
import static io.fieldforge.limb.Step.Op.SHIFT_RIGHT;
import static io.fieldforge.limb.Step.Op.SUBTRACT;
import static io.fieldforge.limb.Value.ZERO;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Modular arithmetic on full-word limbs, for devices. Operands and results are fully reduced.
 *
 * <p>Products interleave Montgomery reduction with the rows. Limb products at even and at odd positions go to separate
 * accumulators, so that each is one wide multiply-add in an unbroken carry chain (Emmart, Luitjens, Weems and Woolley,
 * "Optimizing Modular Multiplication for NVIDIA's Maxwell GPUs").
 */
public final class CarryChains {
    private final Radix radix;
    private final int limbs;
    private final ProgramBuilder program;
    /** Indexed by the parity of a product's position, then by position. */
    private final Value[][] accumulators;
    /** The low and high words of limb products that need no multiplier, by their factors. */
    private final Map<List<Value>, List<Value>> knownProducts = new HashMap<>();

    private CarryChains(Radix radix) {
        this.radix = radix;
        this.limbs = radix.limbs();
        this.program = new ProgramBuilder(radix, radix.limbBits());
        this.accumulators = new Value[2][2 * limbs + 1];
        Arrays.fill(accumulators[0], ZERO);
        Arrays.fill(accumulators[1], ZERO);
    }

    public static LimbProgram add(Radix radix) {
        if (GoldilocksChains.serves(radix)) {
            return GoldilocksChains.add(radix);
        }
        CarryChains chains = new CarryChains(radix);
        return chains.reducedSum(chains.program.operand(), chains.program.operand());
    }

    public static LimbProgram subtract(Radix radix) {
        if (GoldilocksChains.serves(radix)) {
            return GoldilocksChains.subtract(radix);
        }
        CarryChains chains = new CarryChains(radix);
        ProgramBuilder program = chains.program;
        List<Value> difference = chains.chain(SUBTRACT, program.operand(), program.operand(), !chains.isShort());
        if (chains.isShort()) {
            return chains.smallerOf(difference, ADD);
        }
        Value borrow = program.chained(SUBTRACT, ZERO, ZERO, false);
        List<Value> correction = program.modulus().stream()
                .map(limb -> program.plain(AND, borrow, limb))
                .toList();
        return program.build(chains.chain(ADD, difference, correction, false));
    }

    /** a·b/R. */
    public static LimbProgram multiply(Radix radix) {
        return GoldilocksChains.serves(radix) ? GoldilocksChains.multiply(radix) : sumOfProducts(radix, 1);
    }

    /** (a·b + c·d + ...)/R with one reduction. More than one product needs {@code radix.holds(products)}. */
    public static LimbProgram sumOfProducts(Radix radix, int products) {
        CarryChains chains = new CarryChains(radix);
        List<List<Value>> operands =
                Stream.generate(chains.program::operand).limit(2L * products).toList();
        boolean roomy = radix.holds(products + 1);
        for (int row = 0; row < chains.limbs; row++) {
            for (int i = 0; i < operands.size(); i += 2) {
                chains.addRow(operands.get(i + 1).get(row), operands.get(i), row, row, roomy);
            }
            chains.reduceRow(row, roomy);
        }
        return chains.finishProduct();
    }

    /** a²/R. Row i is aᵢ·(aᵢ + 2·the limbs above it), which needs a spare bit; without one it is a full product. */
    public static LimbProgram square(Radix radix) {
        CarryChains chains = new CarryChains(radix);
        ProgramBuilder program = chains.program;
        List<Value> a = program.operand();
        int limbs = a.size();
        boolean halved = radix.holds(2);
        boolean roomy = radix.holds(3);
        Value[] shifted = new Value[limbs];
        Value[] doubled = new Value[limbs];
        for (int i = 1; halved && i < limbs; i++) {
            shifted[i] = program.plain(SHIFT_LEFT, a.get(i), 1);
            doubled[i] = i == 1
                    ? shifted[i]
                    : program.plain(OR, shifted[i], program.plain(SHIFT_RIGHT, a.get(i - 1), radix.limbBits() - 1));
        }
        for (int row = 0; row < limbs; row++) {
            List<Value> factors = new ArrayList<>(halved ? List.of(a.get(row)) : a);
            for (int i = row + 1; halved && i < limbs; i++) {
                factors.add(i == row + 1 ? shifted[i] : doubled[i]);
            }
            chains.addRow(a.get(row), factors, halved ? 2 * row : row, row, roomy);
            chains.reduceRow(row, roomy);
        }
        return chains.finishProduct();
    }

    /** Adds x·factors at {@code position}. If {@code roomy}, the running sum ends at limb row + limbs. */
    private void addRow(Value x, List<Value> factors, int position, int row, boolean roomy) {
        for (int first = 1; first >= 0; first--) {
            Value[] sum = accumulators[(position + first) & 1];
            int at = position + first;
            for (int i = first; i < factors.size(); i += 2, at += 2) {
                boolean continues = !roomy || at + 2 <= row + limbs;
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

    /** Adds the multiple of p that clears limb {@code row}. The carry of the merge enters the odd chain. */
    private void reduceRow(int row, boolean roomy) {
        Value even = accumulators[0][row];
        Value odd = accumulators[1][row];
        Value quotient = radix.negatedInverse() == radix.mask() ? negate(program.plain(ADD, even, odd)) : null;
        Value lowest = program.chained(ADD, even, odd, true);
        if (quotient == null) {
            quotient = program.plain(MULTIPLY_LOW, lowest, radix.negatedInverse());
        }
        // Moduli chosen for FFTs have limbs 0, 1 and 2^w − 1.
        knownProducts.put(List.of(ZERO, quotient), List.of(ZERO, ZERO));
        knownProducts.put(List.of(new Value.Constant(1), quotient), List.of(quotient, ZERO));
        accumulators[row & 1][row] = lowest;
        addRow(quotient, program.modulus(), row, row, roomy);
    }

    /** Uses the flag, as ptxas folds a plain negation into the products, and then fails to fuse their halves. */
    private Value negate(Value word) {
        Value negated = program.chained(SUBTRACT, ZERO, word, true);
        Value high = program.chained(SUBTRACT, negated, ZERO, false);
        knownProducts.put(List.of(new Value.Constant(radix.mask()), negated), List.of(word, high));
        return negated;
    }

    private LimbProgram finishProduct() {
        return reducedSum(
                Arrays.asList(accumulators[0]).subList(limbs, 2 * limbs + 1),
                Arrays.asList(accumulators[1]).subList(limbs, 2 * limbs + 1));
    }

    /** a + b, known to be under 2p, less p if it reaches p. Both may have one limb more than the modulus. */
    private LimbProgram reducedSum(List<Value> a, List<Value> b) {
        boolean overflows = !radix.holds(2);
        List<Value> sum = chain(ADD, a, b, overflows);
        if (isShort()) {
            return smallerOf(sum, SUBTRACT);
        }
        Value top = ZERO;
        if (overflows) {
            boolean longer = a.size() > limbs;
            top = program.chained(ADD, longer ? a.getLast() : ZERO, longer ? b.getLast() : ZERO, false);
        }
        List<Value> reduced = chain(SUBTRACT, sum, program.modulus(), true);
        Value negative = program.chained(SUBTRACT, top, ZERO, false);
        return program.build(IntStream.range(0, limbs)
                .mapToObj(i -> program.plain(SELECT, negative, sum.get(i), reduced.get(i)))
                .toList());
    }

    private List<Value> chain(Step.Op op, List<Value> a, List<Value> b, boolean carryOut) {
        List<Value> result = new ArrayList<>();
        for (int i = 0; i < limbs; i++) {
            result.add(program.chained(op, a.get(i), b.get(i), carryOut || i + 1 < limbs));
        }
        return result;
    }

    /** One limb with a spare bit, where a wrong correction by p always gives the larger word. */
    private boolean isShort() {
        return limbs == 1 && radix.holds(2);
    }

    private LimbProgram smallerOf(List<Value> value, Step.Op correction) {
        return program.build(List.of(program.plain(
                Step.Op.MINIMUM,
                value.getFirst(),
                chain(correction, value, program.modulus(), false).getFirst())));
    }
}
