package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.expression.Parser;
import io.fieldforge.expression.Translator;
import io.fieldforge.expression.Tree;
import io.fieldforge.expression.TreeText;
import io.fieldforge.formula.Node;
import java.math.BigInteger;
import java.util.List;

/** x */
public final class Expression {
    /** The most characters that {@link #parse} reads. */
    public static final int MAX_TEXT_LENGTH = Parser.MAX_LENGTH;

    /** How deep {@link #parse} lets brackets nest. */
    public static final int MAX_TEXT_NESTING = Parser.MAX_NESTING;

    private final Tree tree;

    /** Kept for the next evaluation that starts with this expression, as a prover runs the same one over and over. */
    private final Translator translator = new Translator();

    private Expression(Tree tree) {
        this.tree = tree;
    }

    /** x */
    public static Expression column(String name) {
        return leaf(new Tree.Name(name, Tree.Role.COLUMN));
    }

    /** x */
    public static Expression parameter(String name) {
        return leaf(new Tree.Name(name, Tree.Role.PARAMETER));
    }

    /** x */
    public static Expression constant(long value) {
        return leaf(new Tree.Whole(BigInteger.valueOf(value)));
    }

    /** x */
    public static Expression constant(FieldElement value) {
        return leaf(new Tree.Element(value));
    }

    /** x */
    public static Expression x() {
        return leaf(new Tree.DomainPoint());
    }

    /** x */
    public static Expression parse(String text) {
        return new Expression(Parser.parse(text));
    }

    /** x */
    public Expression add(Expression other) {
        return new Expression(Tree.of(Node.Op.ADD, tree, other.tree));
    }

    /** x */
    public Expression sub(Expression other) {
        return new Expression(Tree.of(Node.Op.SUBTRACT, tree, other.tree));
    }

    /** x */
    public Expression mul(Expression other) {
        return new Expression(Tree.of(Node.Op.MULTIPLY, tree, other.tree));
    }

    /** x */
    public Expression neg() {
        return new Expression(Tree.of(Node.Op.NEGATE, tree));
    }

    /** x */
    public Expression pow(long exponent) {
        if (exponent < 0) {
            throw new InvalidInputException(
                    "an expression cannot divide, so an exponent cannot be negative, as " + exponent + " is");
        }
        return new Expression(Tree.of(new Tree.Power(exponent), tree));
    }

    /** x */
    public Expression rotate(long rows) {
        return new Expression(Tree.of(new Tree.Rotation(rows), tree));
    }

    /** x */
    public List<String> names() {
        return Tree.names(List.of(tree)).stream()
                .map(Tree.Name::text)
                .distinct()
                .toList();
    }

    /** x */
    public Evaluation with(Expression column, FieldVector values) {
        return Evaluation.of(List.of(this)).with(column, values);
    }

    /** x */
    public Evaluation with(String name, FieldVector values) {
        return Evaluation.of(List.of(this)).with(name, values);
    }

    /** x */
    public Evaluation with(String name, FieldElement value) {
        return Evaluation.of(List.of(this)).with(name, value);
    }

    @Override
    public String toString() {
        return TreeText.of(tree);
    }

    Tree tree() {
        return tree;
    }

    Translator translator() {
        return translator;
    }

    private static Expression leaf(Tree.Label label) {
        return new Expression(Tree.of(label));
    }
}
