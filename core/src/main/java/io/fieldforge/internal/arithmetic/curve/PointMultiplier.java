package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.Bits;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Multiplies a block of points, each by its own scalar. All rows double together, and each adds where its digits say. */
public final class PointMultiplier {
    /** Sliding windows of this width use the multiples P, 3P, ..., 15P. */
    private static final int WINDOW = 5;

    private static final int MULTIPLES = 1 << (WINDOW - 2);

    private final CurveModel curve;
    private final PrimeArithmetic scalars;

    public PointMultiplier(CurveModel curve) {
        this.curve = curve;
        this.scalars = curve.scalars();
    }

    /** Multiplies affine points of the subgroup in place, by scalars in Montgomery form. */
    public void multiply(int count, Rows points, Rows factors) {
        Rows one = Rows.of(scalars.one());
        int[] rows = new int[count];
        int hard = 0;
        for (int row = 0; row < count; row++) {
            if (factors.isZero(row, scalars.words())) {
                points.clear(row, curve.pointWords());
            } else if (!curve.isInfinity(points, row) && !factors.matches(row, one, 0, scalars.words())) {
                rows[hard++] = row;
            }
        }
        Rows bases = curve.points(hard);
        Rows integers = scalars.rows(hard);
        for (int i = 0; i < hard; i++) {
            bases.set(i, points, rows[i], curve.pointWords());
            scalars.toIntegers(1, integers.from(i), factors.from(rows[i]));
        }
        Rows products = hard == 0 ? bases : multiplyAll(hard, bases, integers);
        for (int i = 0; i < hard; i++) {
            points.set(rows[i], products, i, curve.pointWords());
        }
    }

    /**
     * The sum of such products, by Straus's method. The multiples that meet at each bit are summed first, with shared inversions, so one
     * chain of doublings serves all terms.
     */
    public Rows sumOfProducts(int count, Rows points, Rows factors) {
        Rows integers = scalars.rows(count);
        scalars.toIntegers(count, integers, factors);
        Recoded terms = recode(count, points, integers);
        int top = IntStream.of(terms.tops).max().orElseThrow();
        AffineSums bits = new AffineSums(curve, top + 1, (long) count * terms.tables.size() * (top / WINDOW + 1));
        for (int part = 0; part < terms.tables.size(); part++) {
            for (int at = 0; at < (top + 1) * count; at++) {
                int digit = terms.digits[part][at];
                if (digit != 0) {
                    bits.add(at / count, terms.tables.get(part), entry(digit, count, at % count));
                }
            }
        }
        Rows sums = bits.finish();
        JacobianBlock sum = new JacobianBlock(curve, 1);
        for (int bit = top; bit >= 0; bit--) {
            sum.twice().add(sums.from(bit));
        }
        return sum.normalized();
    }

    /** A table and digits for each scalar, or for each of its halves; and the highest bit of each row that has a digit. */
    private record Recoded(List<Rows> tables, byte[][] digits, int[] tops) {}

    private static int entry(int digit, int count, int row) {
        return (Math.abs(digit) / 2 + (digit < 0 ? MULTIPLES : 0)) * count + row;
    }

    private Recoded recode(int count, Rows bases, Rows integers) {
        List<Rows> parts = new ArrayList<>(List.of(integers));
        List<Rows> tables = new ArrayList<>(List.of(tabulate(count, bases)));
        if (curve.endomorphism() != null) {
            parts.add(curve.endomorphism().split().split(count, integers));
            tables.add(curve.points(2 * MULTIPLES * count));
            curve.applyEndomorphism(MULTIPLES * count, tables.getLast(), tables.getFirst());
        }
        tables.forEach(table -> curve.negate(MULTIPLES * count, table.from(MULTIPLES * count), table));
        int bits = Long.SIZE * scalars.words() + WINDOW;
        byte[][] digits = new byte[parts.size()][bits * count];
        int[] tops = new int[count];
        for (int part = 0; part < parts.size(); part++) {
            for (int row = 0; row < count; row++) {
                tops[row] = Math.max(tops[row], writeDigits(digits[part], count, parts.get(part), row));
            }
        }
        return new Recoded(tables, digits, tops);
    }

    private Rows multiplyAll(int count, Rows bases, Rows integers) {
        Recoded terms = recode(count, bases, integers);
        // The longest scalars come first among the sums, so that the rows of short ones are not doubled before they
        // start.
        int[] order = longestFirst(terms.tops);
        JacobianBlock sums = new JacobianBlock(curve, count);
        for (int bit = terms.tops[order[0]]; bit >= 0; bit--) {
            sums.twice();
            for (int part = 0; part < terms.tables.size(); part++) {
                for (int sum = 0; sum < count; sum++) {
                    int digit = terms.digits[part][bit * count + order[sum]];
                    if (digit != 0) {
                        sums.addLater(sum, terms.tables.get(part), entry(digit, count, order[sum]));
                    }
                }
                sums.flush();
            }
        }
        Rows products = curve.points(count);
        products.scatter(count, order, sums.normalized(), curve.pointWords());
        return products;
    }

    private static int[] longestFirst(int[] lengths) {
        return IntStream.range(0, lengths.length)
                .boxed()
                .sorted(Comparator.comparingInt(row -> -lengths[row]))
                .mapToInt(row -> row)
                .toArray();
    }

    /** All rows of P, then all of 3P, and so on; and as much room again. */
    private Rows tabulate(int count, Rows bases) {
        Rows doubles = new JacobianBlock(curve, count).add(bases).twice().normalized();
        JacobianBlock multiple = new JacobianBlock(curve, count).add(bases);
        Rows projective = Rows.allocate((MULTIPLES - 1) * count, multiple.sums().step());
        for (int i = 0; i < MULTIPLES - 1; i++) {
            projective.from(i * count).setAll(count, multiple.add(doubles).sums(), projective.step());
        }
        Rows table = curve.points(2 * MULTIPLES * count);
        table.setAll(count, bases, curve.pointWords());
        JacobianBlock.normalize(curve, (MULTIPLES - 1) * count, table.from(count), projective);
        return table;
    }

    /**
     * Writes the width-5 NAF of a row's integer, or of its negative modulo r if that is smaller, to that row of {@code count}, a line
     * for each bit. Returns the highest bit that has a digit.
     */
    private int writeDigits(byte[] digits, int count, Rows integers, int row) {
        int sign = scalars.makeSmall(integers, row) ? -1 : 1;
        int length = Bits.length(integers.words(), integers.start(row), scalars.words());
        int carry = 0;
        int top = 0;
        int bit = 0;
        while (bit < length || carry > 0) {
            int window =
                    ((int) Bits.from(integers.words(), integers.start(row), scalars.words(), bit) & ((1 << WINDOW) - 1))
                            + carry;
            if (window % 2 == 0) {
                bit++;
                continue;
            }
            carry = window >> (WINDOW - 1);
            digits[bit * count + row] = (byte) (sign * (window - (carry << WINDOW)));
            top = bit;
            bit += WINDOW;
        }
        return top;
    }
}
