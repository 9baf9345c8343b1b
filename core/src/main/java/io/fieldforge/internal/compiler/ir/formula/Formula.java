package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function from some elements of a field to some others, as a straight-line program. A node reads only nodes before it. */
public final class Formula {
    private final FieldType type;
    private final int inputs;
    private final List<Node> nodes;
    private final List<Integer> outputs;

    /** A long formula is looked up at every call. */
    private final int hash;

    private final int products;

    Formula(FieldType type, int inputs, List<Node> nodes, List<Integer> outputs) {
        this.type = type;
        this.inputs = inputs;
        this.nodes = List.copyOf(nodes);
        this.outputs = List.copyOf(outputs);
        this.products = countProducts(nodes);
        this.hash = Objects.hash(type, inputs, nodes, outputs);
    }

    /** The formula that {@code body} writes on the terms of that many inputs. */
    public static Formula of(FieldType type, int inputs, UnaryOperator<List<Term>> body) {
        FormulaBuilder builder = new FormulaBuilder(type);
        return builder.build(
                body.apply(Stream.generate(builder::input).limit(inputs).toList()));
    }

    public FieldType type() {
        return type;
    }

    public int inputs() {
        return inputs;
    }

    public List<Node> nodes() {
        return nodes;
    }

    /** The node of each result. */
    public List<Integer> outputs() {
        return outputs;
    }

    /** The products, squares included: the usual measure of a formula's cost. */
    public int products() {
        return products;
    }

    private static int countProducts(List<Node> nodes) {
        int products = 0;
        for (Node node : nodes) {
            if (node instanceof Node.Operation operation) {
                products += switch (operation.op()) {
                    case ADD, SUBTRACT, NEGATE -> 0;
                    case MULTIPLY, SQUARE -> 1;
                    case SUM_OF_PRODUCTS -> 2;
                };
            }
        }
        return products;
    }

    /** Interprets this, and returns its results. It asks for each input that it reads, once. */
    public <T> List<T> evaluate(Algebra<T> algebra, IntFunction<T> input) {
        List<T> values = new ArrayList<>(nodes.size());
        for (Node node : nodes) {
            values.add(
                    switch (node) {
                        case Node.Input(int index) -> input.apply(index);
                        case Node.Constant(BigInteger value) -> algebra.constant(value);
                        case Node.Operation(Node.Op op, List<Integer> operands) ->
                            algebra.apply(op, at(operands, values));
                    });
        }
        return outputs.stream().map(values::get).toList();
    }

    /** A stream would take longer than most operations. */
    private static <T> List<T> at(List<Integer> indices, List<T> values) {
        List<T> chosen = new ArrayList<>(indices.size());
        for (int index : indices) {
            chosen.add(values.get(index));
        }
        return chosen;
    }

    /** The same function over the prime field: each input and each result becomes its coefficients, lowest first. */
    public Formula lowered() {
        return type.degree() == 1 ? this : lowered(_ -> false);
    }

    /** As {@link #lowered()}, where some inputs are in the prime field already, and so stay one. What their zeros would cost falls away. */
    public Formula lowered(IntPredicate isInPrimeField) {
        FormulaBuilder builder = new FormulaBuilder(new FieldType.Prime(type.modulus()));
        List<List<Term>> given = IntStream.range(0, inputs)
                .mapToObj(input -> IntStream.range(0, type.degree())
                        .mapToObj(k -> k > 0 && isInPrimeField.test(input)
                                ? builder.constant(BigInteger.ZERO)
                                : builder.input())
                        .toList())
                .toList();
        Stream<List<Term>> results = switch (type) {
            case FieldType.Prime _ ->
                Stream.of(evaluate(builder, input -> given.get(input).getFirst()));
            case FieldType.Quadratic quadratic ->
                evaluate(
                                new QuadraticExtension(builder, quadratic.nonResidue()),
                                input -> new QuadraticExtension.Element(
                                        given.get(input).getFirst(),
                                        given.get(input).getLast()))
                        .stream()
                        .map(QuadraticExtension.Element::coefficients);
            case FieldType.Binomial binomial -> evaluate(new BinomialExtension(builder, binomial), given::get).stream();
        };
        return builder.build(results.flatMap(List::stream).toList());
    }

    /** The same function, where each sum or difference of two products that nothing else reads is one operation. */
    public Formula fused() {
        int[] readers = new int[nodes.size()];
        Stream.concat(nodes.stream().flatMap(node -> node.operands().stream()), outputs.stream())
                .forEach(read -> readers[read]++);
        IntPredicate isLoneProduct = node -> readers[node] == 1
                && nodes.get(node) instanceof Node.Operation operation
                && operation.op() == Node.Op.MULTIPLY;
        FormulaBuilder builder = new FormulaBuilder(type);
        List<Term> given = Stream.generate(builder::input).limit(inputs).toList();
        List<Term> values = new ArrayList<>();
        for (Node node : nodes) {
            values.add(
                    switch (node) {
                        case Node.Input(int index) -> given.get(index);
                        case Node.Constant(BigInteger value) -> builder.constant(value);
                        case Node.Operation(Node.Op op, List<Integer> operands)
                        when (op == Node.Op.ADD || op == Node.Op.SUBTRACT)
                                && operands.stream().allMatch(isLoneProduct::test) -> {
                            List<Term> factors = operands.stream()
                                    .flatMap(product -> nodes.get(product).operands().stream())
                                    .map(values::get)
                                    .toList();
                            Term third = op == Node.Op.ADD
                                    ? factors.get(2)
                                    : factors.get(2).neg();
                            yield builder.operation(
                                    Node.Op.SUM_OF_PRODUCTS, factors.get(0), factors.get(1), third, factors.get(3));
                        }
                        case Node.Operation(Node.Op op, List<Integer> operands) ->
                            builder.apply(op, operands.stream().map(values::get).toList());
                    });
        }
        return builder.build(outputs.stream().map(values::get).toList());
    }

    /** For each node, the last that reads it; the number of nodes for a result. */
    public int[] lastReaders() {
        int[] last = new int[nodes.size()];
        for (int reader = 0; reader < nodes.size(); reader++) {
            for (int operand : nodes.get(reader).operands()) {
                last[operand] = reader;
            }
        }
        outputs.forEach(output -> last[output] = nodes.size());
        return last;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Formula that
                        && hash == that.hash
                        && type.equals(that.type)
                        && inputs == that.inputs
                        && nodes.equals(that.nodes)
                        && outputs.equals(that.outputs));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return "formula of " + inputs + " inputs, " + products() + " products and " + outputs.size() + " results";
    }
}
