package io.fieldforge.internal.compiler.ir.lanes;

import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.GREATER;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.MULTIPLY_LOWER_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.OR;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_LEFT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_RIGHT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SUBTRACT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.XOR;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;

/** A field of 33 to 64 bits, with an element in each lane. Lanes multiply only halves, so a product is made of four. */
final class WordLanes implements LaneField<Integer> {
    private static final long LOWER_HALF = 0xffff_ffffL;
    private static final long GOLDILOCKS = 0xffff_ffff_0000_0001L;

    private final LaneBuilder lanes;
    private final Radix radix;
    private final long p;

    /** The upper word of a product, and the two steps whose lower halves make its lower word. */
    private record Product(int high, int middle, int lowest) {}

    WordLanes(LaneBuilder lanes, Radix radix) {
        this.lanes = lanes;
        this.radix = radix;
        this.p = radix.modulus().longValue();
    }

    @Override
    public Integer load(Layout.Place place) {
        return lanes.load(new LaneProgram.Word(place.operand(), place.offset(), 0));
    }

    @Override
    public void store(Layout.Place place, Integer value) {
        lanes.store(new LaneProgram.Word(place.operand(), place.offset(), 0), value);
    }

    @Override
    public Integer constant(BigInteger value) {
        return lanes.constant(radix.toMontgomery(value).longValue());
    }

    /** a − (p − b), which cannot overflow as a + b can. */
    @Override
    public Integer add(Integer a, Integer b) {
        return subtract(a, lanes.apply(SUBTRACT, lanes.constant(p), b));
    }

    @Override
    public Integer subtract(Integer a, Integer b) {
        return lanes.apply(ADD, lanes.apply(SUBTRACT, a, b), lanes.and(below(a, b), p));
    }

    /** Montgomery's reduction: the multiple of p that is taken off has the same lower word. */
    @Override
    public Integer multiply(Integer a, Integer b) {
        Product product = product(a, b);
        int low = lanes.apply(OR, shiftedUp(product.middle), lanes.and(product.lowest, LOWER_HALF));
        return subtract(product.high, p == GOLDILOCKS ? goldilocksMultiple(low) : multiple(low));
    }

    /** The upper word of the multiple of p that has this lower word. */
    private int multiple(int low) {
        int inverse = lanes.constant(-radix.negatedInverse());
        int cross = lanes.apply(ADD, times(lanes.swapHalves(low), inverse), times(low, lanes.swapHalves(inverse)));
        return product(lanes.apply(ADD, times(low, inverse), shiftedUp(cross)), lanes.constant(p)).high;
    }

    /** The same with no product, since p = 2^64 − 2^32 + 1 and 1/p = 2^32 + 1. Adding all ones takes a carry off. */
    private int goldilocksMultiple(int low) {
        int quotient = lanes.apply(ADD, low, shiftedUp(low));
        return lanes.apply(ADD, lanes.apply(SUBTRACT, quotient, upperHalf(quotient)), below(quotient, low));
    }

    /** No sum overflows: a product of halves leaves room for two more halves. */
    private Product product(int a, int b) {
        int upperA = lanes.swapHalves(a);
        int upperB = lanes.swapHalves(b);
        int lowest = times(a, b);
        int first = lanes.apply(ADD, times(upperA, b), upperHalf(lowest));
        int second = lanes.apply(ADD, times(a, upperB), lanes.and(first, LOWER_HALF));
        int high = lanes.apply(ADD, lanes.apply(ADD, times(upperA, upperB), upperHalf(first)), upperHalf(second));
        return new Product(high, second, lowest);
    }

    /** All ones if a is under b. Flipping the top bits makes the signed comparison an unsigned one. */
    private int below(int a, int b) {
        int top = lanes.constant(Long.MIN_VALUE);
        return lanes.apply(GREATER, lanes.apply(XOR, b, top), lanes.apply(XOR, a, top));
    }

    private int times(int a, int b) {
        return lanes.apply(MULTIPLY_LOWER_HALVES, a, b);
    }

    private int upperHalf(int value) {
        return lanes.shift(SHIFT_RIGHT, value, Integer.SIZE);
    }

    private int shiftedUp(int value) {
        return lanes.shift(SHIFT_LEFT, value, Integer.SIZE);
    }
}
