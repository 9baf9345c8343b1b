package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.driver.Span;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A formula on every row. Its first results go to the {@code targets}, and each of the others is summed into one element of
 * {@code sums}. A target overlaps no column, unless it is that column, unrotated and with no stride.
 *
 * @param inputs one for each input of the formula
 * @param targetWidth how many results, side by side, make a row of one target
 */
public record FormulaJob(
        Formula formula, List<Input> inputs, List<Span> targets, int targetWidth, Span sums, long rows) {
    /** In {@link #layout}: the operand of the values that differ from row to row. */
    public static final int SLOTS = 0;

    /** In {@link #layout}: the operand of the values that all rows share. */
    public static final int UNIFORMS = 1;

    /** What an input is in each row. */
    public sealed interface Input {}

    /** Row i is element ((i + shift) mod rows)·stride. The shift is from 0 to rows − 1. */
    public record Column(Span elements, int stride, long shift) implements Input {}

    public record Uniform(FieldElement value) implements Input {}

    /** Row i is the domain's point i. */
    public record DomainPoint(Domain domain) implements Input {}

    /** How many results go to targets. */
    public int keptResults() {
        return targets.size() * targetWidth;
    }

    public List<FieldElement> uniforms() {
        return inputs.stream()
                .flatMap(input -> input instanceof Uniform(FieldElement value) ? Stream.of(value) : Stream.of())
                .toList();
    }

    /** The inputs that differ from row to row. */
    public List<Input> varying() {
        return inputs.stream().filter(input -> !(input instanceof Uniform)).toList();
    }

    /** For work that goes through scratch memory: a slot for each {@link #varying} input, and then one for each result. */
    public Layout layout() {
        int[] used = new int[2];
        Function<Integer, Layout.Place> next = operand -> new Layout.Place(operand, used[operand]++);
        List<Layout.Place> sources = inputs.stream()
                .map(input -> next.apply(input instanceof Uniform ? UNIFORMS : SLOTS))
                .toList();
        return new Layout(
                sources, formula.outputs().stream().map(_ -> next.apply(SLOTS)).toList());
    }
}
