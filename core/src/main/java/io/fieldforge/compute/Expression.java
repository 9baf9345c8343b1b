package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.expression.Parser;
import io.fieldforge.internal.compiler.ir.expression.Translator;
import io.fieldforge.internal.compiler.ir.expression.Tree;
import io.fieldforge.internal.compiler.ir.expression.TreeText;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compute.Interpretation;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A formula over the rows of some columns, such as a constraint of a proof system. Expressions are immutable and
 * belong to no field or engine. An {@link Evaluation} gives their names values, and runs them in one pass with no
 * temporary vectors.
 *
 * <p>Equal parts are computed once, and parts that no column is in are computed once for all rows. The generated code
 * depends on the shape alone, so new parameters and constants reuse it. Keep an expression that you run often, since
 * it remembers its translation.
 *
 * {@snippet :
 * Expression a = Expression.column("a");
 * Expression z = Expression.column("z");
 * Expression gate = a.mul(z).sub(z.rotate(1)).mul(Expression.parameter("alpha"));
 * FieldVector values = gate.with(a, scope.vector(Bn254.FR, 2, 3, 4))
 *         .with(z, scope.vector(Bn254.FR, 1, 2, 6))
 *         .with("alpha", Bn254.FR.element(5))
 *         .evaluate();
 * }
 */
public final class Expression {
    /** The most characters that {@link #parse} reads. */
    static final int MAX_TEXT_LENGTH = Parser.MAX_LENGTH;

    /** How deep {@link #parse} lets brackets nest. */
    static final int MAX_TEXT_NESTING = Parser.MAX_NESTING;

    private final Tree tree;

    /** Kept for the next evaluation that starts with this expression, as a prover runs the same one over and over. */
    private final Translator translator = new Translator();

    /** Kept for the same reason, since finding them walks the whole tree. */
    private volatile @Nullable List<String> names;

    /** A meaning for the parts of an expression, such as their degree or their value on the host. */
    public interface Interpreter<T> {
        /**
         * Returns the meaning of a column or a parameter.
         *
         * @param rotation how many rows further on a column is read
         */
        T name(String name, long rotation);

        /** Returns the meaning of a constant. */
        T constant(FieldElement value);

        /** Returns a + b. */
        T add(T a, T b);

        /** Returns a − b. */
        T sub(T a, T b);

        /** Returns a · b. */
        T mul(T a, T b);
    }

    private Expression(Tree tree) {
        this.tree = tree;
    }

    /**
     * Returns a column, which has a value in each row. Columns of one name are the same column.
     *
     * @param name any text; it never reaches kernel source
     */
    public static Expression column(String name) {
        return leaf(new Tree.Name(name, Tree.Role.COLUMN));
    }

    /**
     * Returns a parameter, which has one value for all rows, such as a challenge.
     *
     * @param name any text; it never reaches kernel source
     */
    public static Expression parameter(String name) {
        return leaf(new Tree.Name(name, Tree.Role.PARAMETER));
    }

    /**
     * Returns an integer, which stands for its residue in whichever field is used.
     *
     * @param value the value in every row
     */
    public static Expression constant(long value) {
        return leaf(new Tree.Whole(BigInteger.valueOf(value)));
    }

    /**
     * Returns a constant of one field.
     *
     * @param value the value in every row
     */
    public static Expression constant(FieldElement value) {
        return leaf(new Tree.Element(value));
    }

    /** Returns the domain's point in each row. {@link Evaluation#over} says which domain that is. */
    public static Expression x() {
        return leaf(new Tree.DomainPoint());
    }

    /**
     * Reads an expression of names, integers, {@code + - * ^} and brackets. {@code a[k]} is {@code a}, k rows further
     * on. Integers are decimal, or hex after 0x. A name is a column or a parameter, by the value that it gets. The
     * name {@code x} is the domain's point unless it gets a value.
     *
     * @throws InvalidInputException with the position of the first mistake, counted from 1, or if the text is past
     *     {@value #MAX_TEXT_LENGTH} characters or brackets {@value #MAX_TEXT_NESTING} deep
     */
    public static Expression parse(String text) {
        return new Expression(Parser.parse(text));
    }

    /** Returns this + other. */
    public Expression add(Expression other) {
        return new Expression(Tree.of(Node.Op.ADD, tree, other.tree));
    }

    /** Returns this − other. */
    public Expression sub(Expression other) {
        return new Expression(Tree.of(Node.Op.SUBTRACT, tree, other.tree));
    }

    /** Returns this · other. */
    public Expression mul(Expression other) {
        return new Expression(Tree.of(Node.Op.MULTIPLY, tree, other.tree));
    }

    /** Returns −this. */
    public Expression neg() {
        return new Expression(Tree.of(Node.Op.NEGATE, tree));
    }

    /**
     * Returns this to a power. Any value to the power 0 is 1.
     *
     * @throws InvalidInputException if the exponent is negative
     */
    public Expression pow(long exponent) {
        if (exponent < 0) {
            throw new InvalidInputException(
                    "an expression cannot divide, so an exponent cannot be negative, as " + exponent + " is");
        }
        return new Expression(Tree.of(new Tree.Power(exponent), tree));
    }

    /**
     * Returns the expression whose value in row i is that of this one in row i + {@code rows}, counted cyclically.
     *
     * @param rows how many rows further on; a negative number looks back
     */
    public Expression rotate(long rows) {
        return new Expression(Tree.of(new Tree.Rotation(rows), tree));
    }

    /** Returns the names in this expression, each once, from left to right. */
    public List<String> names() {
        List<String> known = names;
        if (known == null) {
            known = Tree.names(List.of(tree)).stream()
                    .map(Tree.Name::text)
                    .distinct()
                    .toList();
            names = known;
        }
        return known;
    }

    /**
     * Returns what some expressions mean to an interpreter, on the host. It meets each shared part once.
     *
     * @param field the field of their constants
     * @param interpreter gives each part its meaning
     * @throws InvalidInputException if an expression has {@link #x}, or a constant of another field
     */
    public static <T> List<T> interpret(List<Expression> expressions, Field field, Interpreter<T> interpreter) {
        if (expressions.isEmpty()) {
            return List.of();
        }
        List<Tree> roots = expressions.stream().map(Expression::tree).toList();
        return Interpretation.of(expressions.getFirst().translator().whole(roots, field), field, interpreter);
    }

    /**
     * Starts an evaluation of this expression, with the values of one column.
     *
     * @param column the result of {@link Expression#column}
     * @param values the column's value in each row
     * @throws InvalidInputException if {@code column} is not a column
     */
    public Evaluation with(Expression column, FieldVector values) {
        return Evaluation.of(List.of(this)).with(column, values);
    }

    /**
     * Starts an evaluation of this expression, with the values of the column of this name.
     *
     * @param name the name, as the expression has it
     * @param values the column's value in each row
     */
    public Evaluation with(String name, FieldVector values) {
        return Evaluation.of(List.of(this)).with(name, values);
    }

    /**
     * Starts an evaluation of this expression, with the value of the parameter of this name.
     *
     * @param name the name, as the expression has it
     * @param value the value in every row
     */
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
