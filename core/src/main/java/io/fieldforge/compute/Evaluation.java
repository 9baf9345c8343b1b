package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.internal.Call;
import io.fieldforge.compute.internal.ExpressionJob;
import io.fieldforge.compute.internal.Operands;
import io.fieldforge.compute.internal.Region;
import io.fieldforge.driver.Span;
import io.fieldforge.expression.Translator;
import io.fieldforge.expression.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** x */
public final class Evaluation {
    private final List<Tree> roots;
    private final Translator translator;
    private final SequencedMap<String, ExpressionJob.Column> columns = new LinkedHashMap<>();
    private final Map<String, FieldElement> parameters = new HashMap<>();
    private @Nullable Domain domain;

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

    /** x */
    public static Evaluation of(List<Expression> expressions) {
        if (expressions.isEmpty()) {
            throw new InvalidInputException("an evaluation needs at least one expression");
        }
        return new Evaluation(expressions);
    }

    /** x */
    public Evaluation with(Expression column, FieldVector values) {
        if (column.tree().label() instanceof Tree.Name name) {
            return with(name.text(), values);
        }
        throw new InvalidInputException("only a column can be given values, and " + column + " is none");
    }

    /** x */
    public Evaluation with(String name, FieldVector values) {
        return withStride(name, values, 1);
    }

    /** x */
    public Evaluation with(String name, FieldElement value) {
        columns.remove(name);
        parameters.put(name, value);
        return this;
    }

    /** x */
    public Evaluation withStride(String name, FieldVector values, int stride) {
        if (stride < 1) {
            throw new InvalidInputException("a stride must be at least 1, not " + stride);
        }
        parameters.remove(name);
        columns.put(name, new ExpressionJob.Column(values.field(), values.region(), stride));
        return this;
    }

    /** x */
    public Evaluation over(Domain points) {
        domain = points;
        return this;
    }

    /** x */
    public FieldVector evaluate() {
        return evaluateAndSum(roots.size()).values;
    }

    /** x */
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

    /** x */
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

    /** x */
    public FieldElement sum() {
        if (roots.size() > 1) {
            throw new IllegalStateException("there are " + roots.size() + " expressions; use sums()");
        }
        return sums().getFirst();
    }

    /** x */
    public List<FieldElement> sums() {
        ExpressionJob job = job();
        return job.home().query(call -> job.run(call, List.of()));
    }

    /** x */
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

    private ExpressionJob job() {
        return new ExpressionJob(roots, translator, new ExpressionJob.Bindings(columns, parameters, domain));
    }

    private static Region allocate(Call call, ExpressionJob job, long length) {
        return call.result(length, job.field().byteLength(Encoding.MONTGOMERY), _ -> {});
    }
}
