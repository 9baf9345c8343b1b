package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.expression.Translator;
import io.fieldforge.internal.compiler.ir.expression.Tree;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.ExpressionJob;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One or more expressions, and the values of their names. Each {@code with} method adds a value or replaces one, and
 * returns this. It can be run any number of times, by one thread at a time.
 *
 * <p>Every name needs a value, and at least one must be a column. Columns must have equally many rows, and all values
 * must be in one field or in its prime field, where they cost less. Results are in the larger. Otherwise the methods that run it throw {@link InvalidInputException}, before any work.
 * A value for a name that no expression has is ignored. Results go to the scope of the first column that one has.
 *
 * {@snippet :
 * Evaluation both = Evaluation.of(List.of(Expression.parse("a * b"), Expression.parse("a + c * b")))
 *         .with("a", scope.vector(Bn254.FR, 1, 2))
 *         .with("b", scope.vector(Bn254.FR, 3, 4));
 * List<FieldVector> values = both.with("c", Bn254.FR.element(10)).evaluateAll();
 * List<FieldElement> sums = both.with("c", Bn254.FR.element(20)).sums();
 * }
 */
public final class Evaluation {
    private final List<Tree> roots;
    private final Translator translator;
    private final SequencedMap<String, ExpressionJob.Column> columns = new LinkedHashMap<>();
    private final Map<String, FieldElement> parameters = new HashMap<>();
    private @Nullable Domain domain;
    private @Nullable Field field;

    /**
     * What {@link #evaluateAndSum} gives.
     *
     * @param values all rows of the first kept expression, then those of the second, and so on
     * @param sums the sum of each of the other expressions
     */
    public record ValuesAndSums(FieldVector values, List<FieldElement> sums) {}

    private Evaluation(List<Expression> expressions) {
        roots = expressions.stream().map(Expression::tree).toList();
        translator = expressions.getFirst().translator();
    }

    /**
     * Starts an evaluation of several expressions in one pass.
     *
     * @param expressions one or more expressions, which share their common parts
     * @throws InvalidInputException if the list is empty
     */
    public static Evaluation of(List<Expression> expressions) {
        if (expressions.isEmpty()) {
            throw new InvalidInputException("an evaluation needs at least one expression");
        }
        return new Evaluation(expressions);
    }

    /**
     * Gives a column its values.
     *
     * @param column the result of {@link Expression#column}
     * @param values the column's value in each row
     * @throws InvalidInputException if the expression is not a column
     */
    public Evaluation with(Expression column, FieldVector values) {
        if (column.tree().label() instanceof Tree.Name name) {
            return with(name.text(), values);
        }
        throw new InvalidInputException("only a column can be given values, and " + column + " is none");
    }

    /**
     * Gives the column of this name its values.
     *
     * @param name the name, as the expression has it
     * @param values the column's value in each row
     */
    public Evaluation with(String name, FieldVector values) {
        return withStride(name, values, 1);
    }

    /**
     * Gives the parameter of this name its value. A new value compiles nothing.
     *
     * @param name the name, as the expression has it
     * @param value the value in every row
     */
    public Evaluation with(String name, FieldElement value) {
        columns.remove(name);
        parameters.put(name, value);
        return this;
    }

    /**
     * Gives a column every {@code stride}-th element of a vector, from the first on. With a slice, that reads one
     * column of a matrix that is stored row by row.
     *
     * @param name the name, as the expression has it
     * @param values the column's value in each row
     * @param stride the distance from each row's element to the next, at least 1
     * @throws InvalidInputException if the stride is under 1
     */
    public Evaluation withStride(String name, FieldVector values, int stride) {
        if (stride < 1) {
            throw new InvalidInputException("a stride must be at least 1, not " + stride);
        }
        parameters.remove(name);
        columns.put(name, new ExpressionJob.Column(values.field(), values.region(), stride));
        return this;
    }

    /**
     * Sets the domain whose points {@link Expression#x} takes, one in each row.
     *
     * @param points a subgroup or coset with a point for each row
     */
    public Evaluation over(Domain points) {
        domain = points;
        return this;
    }

    /**
     * Has the results in an extension, even if all values are in its prime field.
     *
     * @param extension the field of the results
     */
    public Evaluation in(Field extension) {
        field = extension;
        return this;
    }

    /**
     * Returns the value in each row, as a new vector. With several expressions, all rows of the first are followed by
     * all rows of the second, and so on.
     */
    public FieldVector evaluate() {
        return evaluateAndSum(roots.size()).values;
    }

    /** Returns a new vector of values for each expression. */
    public List<FieldVector> evaluateAll() {
        ExpressionJob job = job();
        return job.home().call(call -> {
            List<Region> results =
                    roots.stream().map(_ -> allocate(call, job, job.rows())).toList();
            job.run(call, results.stream().map(Region::span).toList());
            return results.stream()
                    .map(result -> new FieldVector(job.field(), result))
                    .toList();
        });
    }

    /**
     * Writes each expression's values to an existing vector. A target may be one of the columns, and every row then
     * sees the old values. That costs a copy only where such a column is rotated or has a stride.
     *
     * @param targets a vector for each expression, with an element for each row
     * @throws InvalidInputException if the targets do not fit the expressions, or overlap each other
     */
    public void evaluateInto(List<FieldVector> targets) {
        ExpressionJob job = job();
        if (targets.size() != roots.size()) {
            throw new InvalidInputException(
                    "there are " + roots.size() + " expressions and " + targets.size() + " targets");
        }
        targets.getFirst().region().inspect(call -> {
            List<Span> spans = new ArrayList<>();
            for (FieldVector target : targets) {
                Operands.requireOver(job.field(), target);
                Operands.requireSameLength(job.rows(), target.length());
                Span span = call.write(target.region());
                if (spans.stream().anyMatch(span::overlaps)) {
                    throw new InvalidInputException("the targets overlap each other");
                }
                spans.add(span);
            }
            call.overwrites();
            job.run(call, spans);
        });
    }

    /**
     * Returns the sum of the expression over all rows. No vector of values is made.
     *
     * @throws IllegalStateException if there are several expressions
     */
    public FieldElement sum() {
        if (roots.size() > 1) {
            throw new IllegalStateException("there are " + roots.size() + " expressions; use sums()");
        }
        return sums().getFirst();
    }

    /** Returns the sum of each expression over all rows. No vector of values is made. */
    public List<FieldElement> sums() {
        ExpressionJob job = job();
        return job.home().query(call -> job.run(call, List.of()));
    }

    /**
     * Returns the values of the first expressions and the sums of the others, from one pass.
     *
     * @param kept how many of the expressions, from the first on, give values and not a sum
     * @throws InvalidInputException if there are not that many expressions
     */
    public ValuesAndSums evaluateAndSum(int kept) {
        if (kept < 0 || kept > roots.size()) {
            throw new InvalidInputException(
                    "cannot keep the values of " + kept + " of " + roots.size() + " expressions");
        }
        ExpressionJob job = job();
        return job.home().call(call -> {
            Region values = allocate(call, job, Operands.times(kept, job.rows()));
            List<Span> targets = IntStream.range(0, kept)
                    .mapToObj(i -> values.span().slice(i * job.rows(), job.rows()))
                    .toList();
            return new ValuesAndSums(new FieldVector(job.field(), values), job.run(call, targets));
        });
    }

    /** A value for a name that no expression has is ignored, but for one column, if nothing else says how many rows there are. */
    private ExpressionJob job() {
        Set<String> names = translator.names(roots);
        if (names.containsAll(columns.keySet()) && names.containsAll(parameters.keySet())) {
            return new ExpressionJob(roots, translator, new ExpressionJob.Bindings(columns, parameters, domain, field));
        }
        SequencedMap<String, ExpressionJob.Column> usedColumns = new LinkedHashMap<>(columns);
        Map<String, FieldElement> usedParameters = new HashMap<>(parameters);
        usedColumns.keySet().retainAll(names);
        usedParameters.keySet().retainAll(names);
        if (usedColumns.isEmpty() && !columns.isEmpty()) {
            usedColumns.put(columns.firstEntry().getKey(), columns.firstEntry().getValue());
        }
        return new ExpressionJob(
                roots, translator, new ExpressionJob.Bindings(usedColumns, usedParameters, domain, field));
    }

    private static Region allocate(Call call, ExpressionJob job, long length) {
        return call.result(length, job.field().byteLength(Encoding.MONTGOMERY), _ -> {});
    }
}
