package io.fieldforge.lanes;

import static io.fieldforge.lanes.LaneOp.ADD;
import static io.fieldforge.lanes.LaneOp.ADD_HALVES;
import static io.fieldforge.lanes.LaneOp.MIN_HALVES;
import static io.fieldforge.lanes.LaneOp.MULTIPLY_HALVES;
import static io.fieldforge.lanes.LaneOp.MULTIPLY_LOWER_HALVES;
import static io.fieldforge.lanes.LaneOp.OR;
import static io.fieldforge.lanes.LaneOp.SHIFT_HALVES_RIGHT;
import static io.fieldforge.lanes.LaneOp.SHIFT_RIGHT;
import static io.fieldforge.lanes.LaneOp.SUBTRACT;
import static io.fieldforge.lanes.LaneOp.SUBTRACT_HALVES;

import io.fieldforge.formula.Layout;
import io.fieldforge.limb.Radix;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A field under 2^31, with an element in each half of a lane. */
final class HalfLanes implements LaneField<Integer> {
    private static final long LOWER_HALF = 0xffff_ffffL;

    private final LaneBuilder lanes;
    private final Radix radix;
    private final long p;
    private final Map<Integer, BigInteger> constants = new HashMap<>();

    HalfLanes(LaneBuilder lanes, Radix radix) {
        this.lanes = lanes;
        this.radix = radix;
        this.p = radix.modulus().longValue();
    }

    @Override
    public Integer load(Layout.Place place) {
        return lanes.apply(OR, lanes.swapHalves(lanes.load(word(place, 1))), lanes.load(word(place, 0)));
    }

    @Override
    public void store(Layout.Place place, Integer value) {
        lanes.store(word(place, 0), lanes.and(value, LOWER_HALF));
        lanes.store(word(place, 1), lanes.shift(SHIFT_RIGHT, value, Integer.SIZE));
    }

    @Override
    public Integer constant(BigInteger value) {
        int step = inBothHalves(radix.toMontgomery(value).longValue());
        constants.put(step, value);
        return step;
    }

    /** Of a sum and the sum less p, the wrong one is too large or has wrapped around. So the smaller is right. */
    @Override
    public Integer add(Integer a, Integer b) {
        int sum = lanes.apply(ADD_HALVES, a, b);
        return lanes.apply(MIN_HALVES, sum, lanes.apply(SUBTRACT_HALVES, sum, inBothHalves(p)));
    }

    @Override
    public Integer subtract(Integer a, Integer b) {
        return notNegative(lanes.apply(SUBTRACT_HALVES, a, b));
    }

    @Override
    public Integer multiply(Integer a, Integer b) {
        return dividedByPowerOfTwo(a, b).orElseGet(() -> sumOfProducts(List.of(a, b)));
    }

    /** Takes one pair of factors or two. The reduced products have their value in the upper half and zero in the lower. */
    @Override
    public Integer sumOfProducts(List<Integer> factors) {
        int upper = reducedProducts(factors.stream().map(lanes::swapHalves).toList());
        return notNegative(lanes.apply(OR, lanes.swapHalves(reducedProducts(factors)), upper));
    }

    /** Montgomery's reduction: the multiple of p that is taken off has the same lower half. */
    private int reducedProducts(List<Integer> factors) {
        int total = lanes.apply(MULTIPLY_LOWER_HALVES, factors.get(0), factors.get(1));
        if (factors.size() > 2) {
            total = lanes.apply(ADD, total, lanes.apply(MULTIPLY_LOWER_HALVES, factors.get(2), factors.get(3)));
        }
        int quotient = lanes.apply(MULTIPLY_LOWER_HALVES, total, inBothHalves(-radix.negatedInverse()));
        return lanes.apply(SUBTRACT, total, lanes.apply(MULTIPLY_LOWER_HALVES, quotient, inBothHalves(p)));
    }

    /** If 2^k divides p − 1, then 1/2^k is −(p − 1)/2^k, so only the lowest k bits of the value need a short product. */
    private Optional<Integer> dividedByPowerOfTwo(int value, int factor) {
        BigInteger constant = constants.get(factor);
        for (int k = 1; constant != null && k <= Long.numberOfTrailingZeros(p - 1); k++) {
            long negatedInverse = (p - 1) >> k;
            boolean negated = constant.longValue() == negatedInverse;
            if (negated || constant.longValue() == p - negatedInverse) {
                int high = lanes.shift(SHIFT_HALVES_RIGHT, value, k);
                int lowBits = lanes.apply(LaneOp.AND, value, inBothHalves((1L << k) - 1));
                int low = lanes.apply(MULTIPLY_HALVES, lowBits, inBothHalves(negatedInverse));
                return Optional.of(negated ? subtract(low, high) : subtract(high, low));
            }
        }
        return Optional.empty();
    }

    /** From a value between −p and p to its residue. */
    private int notNegative(int value) {
        return lanes.apply(MIN_HALVES, value, lanes.apply(ADD_HALVES, value, inBothHalves(p)));
    }

    private int inBothHalves(long half) {
        return lanes.constant(half << Integer.SIZE | (half & LOWER_HALF));
    }

    private static LaneProgram.Word word(Layout.Place place, int part) {
        return new LaneProgram.Word(place.operand(), place.offset(), part);
    }
}
