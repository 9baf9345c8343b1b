package io.fieldforge.internal.compiler.ir.lanes;

import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.MIN_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.MULTIPLY_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.MULTIPLY_LOWER_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.MULTIPLY_SIGNED_LOWER_HALVES;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.OR;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_HALVES_RIGHT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_RIGHT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SUBTRACT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SUBTRACT_HALVES;

import io.fieldforge.internal.compiler.ir.formula.Halving;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.List;

/** A field under 2^31, with an element in each half of a lane. */
final class HalfLanes implements LaneField<HalfLanes.Value> {
    private static final long LOWER_HALF = 0xffff_ffffL;

    private final LaneBuilder lanes;
    private final Radix radix;
    private final long p;
    private final int rowsPerLane;

    /** The two elements of each lane. */
    sealed interface Value {}

    /** Each is under p, in its half of one step. */
    private record Residues(int step) implements Value {}

    /**
     * A sum in two forms: reduced to under p, and as a + b − p, which may be negative. A product can take the second, which is cheaper.
     * The builder drops whichever form nothing reads.
     */
    private record Sum(int residues, int signed) implements Value {}

    private record Constant(BigInteger value) implements Value {}

    /**
     * Each is between −p and p, in the upper half of a step of its own, with zero below. Another product can take them as they are, so
     * they become {@link Residues} only where something else reads them.
     */
    private record Product(int lower, int upper) implements Value {}

    /** A lane takes two rows of one element, or one row that is a pair. */
    HalfLanes(LaneBuilder lanes, Radix radix, int rowsPerLane) {
        this.lanes = lanes;
        this.radix = radix;
        this.p = radix.modulus().longValue();
        this.rowsPerLane = rowsPerLane;
    }

    @Override
    public Value load(Layout.Place place) {
        int first = lanes.load(word(place, 0));
        return new Residues(
                rowsPerLane == 1 ? first : lanes.apply(OR, lanes.swapHalves(lanes.load(word(place, 1))), first));
    }

    @Override
    public void store(Layout.Place place, Value value) {
        int step = residues(value);
        if (rowsPerLane == 1) {
            lanes.store(word(place, 0), step);
        } else {
            lanes.store(word(place, 0), lanes.and(step, LOWER_HALF));
            lanes.store(word(place, 1), lanes.shift(SHIFT_RIGHT, step, Integer.SIZE));
        }
    }

    @Override
    public Value constant(BigInteger value) {
        return new Constant(value);
    }

    /** Of a sum and the sum less p, the wrong one is too large or has wrapped around. So the smaller is right. */
    @Override
    public Value add(Value a, Value b) {
        int sum = lanes.apply(ADD_HALVES, residues(a), residues(b));
        // If all rows share b, as they do a round's constant, then b − p is worked out before the loop.
        return new Sum(
                lanes.apply(MIN_HALVES, sum, lanes.apply(SUBTRACT_HALVES, sum, inBothHalves(p))),
                lanes.apply(ADD_HALVES, residues(a), lanes.apply(SUBTRACT_HALVES, residues(b), inBothHalves(p))));
    }

    @Override
    public Value subtract(Value a, Value b) {
        return difference(residues(a), residues(b));
    }

    @Override
    public Value multiply(Value a, Value b) {
        return Halving.of(b instanceof Constant(BigInteger known) ? known.longValue() : 0, p)
                .map(by -> halved(a, by))
                .orElseGet(() -> new Product(
                        reducedProducts(MULTIPLY_SIGNED_LOWER_HALVES, List.of(lower(a), lower(b))),
                        reducedProducts(MULTIPLY_SIGNED_LOWER_HALVES, List.of(upper(a), upper(b)))));
    }

    /** With signed factors, two products together could pass p. */
    @Override
    public Value sumOfProducts(List<Value> factors) {
        List<Integer> steps = factors.stream().map(this::residues).toList();
        return new Product(
                reducedProducts(MULTIPLY_LOWER_HALVES, steps),
                reducedProducts(
                        MULTIPLY_LOWER_HALVES,
                        steps.stream().map(lanes::swapHalves).toList()));
    }

    /** Montgomery's reduction of one product or two: the multiple of p that is taken off has the same lower half. */
    private int reducedProducts(LaneOp multiply, List<Integer> factors) {
        int total = lanes.apply(multiply, factors.get(0), factors.get(1));
        if (factors.size() > 2) {
            total = lanes.apply(ADD, total, lanes.apply(multiply, factors.get(2), factors.get(3)));
        }
        int quotient = lanes.apply(multiply, total, inBothHalves(-radix.negatedInverse()));
        return lanes.apply(SUBTRACT, total, lanes.apply(multiply, quotient, inBothHalves(p)));
    }

    private Value halved(Value value, Halving by) {
        int high = lanes.shift(SHIFT_HALVES_RIGHT, residues(value), by.bits());
        int lowBits = lanes.apply(LaneOp.AND, residues(value), inBothHalves((1L << by.bits()) - 1));
        int low = lanes.apply(MULTIPLY_HALVES, lowBits, inBothHalves(by.step()));
        return by.negated() ? difference(low, high) : difference(high, low);
    }

    /** The builder has equal steps once, so asking again costs nothing. */
    private int residues(Value value) {
        return switch (value) {
            case Residues(int step) -> step;
            case Sum sum -> sum.residues;
            case Constant(BigInteger known) ->
                inBothHalves(radix.toMontgomery(known).longValue());
            case Product(int lower, int upper) -> notNegative(lanes.apply(OR, lanes.swapHalves(lower), upper));
        };
    }

    /** A step that has the first element in its lower half, as a signed number. */
    private int lower(Value value) {
        return value instanceof Product product ? lanes.swapHalves(product.lower) : signed(value);
    }

    /** The same for the second. */
    private int upper(Value value) {
        return lanes.swapHalves(value instanceof Product product ? product.upper : signed(value));
    }

    private int signed(Value value) {
        return value instanceof Sum sum ? sum.signed : residues(value);
    }

    private Value difference(int a, int b) {
        return new Residues(notNegative(lanes.apply(SUBTRACT_HALVES, a, b)));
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
