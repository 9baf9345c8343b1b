package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints a formula over FIELD in rounds of products that do not wait for one another, for a team of threads: see team.cl. */
public final class TeamPrinter {
    /** The threads of a team. No point formula keeps more of them busy. */
    public static final int TEAM = 4;

    private static final FormulaPrinter SUMS = FormulaPrinter.over("FIELD");

    private final Formula formula;
    private final List<Node> nodes;
    private final BitSet known = new BitSet();
    private final StringJoiner lines = new StringJoiner("\n  ");

    /** For each node, the products on the longest way from it to a result. */
    private final int[] heights;

    private TeamPrinter(Formula formula) {
        this.formula = formula;
        nodes = formula.nodes();
        heights = new int[nodes.size()];
        for (int node = nodes.size() - 1; node >= 0; node--) {
            heights[node] += isProduct(node) ? 1 : 0;
            for (int operand : nodes.get(node).operands()) {
                heights[operand] = Math.max(heights[operand], heights[node]);
            }
        }
    }

    /** The inputs and the outputs are variables. */
    static String print(Formula formula, List<String> inputs, List<String> outputs) {
        TeamPrinter printer = new TeamPrinter(formula);
        printer.printSums(inputs);
        while (printer.known.cardinality() < printer.nodes.size()) {
            printer.printRound();
            printer.printSums(inputs);
        }
        IntStream.range(0, outputs.size())
                .forEach(i -> printer.lines.add(
                        outputs.get(i) + " = t" + formula.outputs().get(i) + ";"));
        return printer.lines.toString();
    }

    private void printSums(List<String> inputs) {
        for (int node = 0; node < nodes.size(); node++) {
            if (isReady(node) && !isProduct(node)) {
                declare(node, SUMS.value(formula, node, inputs));
            }
        }
    }

    private void printRound() {
        List<Integer> round = IntStream.range(0, nodes.size())
                .filter(this::isReady)
                .boxed()
                .sorted(Comparator.comparingInt(node -> -heights[node]))
                .limit(TEAM)
                .toList();
        Function<Function<List<Integer>, Integer>, String> factors = side -> round.stream()
                .map(node -> "t" + side.apply(nodes.get(node).operands()))
                .collect(Collectors.joining(", ", "{", "}"));
        int name = round.getFirst();
        lines.add("FIELD a%1$s[] = %2$s, b%1$s[] = %3$s;"
                .formatted(name, factors.apply(List::getFirst), factors.apply(List::getLast)));
        lines.add("multiply_together(a%1$s, b%1$s, %2$s);".formatted(name, round.size()));
        IntStream.range(0, round.size()).forEach(i -> declare(round.get(i), "a" + name + "[" + i + "]"));
    }

    private void declare(int node, String value) {
        lines.add("FIELD t" + node + " = " + value + ";");
        known.set(node);
    }

    private boolean isReady(int node) {
        return !known.get(node) && nodes.get(node).operands().stream().allMatch(known::get);
    }

    private boolean isProduct(int node) {
        return nodes.get(node) instanceof Node.Operation operation
                && (operation.op() == Node.Op.MULTIPLY || operation.op() == Node.Op.SQUARE);
    }
}
