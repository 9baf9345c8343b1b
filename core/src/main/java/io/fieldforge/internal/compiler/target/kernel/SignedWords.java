package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Halving;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Chooses the functions of signed_words.cl for a formula over a prime under 2^31. A value that only products read is left signed. */
final class SignedWords {
    private final Formula formula;
    private final BitSet readAsResidue = new BitSet();

    SignedWords(Formula formula) {
        this.formula = formula;
        formula.outputs().forEach(readAsResidue::set);
        formula.nodes().stream()
                .filter(node -> !isProduct(node) || halving(node).isPresent())
                .forEach(node -> node.operands().forEach(readAsResidue::set));
    }

    /** The expression for a node, unless the field's usual function serves it. */
    Optional<String> value(int index) {
        Node node = formula.nodes().get(index);
        List<String> operands = node.operands().stream().map(read -> "t" + read).toList();
        if (isProduct(node)) {
            String signed = halving(node)
                    .map(by -> "signed_halving(%s, %s, %s)".formatted(operands.getFirst(), by.bits(), by.negated()))
                    .orElse("signed_product(" + operands.getFirst() + ", " + operands.getLast() + ")");
            return Optional.of(readAsResidue.get(index) ? "residue(" + signed + ")" : signed);
        }
        return node instanceof Node.Operation sum && sum.op() == Node.Op.ADD && !readAsResidue.get(index)
                ? Optional.of("signed_sum(" + String.join(", ", operands) + ")")
                : Optional.empty();
    }

    private static boolean isProduct(Node node) {
        return node instanceof Node.Operation operation
                && (operation.op() == Node.Op.MULTIPLY || operation.op() == Node.Op.SQUARE);
    }

    private Optional<Halving> halving(Node product) {
        return formula.nodes().get(product.operands().getLast()) instanceof Node.Constant(BigInteger factor)
                ? Halving.of(factor.longValue(), formula.type().modulus().longValue())
                : Optional.empty();
    }
}
