package io.fieldforge.internal.compiler.ir.routine;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Residues;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Holds a newly printed routine against the interpreter of its formula. */
public enum KnownAnswers {
    /** For rows that have each value once. */
    SINGLES(1),
    /** For rows that have a value of 32 bits in each half of a word. */
    PAIRS(2);

    /** So many different cases take turns. No two neighbours are equal, nor two that are a power of two apart. */
    private static final int DIFFERENT_CASES = 3;

    private final int perRow;

    KnownAnswers(int perRow) {
        this.perRow = perRow;
    }

    /** Tries a row of the largest values, and one of random ones. */
    public boolean areGivenBy(Routine routine, Formula formula, Layout layout) {
        int words = Radix.packed(formula.type().modulus(), Long.SIZE).limbs();
        return areGivenBy(routine, formula, layout, 2, operand -> layout.extent(operand) * words);
    }

    /** Tries that many rows, where {@code steps} gives each operand's step. No row may touch what another writes. */
    public boolean areGivenBy(Routine routine, Formula formula, Layout layout, int count, IntUnaryOperator steps) {
        BigInteger p = formula.type().modulus();
        Radix radix = Radix.packed(p, Long.SIZE);
        int words = radix.limbs();
        List<Rows> operands = IntStream.range(0, 4)
                .mapToObj(i -> new Rows(
                        new long[(count - 1) * steps.applyAsInt(i) + layout.extent(i) * words], 0, steps.applyAsInt(i)))
                .toList();
        Function<Layout.Place, Rows> rowsOf =
                place -> operands.get(place.operand()).skip(place.offset() * words);
        Random random = new Random(1);
        for (Layout.Place place : layout.inputs()) {
            List<BigInteger> values = List.of(
                    p.subtract(BigInteger.ONE),
                    new BigInteger(p.bitLength(), random).mod(p),
                    new BigInteger(p.bitLength(), random).mod(p));
            for (int row = 0; row < count; row++) {
                long[] value = radix.split(values.get(perRow * row % DIFFERENT_CASES));
                if (this == PAIRS) {
                    value[0] |= values.get((2 * row + 1) % DIFFERENT_CASES).longValue() << Integer.SIZE;
                }
                rowsOf.apply(place).set(row, value);
            }
        }
        IntFunction<List<BigInteger>> inputs = row -> read(layout.inputs(), rowsOf, row, radix);
        BigInteger unit = radix.toMontgomery(BigInteger.ONE).modInverse(p);
        Map<List<BigInteger>, List<BigInteger>> answers = new HashMap<>();
        List<List<BigInteger>> expected = IntStream.range(0, perRow * count)
                .mapToObj(row -> answers.computeIfAbsent(
                        inputs.apply(row),
                        given -> formula
                                .evaluate(
                                        new Residues(p),
                                        i -> given.get(i).multiply(unit).mod(p))
                                .stream()
                                .map(radix::toMontgomery)
                                .toList()))
                .toList();
        routine.run(count, operands.get(0), operands.get(1), operands.get(2), operands.get(3));
        return IntStream.range(0, perRow * count)
                .allMatch(row -> read(layout.outputs(), rowsOf, row, radix).equals(expected.get(row)));
    }

    private List<BigInteger> read(
            List<Layout.Place> places, Function<Layout.Place, Rows> rowsOf, int index, Radix radix) {
        return places.stream()
                .map(place -> rowsOf.apply(place).get(index / perRow, radix.limbs()))
                .map(words -> this == PAIRS
                        ? BigInteger.valueOf(Integer.toUnsignedLong((int) (words[0] >>> (index % 2 * Integer.SIZE))))
                        : radix.join(words))
                .toList();
    }
}
