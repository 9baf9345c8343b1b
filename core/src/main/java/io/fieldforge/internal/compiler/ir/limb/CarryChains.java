package io.fieldforge.internal.compiler.ir.limb;

import static io.fieldforge.internal.compiler.ir.limb.Step.Op.ADD;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.AND;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.OR;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.SELECT;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.SHIFT_LEFT;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.SHIFT_RIGHT;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.SUBTRACT;
import static io.fieldforge.internal.compiler.ir.limb.Value.ZERO;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Modular arithmetic on full-word limbs, for devices. Operands and results are fully reduced.
 * Montgomery's reduction is interleaved with the rows of a product.
 */
public final class CarryChains {
    private final Radix radix;
    private final int limbs;
    private final ProgramBuilder program;

    private CarryChains(Radix radix) {
        this.radix = radix;
        this.limbs = radix.limbs();
        this.program = new ProgramBuilder(radix, radix.limbBits());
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
        return chains.reducedDifference(chains.program.operand(), chains.program.operand());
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
        // With the complement, the running sum is under a + R − p, so it has room for one product and no more.
        boolean byComplement = products == 1 && Accumulator.reducesByComplement(radix);
        boolean roomy = byComplement || radix.holds(products + 1);
        Accumulator sum = new Accumulator(chains.program, radix);
        List<Value> quotient = new ArrayList<>();
        for (int row = 0; row < chains.limbs; row++) {
            for (int i = 0; i < operands.size(); i += 2) {
                sum.addRow(operands.get(i + 1).get(row), operands.get(i), row, row, roomy);
            }
            if (byComplement) {
                quotient.add(sum.reduceRowByComplement(row, roomy));
            } else {
                sum.reduceRow(row, roomy);
            }
        }
        return byComplement
                ? chains.reducedDifference(chains.chain(ADD, sum.upperHalf(0), sum.upperHalf(1), false), quotient)
                : chains.finishProduct(sum);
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
        Accumulator sum = new Accumulator(program, radix);
        for (int row = 0; row < limbs; row++) {
            List<Value> factors = new ArrayList<>(halved ? List.of(a.get(row)) : a);
            for (int i = row + 1; halved && i < limbs; i++) {
                factors.add(i == row + 1 ? shifted[i] : doubled[i]);
            }
            sum.addRow(a.get(row), factors, halved ? 2 * row : row, row, roomy);
            sum.reduceRow(row, roomy);
        }
        return chains.finishProduct(sum);
    }

    private LimbProgram finishProduct(Accumulator sum) {
        return reducedSum(sum.upperHalf(0), sum.upperHalf(1));
    }

    /** a − b, known to be between −p and p, plus p if it is negative. */
    private LimbProgram reducedDifference(List<Value> a, List<Value> b) {
        List<Value> difference = chain(SUBTRACT, a, b, !isShort());
        if (isShort()) {
            return smallerOf(difference, ADD);
        }
        Value borrow = program.chained(SUBTRACT, ZERO, ZERO, false);
        List<Value> correction = program.modulus().stream()
                .map(limb -> program.plain(AND, borrow, limb))
                .toList();
        return program.build(chain(ADD, difference, correction, false));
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
        return program.chain(op, a, b, limbs, carryOut);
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
