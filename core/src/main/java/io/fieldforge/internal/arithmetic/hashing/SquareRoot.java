package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.ComplexRoots;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.Wires;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A square root in a dataflow, with no branch: of an element if it has one, and else of its product with a given non-square.
 *
 * @param exists whether the element itself is a square
 */
record SquareRoot(Wire exists, Wire value) {
    static SquareRoot of(Wire a, FieldElement nonSquare) {
        return ComplexRoots.serve(HostField.of(nonSquare.field()).arithmetic().type())
                ? byNorm(a, nonSquare)
                : byTonelliShanks(a, nonSquare);
    }

    /** An element is a square exactly if its norm is. */
    private static SquareRoot byNorm(Wire a, FieldElement nonSquare) {
        Wire alpha = ComplexRoots.rootOfNorm(a);
        Wire exists = alpha.square().isEqualTo(a.norm());
        FieldElement norm = nonSquare.coefficients().stream()
                .map(FieldElement::square)
                .reduce(FieldElement::add)
                .orElseThrow();
        Wire ofProduct = alpha.mul(Wires.of(a.recorder(), norm.neg().sqrt().orElseThrow()));
        return new SquareRoot(
                exists,
                ComplexRoots.root(
                        exists.select(a, a.mul(Wires.of(a.recorder(), nonSquare))), exists.select(alpha, ofProduct)));
    }

    /**
     * The field has 2^s·t + 1 elements, with t odd. Throughout, root² = a·error, and each round halves the bound on the error's order. A round
     * needs a high power of the error. Some powers on the way there are kept, and corrected with it, so that all rounds take s·log s products.
     */
    private static SquareRoot byTonelliShanks(Wire a, FieldElement nonSquare) {
        BigInteger units = HostField.of(nonSquare.field()).arithmetic().order().subtract(BigInteger.ONE);
        int s = units.getLowestSetBit();
        BigInteger t = units.shiftRight(s);
        List<FieldElement> unities =
                Stream.iterate(nonSquare.pow(t), FieldElement::square).limit(s).toList();
        Wire power = a.pow(t.shiftRight(1));
        Wire root = power.mul(a);
        // These are the error's powers, by the number of squarings that lead to each.
        NavigableMap<Integer, Wire> powers = new TreeMap<>(Map.of(0, power.mul(root)));
        Wire isNonSquare = takePower(powers, s - 1).isEqualTo(a.constant(-1));
        for (int round = 0; round < s; round++) {
            Wire hasMostOrder =
                    round == 0 ? isNonSquare : takePower(powers, s - 1 - round).isEqualTo(a.constant(-1));
            Function<FieldElement, Wire> correction =
                    factor -> hasMostOrder.select(Wires.of(a.recorder(), factor), a.constant(1));
            // The first round takes a non-square over to its product with the given one.
            root = root.mul(correction.apply(
                    round == 0 ? nonSquare.pow(t.shiftRight(1).add(BigInteger.ONE)) : unities.get(round - 1)));
            List<FieldElement> factors = unities.subList(round, s);
            powers.replaceAll((squarings, value) -> value.mul(correction.apply(factors.get(squarings))));
        }
        return new SquareRoot(isNonSquare.not(), root);
    }

    /** Squares up to that power from the highest known, and keeps one more each time that half of the remaining way is done. */
    private static Wire takePower(NavigableMap<Integer, Wire> powers, int squarings) {
        for (int known = powers.lastKey(); known < squarings; known = powers.lastKey()) {
            int step = Math.ceilDiv(squarings - known, 2);
            powers.put(known + step, powers.lastEntry().getValue().pow(BigInteger.ONE.shiftLeft(step)));
        }
        return powers.pollLastEntry().getValue();
    }
}
