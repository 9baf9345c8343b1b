package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.spi.Lazy;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finite field, with one element for each of a formula's values. */
public abstract sealed class FieldArithmetic extends RowArithmetic
        permits PrimeArithmetic, QuadraticArithmetic, BinomialArithmetic {
    private static final int POWER_WINDOW = 5;

    private static final Division INVERSE = new Division(1, 1, List::getFirst, (_, inverse) -> List.of(inverse));

    private volatile @Nullable SquareRoots squareRoots;
    private final Lazy<Packing> planes = new Lazy<>(() ->
            prime().packing() instanceof Pairs pairs && type().degree() > 1 ? new Planes(type(), pairs) : packing());

    FieldArithmetic(FieldType type) {
        super(type);
    }

    public abstract PrimeArithmetic prime();

    /** 1/a, or zero for zero, of one row. */
    public abstract void invert(Rows result, Rows a);

    abstract long[] nonResidue();

    /** The number of elements. */
    public final BigInteger order() {
        return type().modulus().pow(type().degree());
    }

    /** The size of an element in a vector. */
    public final int bytes() {
        return prime().coefficientBytes() * type().degree();
    }

    @Override
    public final int lanes() {
        return CodeLevel.current().group(prime().radix());
    }

    /** A new zero. */
    public final long[] zero() {
        return new long[words()];
    }

    /** A new one. */
    public final long[] one() {
        return Arrays.copyOf(prime().unit(), words());
    }

    /** The element of the prime field that an integer stands for. */
    public final long[] valueOf(BigInteger value) {
        Radix radix = prime().radix();
        return Arrays.copyOf(radix.split(radix.toMontgomery(value)), words());
    }

    /** The packing in which blocks are quickest. */
    public Packing packing() {
        return new Packing.Singles(this);
    }

    /** As {@link #packing}, for formulas of one element from each operand. An extension's blocks are then of one size. */
    public final Packing packingInPlanes() {
        return planes.get();
    }

    /** Inverts rows in place, with one inversion. Zeros stay zero. */
    public final void invertAll(int count, Rows values) {
        INVERSE.runOrZero(this, count, values, values, 0);
    }

    /** Each row to one power that is not negative, by sliding windows. */
    public final void pow(int count, Rows result, Rows a, BigInteger exponent) {
        int window = exponent.bitLength() > Long.SIZE ? POWER_WINDOW : 1;
        Rows oddPowers = rows(count << (window - 1));
        oddPowers.setAll(count, a, words());
        if (window > 1) {
            square(count, result, a);
        }
        for (int i = 1; i < 1 << (window - 1); i++) {
            multiply(count, oddPowers.from(i * count), oddPowers.from((i - 1) * count), result);
        }
        result.setAll(count, Rows.of(one()), words());
        Routine square = routine(Recipe.SQUARE);
        int bit = exponent.bitLength() - 1;
        while (bit >= 0) {
            int lowest = exponent.testBit(bit) ? Math.max(0, bit - window + 1) : bit;
            while (lowest < bit && !exponent.testBit(lowest)) {
                lowest++;
            }
            int digit = 0;
            for (; bit >= lowest; bit--) {
                square.run(count, result, result);
                digit = 2 * digit + (exponent.testBit(bit) ? 1 : 0);
            }
            if (digit != 0) {
                multiply(count, result, result, oddPowers.from(digit / 2 * count));
            }
        }
    }

    /** Writes first·ratioⁱ to row i. Each round doubles the rows that are known. */
    public final void powers(int count, Rows result, long[] first, long[] ratio) {
        Rows leap = Rows.of(ratio.clone());
        result.set(0, first);
        for (int known = 1; known < count; known *= 2) {
            multiply(Math.min(known, count - known), result.from(known), result, leap);
            square(1, leap, leap);
        }
    }

    /** The sign of compressed points, for an element as plain integers: that of its highest coefficient that is not zero. */
    public final boolean isNegative(Rows integers, SignRule rule) {
        int each = prime().words();
        int top = words() - each;
        while (top > 0 && integers.skip(top).isZero(0, each)) {
            top -= each;
        }
        return rule == SignRule.PARITY
                ? (integers.words()[integers.at() + top] & 1) != 0
                : prime().exceedsHalf(integers.skip(top), 0);
    }

    /** Takes each coefficient out of Montgomery form. */
    public final void toIntegers(int count, Rows result, Rows a) {
        multiply(count, result, a, Rows.of(Arrays.copyOf(new long[] {1}, words())));
    }

    /** Brings each coefficient, an integer under p, into Montgomery form. */
    public final void fromIntegers(int count, Rows result, Rows integers) {
        multiply(count, result, integers, Rows.of(Arrays.copyOf(prime().radixSquared(), words())));
    }

    public final SquareRoots squareRoots() {
        SquareRoots known = squareRoots;
        if (known == null) {
            known = SquareRoots.of(this);
            squareRoots = known;
        }
        return known;
    }

    @Override
    final Routine print(Formula formula, Layout layout) {
        return prime().printLowered(formula.lowered(), layout.lowered(type().degree()));
    }
}
