package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a formula as statements of kernel C, over a field that the source has defined. */
public final class FormulaPrinter {
    private final String type;
    private final Products products;

    private enum Products {
        USUAL,
        CALLED,
        SIGNED
    }

    private FormulaPrinter(String type, Products products) {
        this.type = type;
        this.products = products;
    }

    /** For the field of this name, with its usual products. */
    public static FormulaPrinter over(String type) {
        return new FormulaPrinter(type, Products.USUAL);
    }

    /** For code that is long or off the hot path, where a call is cheaper than another copy of the product. */
    public FormulaPrinter withCalledProducts() {
        return new FormulaPrinter(type, Products.CALLED);
    }

    /** For a source that has signed_words.cl. */
    FormulaPrinter withSignedProducts() {
        return new FormulaPrinter(type, Products.SIGNED);
    }

    /**
     * The statements. A result is written as soon as it is known and every input has been read, which frees its registers.
     *
     * @param inputs an expression for each input
     * @param outputs for each result, a statement with %s in the place of its value
     */
    public String print(Formula formula, List<String> inputs, List<String> outputs) {
        Formula printed = products == Products.CALLED ? formula : formula.fused();
        List<Node> nodes = printed.nodes();
        int lastRead = IntStream.range(0, nodes.size())
                .filter(i -> nodes.get(i) instanceof Node.Input)
                .max()
                .orElse(0);
        Map<Integer, List<Integer>> writtenAfter = IntStream.range(0, outputs.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        output -> Math.max(lastRead, printed.outputs().get(output))));
        IntFunction<Optional<String>> special =
                products == Products.SIGNED ? new SignedWords(printed)::value : _ -> Optional.empty();
        StringJoiner lines = new StringJoiner("\n  ");
        for (int i = 0; i < nodes.size(); i++) {
            lines.add(type + " t" + i + " = " + special.apply(i).orElse(value(printed, i, inputs)) + ";");
            for (int output : writtenAfter.getOrDefault(i, List.of())) {
                lines.add(outputs.get(output)
                        .replace("%s", "t" + printed.outputs().get(output)));
            }
        }
        return lines.toString();
    }

    /** The same from lists with commas, where each result goes to a variable, or to "return". */
    String print(Formula formula, String inputs, String outputs) {
        return print(
                formula,
                List.of(inputs.split(", ", -1)),
                Stream.of(outputs.split(", ", -1))
                        .map(target -> target.equals("return") ? "return %s;" : target + " = %s;")
                        .toList());
    }

    /** The expression for one node, where node i is the variable t followed by i. */
    String value(Formula formula, int node, List<String> inputs) {
        return switch (formula.nodes().get(node)) {
            case Node.Input(int index) -> inputs.get(index);
            case Node.Constant(BigInteger integer) -> Literals.constant(type, formula.type(), integer);
            case Node.Operation(Node.Op op, List<Integer> operands) -> call(op, operands);
        };
    }

    private String call(Node.Op op, List<Integer> operands) {
        boolean called = products == Products.CALLED;
        boolean calledSquare = op == Node.Op.SQUARE && called;
        String function = switch (op) {
            case ADD -> "add";
            case SUBTRACT -> "sub";
            case NEGATE -> "neg";
            case MULTIPLY -> called ? "mul_called" : "mul";
            case SQUARE -> called ? "mul_called" : "sqr";
            case SUM_OF_PRODUCTS -> "mul_add";
        };
        List<Integer> arguments = calledSquare ? Collections.nCopies(2, operands.getFirst()) : operands;
        return arguments.stream()
                .map(node -> "t" + node)
                .collect(Collectors.joining(", ", type + "_" + function + "(", ")"));
    }
}
