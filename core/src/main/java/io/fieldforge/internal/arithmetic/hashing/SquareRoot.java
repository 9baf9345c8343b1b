package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.ComplexRoots;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.Wires;
import java.math.BigInteger;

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

    /** The field has 2^s·t + 1 elements, with t odd. Throughout, root² = a·error, and each round halves the bound on the error's order. */
    private static SquareRoot byTonelliShanks(Wire a, FieldElement nonSquare) {
        BigInteger units = HostField.of(nonSquare.field()).arithmetic().order().subtract(BigInteger.ONE);
        int s = units.getLowestSetBit();
        BigInteger t = units.shiftRight(s);
        Wire power = a.pow(t.shiftRight(1));
        Wire root = power.mul(a);
        Wire error = power.mul(root);
        Wire exists = hasOrder(error, s).not();
        Wire one = a.constant(1);
        FieldElement unity = nonSquare.pow(t);
        root = root.mul(exists.select(
                one, Wires.of(a.recorder(), nonSquare.pow(t.shiftRight(1).add(BigInteger.ONE)))));
        error = error.mul(exists.select(one, Wires.of(a.recorder(), unity)));
        for (int logOrder = s - 1; logOrder > 0; logOrder--, unity = unity.square()) {
            Wire correction = hasOrder(error, logOrder).select(Wires.of(a.recorder(), unity), one);
            root = root.mul(correction);
            error = error.mul(correction.square());
        }
        return new SquareRoot(exists, root);
    }

    private static Wire hasOrder(Wire element, int logOrder) {
        return element.pow(BigInteger.ONE.shiftLeft(logOrder - 1)).isEqualTo(element.constant(-1));
    }
}
