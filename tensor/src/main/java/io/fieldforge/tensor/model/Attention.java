package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Softmax by digits, after Sun, Li and Zhang's zkLLM. A score's distance below the greatest of its row is split into digits, and the exponential
 * of that distance is the product of one table's value for each. The lowest digits change it too little to matter, the middle one gives its value,
 * and any higher one that is not zero makes it vanish. Unlike zkLLM, this shows the maximum and the division exactly, so the result is unique.
 */
final class Attention {
    private static final int MAX_FRACTION_BITS = 30;

    /** The exponential of 0. The others are rounded to the nearest integer. */
    private static final long ONE = 1 << 15;

    /** The middle digit counts in steps of under 2^-11, or in units of the scores if those are larger. */
    private static final int STEP_EXPONENT = -12;

    /** The exponential of a distance past this is rounded to 0. */
    private static final double VANISHING = StrictMath.log(2 * ONE);

    private final double step;
    private final int lowBits;
    private final int middleBits;

    /** A score of 1 stands for {@code unit}. */
    private Attention(double unit) {
        lowBits = Math.max(0, STEP_EXPONENT - Math.getExponent(unit));
        step = Math.scalb(unit, lowBits);
        middleBits = Math.getExponent(VANISHING / step) + 1;
    }

    /** As {@link Layer#softmax}. */
    static Layer softmax(Layer scores, int fractionBits) {
        long one = scaleOf(fractionBits);
        Layer exponentials = new Attention(1.0 / one).exponentials(scores);
        return Division.rounded(exponentials.affine(one, 0), exponentials.sum(), new IntegerRange(0, one));
    }

    /** As {@link Layer#attention}. It divides after the product with the values, where there are fewer entries, and no rounding adds up. */
    static Layer of(Layer queries, Layer keys, Layer values, int heads, int fractionBits, Layer.Mask mask) {
        double scale = scaleOf(fractionBits);
        Layer byHead = split(queries, heads);
        Attention attention = new Attention(
                1 / (scale * scale * StrictMath.sqrt(byHead.shape().length(-1))));
        Layer scores = byHead.matmul(split(keys, heads).transpose());
        Layer exponentials =
                attention.exponentials(mask == Layer.Mask.CAUSAL ? attention.withoutLaterKeys(scores) : scores);
        Layer means = Division.rounded(exponentials.matmul(split(values, heads)), exponentials.sum(), values.range());
        return exchangeTokensAndHeads(means)
                .reshape(queries.shape().before(-1).append(values.shape().length(-1)));
    }

    /** The exponential of each score less the greatest of its row, times {@link #ONE}. */
    private Layer exponentials(Layer scores) {
        Layer greatest = Layer.hint(
                scores.shape().before(-1).append(1),
                scores.range(),
                entries -> entries.getFirst().max(),
                scores);
        Layer distance = greatest.sub(scores);
        List<Integer> widths = new ArrayList<>(Digits.widths(lowBits));
        int middle = widths.size();
        widths.add(middleBits);
        widths.addAll(Digits.widths(Digits.bitsOf(scores.range()) - lowBits - middleBits));
        List<Layer> digits = Digits.split(distance, widths);

        List<Layer> constraints = new ArrayList<>(hasZeroInEachRow(distance));
        IntStream.range(0, middle).forEach(i -> constraints.add(Digits.isDigit(digits.get(i), widths.get(i))));
        Layer product = digits.get(middle)
                .apply(Table.of(Digits.unsigned(middleBits), digit -> Math.round(ONE * StrictMath.exp(-digit * step))));
        for (int i = middle + 1; i < digits.size(); i++) {
            product = product.mul(
                    digits.get(i).apply(Table.of(Digits.unsigned(widths.get(i)), digit -> digit == 0 ? 1 : 0)));
        }
        return product.checked("an exponential", product.range(), constraints);
    }

    /** Lowers the score of each later key so far that its exponential vanishes. */
    private Layer withoutLaterKeys(Layer scores) {
        int queries = scores.shape().length(-2);
        int keys = scores.shape().length(-1);
        if (queries > keys) {
            throw new InvalidInputException(
                    "a causal mask needs a key for each query, and there are " + keys + " for " + queries);
        }
        Layer isLater = Layer.constant(HostTensor.generate(
                Shape.of(queries, keys), place -> place % keys > place / keys + keys - queries ? 1 : 0));
        IntegerRange drop = scores.range()
                .sub(scores.range())
                .sub(IntegerRange.of(1L << middleBits).sumOf(1L << lowBits));
        return scores.addMultiple(drop.min(), isLater);
    }

    /** Marks may stand only where the distance is zero, and those of a row must not add up to zero. */
    private static List<Layer> hasZeroInEachRow(Layer distance) {
        Layer marks = Layer.hint(
                distance.shape(),
                Digits.unsigned(1),
                entries -> entries.getFirst()
                        .mul(0)
                        .add(1)
                        .floorDiv(entries.getFirst().add(1)),
                distance);
        List<Layer> constraints = new ArrayList<>(
                Digits.areIn(marks.sum(), new IntegerRange(1, distance.shape().length(-1))));
        constraints.add(marks.mul(distance).isZero());
        return constraints;
    }

    /** From tokens and features, to heads, tokens and each head's features. */
    private static Layer split(Layer layer, int heads) {
        int features = layer.shape().length(-1);
        if (heads < 1 || features % heads != 0) {
            throw new InvalidInputException(heads + " heads do not divide " + features + " features");
        }
        return exchangeTokensAndHeads(layer.reshape(layer.shape().before(-1).append(heads, features / heads)));
    }

    private static Layer exchangeTokensAndHeads(Layer layer) {
        Shape shape = layer.shape();
        return layer.permute(
                IntStream.concat(IntStream.of(shape.before(-1).transposition()), IntStream.of(shape.rank() - 1))
                        .toArray());
    }

    private static long scaleOf(int fractionBits) {
        if (fractionBits < 0 || fractionBits > MAX_FRACTION_BITS) {
            throw new InvalidInputException(
                    "softmax takes 0 to " + MAX_FRACTION_BITS + " bits after the point, not " + fractionBits);
        }
        return 1L << fractionBits;
    }
}
