package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Records a {@link Formula}. It records equal operations once, and works out those on 0, ±1, 2 and other constants. */
public final class FormulaBuilder implements Algebra<Term> {
    private final FieldType type;
    private final Residues residues;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<Node, Term> known = new HashMap<>();
    private int inputs;

    public FormulaBuilder(FieldType type) {
        this.type = type;
        this.residues = new Residues(type.modulus());
    }

    /** Declares the next input. */
    public Term input() {
        return term(new Node.Input(inputs++));
    }

    /** The term's value, if it is a constant. */
    private Optional<BigInteger> valueOf(Term term) {
        return nodes.get(own(term)) instanceof Node.Constant(BigInteger value) ? Optional.of(value) : Optional.empty();
    }

    /** Whether a product with this constant needs no multiplier. */
    private boolean isFolded(BigInteger constant) {
        return constant.compareTo(BigInteger.TWO) <= 0 || constant.equals(minusOne());
    }

    @Override
    public Term constant(BigInteger value) {
        return term(new Node.Constant(value.mod(type.modulus())));
    }

    @Override
    public Term add(Term a, Term b) {
        if (is(a, BigInteger.ZERO) || is(b, BigInteger.ZERO)) {
            return is(a, BigInteger.ZERO) ? b : a;
        }
        return negationOf(b)
                .map(positive -> subtract(a, positive))
                .or(() -> negationOf(a).map(positive -> subtract(b, positive)))
                .orElseGet(() -> commuting(Node.Op.ADD, a, b));
    }

    @Override
    public Term subtract(Term a, Term b) {
        if (is(a, BigInteger.ZERO) || is(b, BigInteger.ZERO)) {
            return is(b, BigInteger.ZERO) ? a : negate(b);
        }
        return negationOf(b).map(positive -> add(a, positive)).orElseGet(() -> operation(Node.Op.SUBTRACT, a, b));
    }

    @Override
    public Term negate(Term a) {
        return negationOf(a).orElseGet(() -> operation(Node.Op.NEGATE, a));
    }

    @Override
    public Term multiply(Term a, Term b) {
        return timesFolded(a, b)
                .or(() -> timesFolded(b, a))
                .orElseGet(() -> a.equals(b) ? operation(Node.Op.SQUARE, a) : commuting(Node.Op.MULTIPLY, a, b));
    }

    /** Operations keep the order of their writing, and unused ones go. An input or a constant comes just before its first use. */
    public Formula build(List<Term> results) {
        BitSet needed = new BitSet();
        results.forEach(result -> needed.set(own(result)));
        for (int node = needed.length() - 1; node >= 0; node = needed.previousSetBit(node - 1)) {
            nodes.get(node).operands().forEach(needed::set);
        }
        List<Node> kept = new ArrayList<>();
        Map<Integer, Integer> numbers = new HashMap<>();
        UnaryOperator<Integer> renumber = node -> numbers.computeIfAbsent(node, _ -> {
            kept.add(nodes.get(node));
            return kept.size() - 1;
        });
        needed.stream().forEach(node -> {
            if (nodes.get(node) instanceof Node.Operation(Node.Op op, List<Integer> operands)) {
                kept.add(new Node.Operation(op, operands.stream().map(renumber).toList()));
                numbers.put(node, kept.size() - 1);
            }
        });
        List<Integer> outputs = results.stream().map(Term::node).map(renumber).toList();
        return new Formula(type, inputs, kept, outputs);
    }

    Term operation(Node.Op op, Term... operands) {
        List<BigInteger> constants = Stream.of(operands)
                .flatMap(operand -> valueOf(operand).stream())
                .toList();
        return constants.size() == operands.length
                ? constant(residues.apply(op, constants))
                : term(new Node.Operation(
                        op, Stream.of(operands).map(Term::node).toList()));
    }

    /** The operands keep the order that they had first. */
    private Term commuting(Node.Op op, Term a, Term b) {
        Term swapped = known.get(new Node.Operation(op, List.of(own(b), own(a))));
        return swapped != null ? swapped : operation(op, a, b);
    }

    private Optional<Term> timesFolded(Term value, Term factor) {
        return valueOf(factor).filter(this::isFolded).map(constant -> {
            if (constant.signum() == 0) {
                return factor;
            }
            return constant.equals(minusOne()) ? negate(value) : value.times(constant.intValue());
        });
    }

    private Optional<Term> negationOf(Term term) {
        return nodes.get(own(term)) instanceof Node.Operation(Node.Op op, List<Integer> operands)
                        && op == Node.Op.NEGATE
                ? Optional.of(new Term(this, operands.getFirst()))
                : Optional.empty();
    }

    private boolean is(Term term, BigInteger constant) {
        return valueOf(term).filter(constant::equals).isPresent();
    }

    private BigInteger minusOne() {
        return type.modulus().subtract(BigInteger.ONE);
    }

    private int own(Term term) {
        if (term.builder() != this) {
            throw new IllegalArgumentException("the term belongs to another formula, whose field may differ");
        }
        return term.node();
    }

    private Term term(Node node) {
        return known.computeIfAbsent(node, _ -> {
            nodes.add(node);
            return new Term(this, nodes.size() - 1);
        });
    }
}
