package io.fieldforge.routine;

import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Residues;
import io.fieldforge.limb.Radix;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Holds a newly printed routine against the interpreter of its formula. */
public final class KnownAnswers {
    private KnownAnswers() {}

    /** Tries one row of the largest values, and one of random ones. */
    public static boolean areGivenBy(Routine routine, Formula formula, Layout layout) {
        BigInteger p = formula.type().modulus();
        Radix radix = Radix.packed(p, Long.SIZE);
        Random random = new Random(1);
        return agrees(routine, formula, layout, radix, () -> p.subtract(BigInteger.ONE))
                && agrees(routine, formula, layout, radix, () -> new BigInteger(p.bitLength(), random).mod(p));
    }

    private static boolean agrees(
            Routine routine, Formula formula, Layout layout, Radix radix, Supplier<BigInteger> source) {
        List<Rows> operands = IntStream.range(0, 4)
                .mapToObj(operand -> Rows.allocate(layout.extent(operand), radix.limbs()))
                .toList();
        Map<Layout.Place, BigInteger> values = new HashMap<>();
        List<BigInteger> inputs = layout.inputs().stream()
                .map(place -> values.computeIfAbsent(place, _ -> source.get()))
                .toList();
        values.forEach((place, value) ->
                operands.get(place.operand()).set(place.offset(), radix.split(radix.toMontgomery(value))));
        routine.run(1, operands.get(0), operands.get(1), operands.get(2), operands.get(3));
        List<BigInteger> actual = layout.outputs().stream()
                .map(place -> radix.join(operands.get(place.operand()).get(place.offset(), radix.limbs())))
                .toList();
        return actual.equals(formula.evaluate(new Residues(radix.modulus()), inputs::get).stream()
                .map(radix::toMontgomery)
                .toList());
    }
}
