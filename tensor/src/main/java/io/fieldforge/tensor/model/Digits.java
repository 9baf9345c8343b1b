package io.fieldforge.tensor.model;

import io.fieldforge.compute.IntegerRange;
import io.fieldforge.tensor.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Splits a layer into digits that are short enough for tables. Only lookups of every digit make the split the true one. */
final class Digits {
    /** Each further bit would double a table, and each further digit costs a commitment and a lookup for every entry. */
    static final int MAX_BITS = 16;

    private Digits() {}

    /** The constraints that the entries are from 0 to under 2^bits. */
    static List<Layer> areUnsigned(Layer layer, int bits) {
        List<Integer> widths = widths(bits);
        List<Layer> digits = split(layer, widths);
        return IntStream.range(0, widths.size())
                .mapToObj(i -> isDigit(digits.get(i), widths.get(i)))
                .toList();
    }

    /** The constraints that the entries are in a range, whose length is first rounded up to a power of two. */
    static List<Layer> areIn(Layer layer, IntegerRange range) {
        Layer fromZero = layer.affine(1, Math.negateExact(range.min()));
        return areUnsigned(fromZero, bitsOf(range));
    }

    static Layer isDigit(Layer layer, int bits) {
        return Layer.lookup(Table.of(unsigned(bits)), layer);
    }

    /** The digits, lowest first. The lowest is what the others leave, so it needs no commitment, and they always add up to the layer. */
    static List<Layer> split(Layer layer, List<Integer> widths) {
        List<Layer> digits = new ArrayList<>();
        Layer rest = layer;
        int position = widths.getFirst();
        for (int width : widths.subList(1, widths.size())) {
            long unit = 1L << position;
            digits.add(Layer.hint(
                    layer.shape(),
                    unsigned(width),
                    entries -> entries.getFirst().floorDiv(unit).floorMod(1L << width),
                    layer));
            rest = rest.addMultiple(-unit, digits.getLast());
            position += width;
        }
        digits.addFirst(rest);
        return digits;
    }

    /** The widths of the fewest digits that have so many bits in all. */
    static List<Integer> widths(int bits) {
        return IntStream.iterate(bits, left -> left > 0, left -> left - MAX_BITS)
                .mapToObj(left -> Math.min(left, MAX_BITS))
                .toList();
    }

    /** The bits that tell the members of a range apart, and at least one. */
    static int bitsOf(IntegerRange range) {
        return Long.SIZE - Long.numberOfLeadingZeros(range.sub(range).max() | 1);
    }

    static IntegerRange unsigned(int bits) {
        return new IntegerRange(0, (1L << bits) - 1);
    }
}
