package io.fieldforge.internal.compiler.ir.expression;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Prints a tree as {@link Parser} reads it, with only the brackets that it needs. A long one is cut short. */
public final class TreeText {
    private static final int MAX_LENGTH = 2000;

    private final StringBuilder text = new StringBuilder();

    /** What is still to be printed: strings and trees. */
    private final Deque<Object> open = new ArrayDeque<>();

    /** From the loosest to the tightest. */
    private enum Binding {
        SUM,
        PRODUCT,
        SIGN,
        POWER,
        ATOM
    }

    private TreeText() {}

    public static String of(Tree tree) {
        TreeText printer = new TreeText();
        printer.open.push(tree);
        while (!printer.open.isEmpty() && printer.text.length() < MAX_LENGTH) {
            switch (printer.open.pop()) {
                case Tree next -> parts(next).reversed().forEach(printer.open::push);
                case Object piece -> printer.text.append(piece);
            }
        }
        return printer.text + (printer.open.isEmpty() ? "" : "...");
    }

    private static List<Object> parts(Tree tree) {
        return switch (tree.label()) {
            case Tree.Name name -> List.of(name.text());
            case Tree.Whole(BigInteger value) -> List.of(value);
            case Tree.Element(FieldElement value) -> List.of(value);
            case Tree.DomainPoint _ -> List.of(Parser.DOMAIN_POINT);
            case Tree.Rotation(long rows) -> join(child(tree, 0, Binding.ATOM), "[" + rows + "]", List.of());
            case Tree.Power(long exponent) -> join(child(tree, 0, Binding.ATOM), "^" + exponent, List.of());
            case Tree.Operation(Node.Op op) ->
                switch (op) {
                    case NEGATE -> join(List.of(), "-", child(tree, 0, Binding.POWER));
                    case MULTIPLY -> join(child(tree, 0, Binding.PRODUCT), " * ", child(tree, 1, Binding.SIGN));
                    default ->
                        join(
                                child(tree, 0, Binding.SUM),
                                op == Node.Op.ADD ? " + " : " - ",
                                child(tree, 1, Binding.PRODUCT));
                };
        };
    }

    private static List<Object> child(Tree parent, int index, Binding least) {
        Tree child = parent.children().get(index);
        return bindingOf(child).compareTo(least) >= 0 ? List.of(child) : List.of("(", child, ")");
    }

    private static List<Object> join(List<Object> left, String sign, List<Object> right) {
        return Stream.of(left, List.<Object>of(sign), right)
                .flatMap(List::stream)
                .toList();
    }

    private static Binding bindingOf(Tree tree) {
        return switch (tree.label()) {
            case Tree.Operation(Node.Op op) ->
                switch (op) {
                    case NEGATE -> Binding.SIGN;
                    case MULTIPLY -> Binding.PRODUCT;
                    default -> Binding.SUM;
                };
            case Tree.Power _ -> Binding.POWER;
            case Tree.Whole(BigInteger value) when value.signum() < 0 -> Binding.SIGN;
            default -> Binding.ATOM;
        };
    }
}
