package io.fieldforge.internal.compiler.ir.limb;

import static io.fieldforge.internal.compiler.ir.limb.Step.Op.ADD;
import static io.fieldforge.internal.compiler.ir.limb.Step.Op.SUBTRACT;
import static io.fieldforge.internal.compiler.ir.limb.Value.ZERO;

import java.util.Arrays;
import java.util.List;

/**
 * Shorter chains for p = W² − W + 1 in two limbs of radix W. Adding p modulo W² is subtracting W − 1, which is the mask of
 * a borrow; and 1/p is 1 + W, so Montgomery's reduction needs no product (Pornin, "EcGFp5", 2022).
 */
final class GoldilocksChains {
    private final ProgramBuilder program;
    private final List<Value> a;
    private final List<Value> b;

    private GoldilocksChains(Radix radix) {
        program = new ProgramBuilder(radix, radix.limbBits());
        a = program.operand();
        b = program.operand();
    }

    static boolean serves(Radix radix) {
        return Arrays.equals(radix.split(radix.modulus()), new long[] {1, radix.mask()});
    }

    /** a − (p − b). */
    static LimbProgram add(Radix radix) {
        GoldilocksChains chains = new GoldilocksChains(radix);
        return chains.modularDifference(chains.a, chains.difference(chains.program.modulus(), chains.b, false));
    }

    static LimbProgram subtract(Radix radix) {
        GoldilocksChains chains = new GoldilocksChains(radix);
        return chains.modularDifference(chains.a, chains.b);
    }

    static LimbProgram multiply(Radix radix) {
        return new GoldilocksChains(radix).product();
    }

    /** The high half of a·b, less that of the multiple of p that has the same low half. */
    private LimbProgram product() {
        List<Value.Temporary> low = program.multiplyAdd(a.get(0), b.get(0), ZERO, ZERO, false);
        List<Value.Temporary> high = program.multiplyAdd(a.get(1), b.get(1), ZERO, ZERO, false);
        List<Value.Temporary> first = program.multiplyAdd(a.get(0), b.get(1), low.get(1), high.get(0), true);
        Value top = program.chained(ADD, high.get(1), ZERO, false);
        List<Value.Temporary> middle = program.multiplyAdd(a.get(1), b.get(0), first.get(0), first.get(1), true);
        top = program.chained(ADD, top, ZERO, false);
        Value quotientTop = program.chained(ADD, middle.get(0), low.get(0), true);
        Value excess = program.chained(ADD, quotientTop, ZERO, false);
        return modularDifference(
                List.of(middle.get(1), top),
                difference(List.of(low.get(0), quotientTop), List.of(excess, ZERO), false));
    }

    private LimbProgram modularDifference(List<Value> x, List<Value> y) {
        List<Value> wrapped = difference(x, y, true);
        return program.build(difference(wrapped, List.of(program.chained(SUBTRACT, ZERO, ZERO, false), ZERO), false));
    }

    private List<Value> difference(List<Value> x, List<Value> y, boolean borrowOut) {
        return program.chain(SUBTRACT, x, y, 2, borrowOut);
    }
}
