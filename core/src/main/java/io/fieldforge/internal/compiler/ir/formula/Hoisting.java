package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * A formula over rows, split into what all rows share and what each computes. Constants go to the shared part too, so formulas that
 * differ only in them have the same code for a row.
 *
 * @param shared takes the original inputs, of which it reads only uniform ones, and gives the values that rows need
 * @param sources where each input of {@code perRow} comes from
 */
public record Hoisting(Formula shared, Formula perRow, List<Source> sources) {
    /** An input of the formula for a row. */
    public sealed interface Source {}

    /** An input of the original formula. */
    public record Varying(int input) implements Source {}

    /** A result of the shared formula. */
    public record Shared(int result) implements Source {}

    public static Hoisting of(Formula formula, IntPredicate isUniform) {
        Splitter splitter = new Splitter(formula);
        List<Term> values = new ArrayList<>();
        for (Node node : formula.nodes()) {
            values.add(
                    switch (node) {
                        case Node.Input(int index) ->
                            isUniform.test(index) ? splitter.inputs.get(index) : splitter.rowInput(new Varying(index));
                        case Node.Constant(BigInteger value) -> splitter.shared.constant(value);
                        case Node.Operation(Node.Op op, List<Integer> operands) ->
                            splitter.apply(
                                    op, operands.stream().map(values::get).toList());
                    });
        }
        Formula perRow = splitter.perRow.build(
                formula.outputs().stream().map(values::get).map(splitter::inRow).toList());
        return new Hoisting(splitter.shared.build(splitter.handedOver), perRow, List.copyOf(splitter.sources));
    }

    private static final class Splitter {
        private final FormulaBuilder shared;
        private final FormulaBuilder perRow;
        private final List<Term> inputs;
        private final List<Term> handedOver = new ArrayList<>();
        private final Map<Term, Term> received = new HashMap<>();
        private final List<Source> sources = new ArrayList<>();

        Splitter(Formula formula) {
            shared = new FormulaBuilder(formula.type());
            perRow = new FormulaBuilder(formula.type());
            inputs = Stream.generate(shared::input).limit(formula.inputs()).toList();
        }

        Term apply(Node.Op op, List<Term> operands) {
            return operands.stream().allMatch(operand -> operand.builder() == shared)
                    ? shared.apply(op, operands)
                    : perRow.apply(op, operands.stream().map(this::inRow).toList());
        }

        Term inRow(Term term) {
            if (term.builder() == perRow) {
                return term;
            }
            return received.computeIfAbsent(term, _ -> {
                handedOver.add(term);
                return rowInput(new Shared(handedOver.size() - 1));
            });
        }

        Term rowInput(Source source) {
            sources.add(source);
            return perRow.input();
        }
    }
}
