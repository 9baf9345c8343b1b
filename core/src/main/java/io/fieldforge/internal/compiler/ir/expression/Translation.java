package io.fieldforge.internal.compiler.ir.expression;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.FormulaBuilder;
import io.fieldforge.internal.compiler.ir.formula.Hoisting;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Trees as one formula over a field. Rotations move down to the columns, and equal subexpressions become one. */
public final class Translation {
    /** Rotations of shared nodes can make a formula exponentially longer than its tree. */
    public static final int MAX_NODES = 1 << 20;

    private final Field field;
    private final Set<String> parameters;
    private final Set<String> columns;
    private final FormulaBuilder builder;
    private final Map<Visit, Term> values = new HashMap<>();
    private final SequencedMap<Input, Term> inputs = new LinkedHashMap<>();

    /** An input of the formula. */
    public sealed interface Input {}

    public record Column(String name, long rotation) implements Input {}

    public record DomainPoint() implements Input {}

    /** An input that all rows share. */
    public sealed interface Uniform extends Input {}

    public record Parameter(String name) implements Uniform {}

    public record Constant(FieldElement value) implements Uniform {}

    /** The domain's root to this power, which takes the domain's point that many rows on. */
    public record RootPower(long exponent) implements Uniform {}

    /** An input, or one of its coefficients where the formula is over the prime field. */
    public record Part(Input input, int coefficient) {}

    /**
     * The names that have values, and their field.
     *
     * @param inPrimeField the columns, the parameters and the domain's point that are only in the prime field of an extension
     * @param byCoefficients whether the formula is to be over the prime field, as it must be if any input is only in that
     */
    public record Signature(
            Field field,
            Set<String> columns,
            Set<String> parameters,
            Set<Input> inPrimeField,
            boolean byCoefficients) {}

    /** The formula, split, and what its inputs stand for. Its field is the signature's, or that one's prime field. */
    public record Result(Field field, List<Part> inputs, Hoisting hoisting) {}

    /** A formula, and what its inputs stand for. */
    public record Whole(Formula formula, List<Input> inputs) {}

    private record Visit(Tree tree, long rotation) {}

    private Translation(Field field, Set<String> columns, Set<String> parameters) {
        this.field = field;
        this.columns = columns;
        this.parameters = parameters;
        this.builder = new FormulaBuilder(HostField.of(field).arithmetic().type());
    }

    /** It throws unless each name in the trees is given, in its role. */
    static Whole whole(List<Tree> roots, Field field, Set<String> columns, Set<String> parameters) {
        Translation translation = new Translation(field, columns, parameters);
        translation.checkNames(Tree.names(roots));
        Formula formula = translation.builder.build(
                roots.stream().map(translation::translate).toList());
        return new Whole(formula, List.copyOf(translation.inputs.keySet()));
    }

    /** As {@link #whole}, and ready to run. */
    static Result of(List<Tree> roots, Signature signature) {
        Field field = signature.field;
        Whole whole = whole(roots, field, signature.columns, signature.parameters);
        boolean lowers = signature.byCoefficients;
        Predicate<Input> isSingle = input -> !lowers
                || signature.inPrimeField.contains(
                        switch (input) {
                            case Column column -> new Column(column.name, 0);
                            case RootPower _ -> new DomainPoint();
                            default -> input;
                        });
        List<Part> parts = whole.inputs.stream()
                .flatMap(input -> IntStream.range(0, isSingle.test(input) ? 1 : field.degree())
                        .mapToObj(k -> new Part(input, k)))
                .toList();
        Formula formula =
                lowers ? whole.formula.lowered(index -> isSingle.test(whole.inputs.get(index))) : whole.formula;
        return new Result(
                lowers ? field.primeField() : field,
                parts,
                Hoisting.of(formula, index -> parts.get(index).input instanceof Uniform));
    }

    private void checkNames(Set<Tree.Name> names) {

        for (Tree.Name name : names) {
            String text = name.text();

            if (name.role() == Tree.Role.COLUMN && parameters.contains(text)) {
                throw new InvalidInputException("'" + text + "' is a column, so it needs a vector and not one element");
            }
            if (name.role() == Tree.Role.PARAMETER && columns.contains(text)) {
                throw new InvalidInputException(
                        "'" + text + "' is a parameter, so it needs one element and not a vector");
            }
            if (!columns.contains(text)
                    && !parameters.contains(text)
                    && !name.equals(new Tree.Name(Parser.DOMAIN_POINT, Tree.Role.EITHER))) {
                throw new InvalidInputException("the expression uses '" + text + "', which was given no value");
            }
        }
    }

    /** The deeper child goes first, so that few values wait while it is computed. */
    private Term translate(Tree root) {
        Deque<Visit> open = new ArrayDeque<>(List.of(new Visit(root, 0)));
        while (!open.isEmpty()) {
            Visit visit = open.getFirst();
            List<Visit> children = childrenOf(visit);
            Optional<Visit> next = children.stream()
                    .filter(child -> !values.containsKey(child))
                    .max(Comparator.comparingInt(child -> child.tree.depth()));
            if (next.isPresent()) {
                open.push(next.get());
            } else {
                values.put(
                        open.pop(),
                        termOf(visit, children.stream().map(this::valueOf).toList()));
            }
            if (values.size() + open.size() > MAX_NODES) {
                throw new InvalidInputException(
                        "an evaluation takes at most " + MAX_NODES + " names, numbers and operations");
            }
        }
        return valueOf(new Visit(root, 0));
    }

    private Term valueOf(Visit visit) {
        return Objects.requireNonNull(values.get(visit));
    }

    private static List<Visit> childrenOf(Visit visit) {
        long further = visit.tree.label() instanceof Tree.Rotation(long rows) ? rows : 0;
        try {
            long rotation = Math.addExact(visit.rotation, further);
            return visit.tree.children().stream()
                    .map(child -> new Visit(child, rotation))
                    .toList();
        } catch (ArithmeticException _) {
            throw new InvalidInputException("the rotations of a column add up to 2^63 or more");
        }
    }

    private Term termOf(Visit visit, List<Term> operands) {
        return switch (visit.tree.label()) {
            case Tree.Name name when parameters.contains(name.text()) -> input(new Parameter(name.text()));
            case Tree.Name name when columns.contains(name.text()) -> input(new Column(name.text(), visit.rotation));
            case Tree.Name _, Tree.DomainPoint _ ->
                visit.rotation == 0
                        ? input(new DomainPoint())
                        : input(new DomainPoint()).mul(input(new RootPower(visit.rotation)));
            case Tree.Whole(BigInteger value) -> builder.constant(value);
            case Tree.Element(FieldElement value) -> constant(value);
            case Tree.Rotation _ -> operands.getFirst();
            case Tree.Power(long exponent) -> operands.getFirst().pow(exponent);
            case Tree.Operation(Node.Op op) -> builder.apply(op, operands);
        };
    }

    /** A formula's own constants are in the prime field. */
    private Term constant(FieldElement value) {
        if (!value.field().equals(field) && !value.field().equals(field.primeField())) {
            throw new InvalidInputException(
                    "the expression has a constant of " + value.field() + ", but its values are in " + field);
        }
        List<FieldElement> coefficients = value.coefficients();
        return coefficients.stream().skip(1).allMatch(FieldElement::isZero)
                ? builder.constant(coefficients.getFirst().toBigInteger())
                : input(new Constant(value));
    }

    private Term input(Input input) {
        return inputs.computeIfAbsent(input, _ -> builder.input());
    }
}
