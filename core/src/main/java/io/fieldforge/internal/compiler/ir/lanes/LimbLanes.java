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

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A field of several words, with an element in limbs of 52 bits, each in a lane of its own vector. The twelve spare bits let a column of
 * products add up with no carries.
 *
 * <p>The limbs hold a few bits more than the words do, so their Montgomery reduction divides by more than R. Shifting the factors up
 * by that many bits makes up for it, and values keep the form that they have in memory.
 */
final class LimbLanes implements LaneField<int[]> {
    private static final int LIMB_BITS = 52;

    private final LaneBuilder lanes;
    private final Radix words;
    private final Radix limbs;
    private final int count;
    private final int excessBits;

    LimbLanes(LaneBuilder lanes, Radix words) {
        this.lanes = lanes;
        this.words = words;
        count = Math.ceilDiv(words.bits(), LIMB_BITS);
        limbs = new Radix(words.modulus(), LIMB_BITS, count);
        excessBits = limbs.bits() - words.bits();
    }

    @Override
    public int[] load(Layout.Place place) {
        int[] loaded = IntStream.range(0, words.limbs())
                .map(i -> lanes.load(word(place, i)))
                .toArray();
        return each(i -> lanes.and(bitsFrom(loaded, Long.SIZE, i * LIMB_BITS, LIMB_BITS), limbs.mask()));
    }

    @Override
    public void store(Layout.Place place, int[] value) {
        for (int i = 0; i < words.limbs(); i++) {
            lanes.store(word(place, i), bitsFrom(value, LIMB_BITS, i * Long.SIZE, Long.SIZE));
        }
    }

    @Override
    public int[] constant(BigInteger value) {
        return integer(words.toMontgomery(value));
    }

    @Override
    public int[] add(int[] a, int[] b) {
        return underModulus(limbwise(ADD, a, b));
    }

    @Override
    public int[] subtract(int[] a, int[] b) {
        int[] difference = limbwise(SUBTRACT, a, b);
        return firstNotNegative(difference, limbwise(ADD, difference, modulus()));
    }

    @Override
    public int[] multiply(int[] a, int[] b) {
        return sumOfProducts(List.of(a, b));
    }

    /** Takes one pair of factors, or two if p leaves a spare bit. Each row is reduced at once, which keeps few columns alive. */
    @Override
    public int[] sumOfProducts(List<int[]> factors) {
        int[] columns = zeros();
        for (int row = 0; row < count; row++) {
            for (int pair = 0; pair < factors.size(); pair += 2) {
                addRow(columns, row, shiftedLimb(factors.get(pair + 1), excessBits, row), factors.get(pair), 0);
            }
            clearColumn(columns, row);
        }
        return underModulus(Arrays.copyOfRange(columns, count, 2 * count));
    }

    /** Each product of two different limbs is made once, and doubled. */
    @Override
    public int[] square(int[] a) {
        int[] shifted = each(i -> shiftedLimb(a, excessBits / 2, i));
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
        return underModulus(Arrays.copyOfRange(columns, count, 2 * count));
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
        addRow(columns, column, quotient, modulus(), 0);
        columns[column + 1] =
                lanes.apply(ADD, columns[column + 1], lanes.shift(SHIFT_RIGHT, columns[column], LIMB_BITS));
    }

    /** From a number under 2p, whose limbs may have overflowed, to its residue. */
    private int[] underModulus(int[] number) {
        return firstNotNegative(limbwise(SUBTRACT, number, modulus()), number);
    }

    private int[] firstNotNegative(int[] first, int[] second) {
        int[] preferred = carried(first);
        int[] other = carried(second);
        int negative = lanes.shift(SHIFT_RIGHT_SIGNED, preferred[count - 1], Long.SIZE - 1);
        return each(i -> lanes.and(lanes.apply(SELECT, preferred[i], negative, other[i]), limbs.mask()));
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

    private int[] modulus() {
        return integer(limbs.modulus());
    }

    private int[] integer(BigInteger value) {
        long[] parts = limbs.split(value);
        return each(i -> lanes.constant(parts[i]));
    }

    private int[] each(IntUnaryOperator limb) {
        return IntStream.range(0, count).map(limb).toArray();
    }

    private LaneProgram.Word word(Layout.Place place, int index) {
        return new LaneProgram.Word(place.operand(), place.offset() * words.limbs() + index, 0);
    }
}
