package io.fieldforge.internal.compiler.ir.lanes;

import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD_HIGH_PRODUCT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.ADD_LOW_PRODUCT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.OR;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SELECT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_LEFT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_RIGHT;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SHIFT_RIGHT_SIGNED;
import static io.fieldforge.internal.compiler.ir.lanes.LaneOp.SUBTRACT;
import static java.math.BigInteger.ZERO;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A field of several words, with an element in limbs of 52 bits, each in a lane of its own vector. The twelve spare bits let a column of
 * products add up with no carries.
 *
 * <p>The limbs hold a few bits more than the words do, so their Montgomery reduction divides by more than R. Shifting the factors up
 * by that many bits makes up for it, and values keep the form that they have in memory.
 *
 * <p>Reduction is lazy. A sum is taken limb by limb, and a product is left under 2p. Each value has bounds that hold for all inputs, and
 * loses multiples of p only when it is stored, or is too large for what reads it.
 */
final class LimbLanes implements LaneField<LimbLanes.Value> {
    private static final int LIMB_BITS = 52;

    /**
     * The widest bounds of a sum, in multiples of p. Each of its terms takes up at least one, and in the widest field a term's limbs are
     * under 2^59. So a sum's limbs fit a signed word.
     */
    private static final int MAX_SPAN = 12;

    private final LaneBuilder lanes;
    private final Radix words;
    private final Radix limbs;
    private final BigInteger p;
    private final int count;
    private final int excessBits;

    /**
     * An integer from {@code low}, which is not positive, up to but not including {@code high}.
     *
     * @param isNormal whether each limb but the last is within its 52 bits; otherwise limbs are signed, and may have overflowed
     */
    record Value(int[] limbs, BigInteger low, BigInteger high, boolean isNormal) {
        BigInteger span() {
            return high.subtract(low);
        }
    }

    LimbLanes(LaneBuilder lanes, Radix words) {
        this.lanes = lanes;
        this.words = words;
        p = words.modulus();
        count = Math.ceilDiv(words.bits(), LIMB_BITS);
        limbs = new Radix(p, LIMB_BITS, count);
        excessBits = limbs.bits() - words.bits();
    }

    @Override
    public Value load(Layout.Place place) {
        int[] loaded = IntStream.range(0, words.limbs())
                .map(i -> lanes.load(word(place, i)))
                .toArray();
        return new Value(masked(each(i -> bitsFrom(loaded, Long.SIZE, i * LIMB_BITS, LIMB_BITS))), ZERO, p, true);
    }

    @Override
    public void store(Layout.Place place, Value value) {
        Value residue = value;
        while (!residue.isNormal || residue.span().compareTo(p) > 0) {
            residue = narrowed(residue);
        }
        for (int i = 0; i < words.limbs(); i++) {
            lanes.store(word(place, i), bitsFrom(residue.limbs, LIMB_BITS, i * Long.SIZE, Long.SIZE));
        }
    }

    @Override
    public Value constant(BigInteger value) {
        return new Value(integer(words.toMontgomery(value)), ZERO, p, true);
    }

    @Override
    public Value add(Value a, Value b) {
        List<Value> terms = summable(a, b);
        Value x = terms.getFirst();
        Value y = terms.getLast();
        return new Value(limbwise(ADD, x.limbs, y.limbs), x.low.add(y.low), x.high.add(y.high), false);
    }

    @Override
    public Value subtract(Value a, Value b) {
        List<Value> terms = summable(a, b);
        Value x = terms.getFirst();
        Value y = terms.getLast();
        return new Value(limbwise(SUBTRACT, x.limbs, y.limbs), x.low.subtract(y.high), x.high.subtract(y.low), false);
    }

    @Override
    public Value multiply(Value a, Value b) {
        return sumOfProducts(List.of(a, b));
    }

    /** Takes one pair of factors, or two if p leaves a spare bit. Each row is reduced at once, which keeps few columns alive. */
    @Override
    public Value sumOfProducts(List<Value> given) {
        List<Value> factors = multipliable(given);
        List<int[]> numbers = factors.stream().map(this::asFactor).toList();
        int[] columns = zeros();
        for (int row = 0; row < count; row++) {
            for (int pair = 0; pair < numbers.size(); pair += 2) {
                addRow(columns, row, shiftedLimb(numbers.get(pair + 1), excessBits, row), numbers.get(pair), 0);
            }
            clearColumn(columns, row);
        }
        return product(columns, factors);
    }

    /** Each product of two different limbs is made once, and doubled. */
    @Override
    public Value square(Value a) {
        List<Value> factors = multipliable(List.of(a, a));
        int[] number = asFactor(factors.getFirst());
        int[] shifted = each(i -> shiftedLimb(number, excessBits / 2, i));
        int[] columns = zeros();
        for (int row = 0; row < count; row++) {
            addRow(columns, row, shifted[row], shifted, row + 1);
        }
        Arrays.setAll(
                columns,
                i -> lanes.apply(
                        i % 2 == 0 ? ADD_LOW_PRODUCT : ADD_HIGH_PRODUCT,
                        lanes.apply(ADD, columns[i], columns[i]),
                        shifted[i / 2],
                        shifted[i / 2]));
        for (int row = 0; row < count; row++) {
            clearColumn(columns, row);
        }
        return product(columns, factors);
    }

    private Value product(int[] columns, List<Value> factors) {
        return new Value(Arrays.copyOfRange(columns, count, 2 * count), ZERO, productBound(factors), false);
    }

    /** Montgomery's reduction of x is under x/R + p. */
    private BigInteger productBound(List<Value> factors) {
        BigInteger sum = ZERO;
        for (int pair = 0; pair < factors.size(); pair += 2) {
            sum = sum.add(factorBound(factors.get(pair)).multiply(factorBound(factors.get(pair + 1))));
        }
        return sum.shiftRight(words.bits()).add(p).add(BigInteger.ONE);
    }

    private BigInteger factorBound(Value value) {
        return value.high.add(offset(value));
    }

    private List<Value> summable(Value a, Value b) {
        BigInteger most = p.multiply(BigInteger.valueOf(MAX_SPAN));
        return narrowedUntil(
                List.of(a, b),
                terms -> terms.getFirst().span().add(terms.getLast().span()).compareTo(most) <= 0);
    }

    /** No bound is under p, so each of these factors is under R, and still fits the limbs when it is shifted. */
    private List<Value> multipliable(List<Value> given) {
        return narrowedUntil(given, factors -> productBound(factors).compareTo(p.shiftLeft(1)) <= 0);
    }

    /** Narrows the widest of the values, wherever it stands among them, until they are small enough. */
    private List<Value> narrowedUntil(List<Value> given, Predicate<List<Value>> areSmallEnough) {
        List<Value> values = new ArrayList<>(given);
        while (!areSmallEnough.test(values)) {
            Value widest = Collections.max(values, Comparator.comparing(Value::span));
            Collections.replaceAll(values, widest, narrowed(widest));
        }
        return values;
    }

    /** The normal limbs of a number that is not negative, and has the value's residue. */
    private int[] asFactor(Value value) {
        if (value.isNormal) {
            return value.limbs;
        }
        return masked(
                carried(value.low.signum() < 0 ? limbwise(ADD, value.limbs, integer(offset(value))) : value.limbs));
    }

    /** The least multiple of p that lifts the value to zero or more. */
    private BigInteger offset(Value value) {
        return value.low.mod(p).subtract(value.low);
    }

    /** Adds a multiple of p where the value is negative. If it cannot be, subtracts one where it is in the upper half of its bounds. */
    private Value narrowed(Value value) {
        int[] same = value.isNormal ? value.limbs : carried(value.limbs);
        if (value.low.signum() < 0) {
            int[] lifted = carried(limbwise(ADD, value.limbs, integer(offset(value))));
            return new Value(firstNotNegative(same, lifted), ZERO, value.high.max(offset(value)), true);
        }
        BigInteger half = p;
        while (half.shiftLeft(1).compareTo(value.high) < 0) {
            half = half.shiftLeft(1);
        }
        int[] lowered = carried(limbwise(SUBTRACT, value.limbs, integer(half)));
        return new Value(firstNotNegative(lowered, same), ZERO, half, true);
    }

    private void addRow(int[] columns, int row, int factor, int[] number, int firstLimb) {
        for (int i = firstLimb; i < count; i++) {
            columns[row + i] = lanes.apply(ADD_LOW_PRODUCT, columns[row + i], factor, number[i]);
        }
        for (int i = firstLimb; i < count; i++) {
            columns[row + i + 1] = lanes.apply(ADD_HIGH_PRODUCT, columns[row + i + 1], factor, number[i]);
        }
    }

    /** Adds the multiple of p that leaves only a carry in this column, and passes that on. */
    private void clearColumn(int[] columns, int column) {
        int quotient = lanes.apply(
                ADD_LOW_PRODUCT, lanes.constant(0), columns[column], lanes.constant(limbs.negatedInverse()));
        addRow(columns, column, quotient, integer(p), 0);
        columns[column + 1] =
                lanes.apply(ADD, columns[column + 1], lanes.shift(SHIFT_RIGHT, columns[column], LIMB_BITS));
    }

    /** Of two numbers that have been carried. */
    private int[] firstNotNegative(int[] first, int[] second) {
        int negative = lanes.shift(SHIFT_RIGHT_SIGNED, first[count - 1], Long.SIZE - 1);
        return masked(each(i -> lanes.apply(SELECT, first[i], negative, second[i])));
    }

    /** The last limb keeps all its bits, since a multiple of p may need them. */
    private int[] masked(int[] number) {
        return each(i -> i < count - 1 ? lanes.and(number[i], limbs.mask()) : number[i]);
    }

    /** Each limb has received the carry of the one before, and still has its own above its 52 bits. */
    private int[] carried(int[] number) {
        int[] result = number.clone();
        for (int i = 1; i < count; i++) {
            result[i] = lanes.apply(ADD, result[i], lanes.shift(SHIFT_RIGHT_SIGNED, result[i - 1], LIMB_BITS));
        }
        return result;
    }

    /** A limb of the number times 2^bits. A product ignores what is above its 52 bits. */
    private int shiftedLimb(int[] number, int bits, int limb) {
        return bitsFrom(number, LIMB_BITS, limb * LIMB_BITS - bits, LIMB_BITS);
    }

    /** At least {@code length} bits from a position on, of a number in parts of {@code partBits}. */
    private int bitsFrom(int[] parts, int partBits, int position, int length) {
        return IntStream.range(0, parts.length)
                .filter(i -> (i + 1) * partBits > position && i * partBits < position + length)
                .map(i -> lanes.shift(
                        i * partBits < position ? SHIFT_RIGHT : SHIFT_LEFT,
                        parts[i],
                        Math.abs(i * partBits - position)))
                .reduce((a, b) -> lanes.apply(OR, a, b))
                .orElseThrow();
    }

    private int[] limbwise(LaneOp op, int[] a, int[] b) {
        return each(i -> lanes.apply(op, a[i], b[i]));
    }

    private int[] zeros() {
        return IntStream.range(0, 2 * count).map(_ -> lanes.constant(0)).toArray();
    }

    private int[] integer(BigInteger value) {
        long[] parts = limbs.split(value);
        parts[count - 1] = value.shiftRight((count - 1) * LIMB_BITS).longValueExact();
        return each(i -> lanes.constant(parts[i]));
    }

    private int[] each(IntUnaryOperator limb) {
        return IntStream.range(0, count).map(limb).toArray();
    }

    private LaneProgram.Word word(Layout.Place place, int index) {
        return new LaneProgram.Word(place.operand(), place.offset() * words.limbs() + index, 0);
    }
}
