package io.fieldforge.compute.internal;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.internal.ElementAlgebra;
import io.fieldforge.backend.FormulaJob;
import io.fieldforge.driver.Span;
import io.fieldforge.expression.Parser;
import io.fieldforge.expression.Translation;
import io.fieldforge.expression.Translator;
import io.fieldforge.expression.Tree;
import io.fieldforge.formula.Hoisting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Expressions with all their values, checked and ready to run. */
public final class ExpressionJob {
    private final Field field;
    private final Map<String, Column> columns;
    private final Map<String, FieldElement> parameters;
    private final @Nullable Domain domain;
    private final Translation.Result translation;
    private final long rows;

    /** Every {@code stride}-th element of a vector. */
    public record Column(Field field, Region region, int stride) {
        long rows() {
            return Math.ceilDiv(region.length(), stride);
        }
    }

    /** The values of the names, and the domain if there is one. The first column comes first. */
    public record Bindings(
            SequencedMap<String, Column> columns,
            Map<String, FieldElement> parameters,
            @Nullable Domain domain) {}

    public ExpressionJob(List<Tree> roots, Translator translator, Bindings bindings) {
        columns = bindings.columns;
        parameters = bindings.parameters;
        domain = bindings.domain;
        if (columns.isEmpty()) {
            throw new InvalidInputException(
                    "an evaluation needs at least one column, which says how many rows there are");
        }
        Map.Entry<String, Column> first = bindings.columns.firstEntry();
        field = first.getValue().field;
        rows = first.getValue().rows();
        columns.forEach((name, column) -> {
            requireField("the column '", name, column.field);
            if (column.rows() != rows) {
                throw new InvalidInputException("the lengths differ: '%s' has %s rows, and '%s' has %s"
                        .formatted(first.getKey(), rows, name, column.rows()));
            }
        });
        parameters.forEach((name, value) -> requireField("the parameter '", name, value.field()));
        translation = translator.translate(roots, field, columns.keySet(), parameters.keySet());
        if (domain != null || translation.inputs().contains(new Translation.DomainPoint())) {
            requireField("the domain's point '", Parser.DOMAIN_POINT, domain().field());
            if (domain().size() != rows) {
                throw new InvalidInputException(
                        "the columns have " + rows + " rows, and the domain has " + domain().size() + " points");
            }
        }
    }

    public Field field() {
        return field;
    }

    public long rows() {
        return rows;
    }

    /** The column in whose scope the work runs: the first that has one. */
    public Region home() {
        Region home = columns.values().iterator().next().region;
        return home.scope() != null
                ? home
                : columns.values().stream()
                        .map(Column::region)
                        .filter(region -> region.scope() != null)
                        .findFirst()
                        .orElse(home);
    }

    /** Writes the first expressions to the targets, and returns the sum of each of the others. */
    public List<FieldElement> run(Call call, List<Span> targets) {
        Map<String, Span> spans = new HashMap<>();
        columns.forEach((name, column) -> spans.put(name, call.read(column.region)));
        Hoisting hoisting = translation.hoisting();
        int sumCount = hoisting.perRow().outputs().size() - targets.size();
        if (rows == 0) {
            return Collections.nCopies(sumCount, field.zero());
        }
        List<FieldElement> shared = hoisting.shared()
                .evaluate(
                        new ElementAlgebra(field),
                        index -> valueOf(
                                (Translation.Uniform) translation.inputs().get(index)));
        Map<Span, Span> copies = new HashMap<>();
        List<FormulaJob.Input> inputs = new ArrayList<>();
        for (Hoisting.Source source : hoisting.sources()) {
            inputs.add(
                    switch (source) {
                        case Hoisting.Shared(int result) -> new FormulaJob.Uniform(shared.get(result));
                        case Hoisting.Varying(int index)
                        when translation.inputs().get(index)
                                instanceof Translation.Column(String name, long rotation) -> {
                            Span span = Objects.requireNonNull(spans.get(name));
                            FormulaJob.Column column = new FormulaJob.Column(
                                    span,
                                    Objects.requireNonNull(columns.get(name)).stride,
                                    Math.floorMod(rotation, rows));
                            yield isOverwrittenEarly(column, targets)
                                    ? new FormulaJob.Column(
                                            copies.computeIfAbsent(span, call.temporary()::copyOf),
                                            column.stride(),
                                            column.shift())
                                    : column;
                        }
                        case Hoisting.Varying _ -> new FormulaJob.DomainPoint(domain());
                    });
        }
        Span sums = call.temporary().allocate(sumCount, field.byteLength(Encoding.MONTGOMERY));
        call.lane().field(field).evaluate(new FormulaJob(hoisting.perRow(), inputs, targets, sums, rows));
        return new FieldTransfer(call, field).toList(sums);
    }

    /** Whether one row's result could land on what another row still has to read. */
    private static boolean isOverwrittenEarly(FormulaJob.Column column, List<Span> targets) {
        boolean plain = column.stride() == 1 && column.shift() == 0;
        for (Span target : targets) {
            if (target.overlaps(column.elements()) && !(plain && target.equals(column.elements()))) {
                return true;
            }
        }
        return false;
    }

    private FieldElement valueOf(Translation.Uniform input) {
        return switch (input) {
            case Translation.Parameter(String name) -> Objects.requireNonNull(parameters.get(name));
            case Translation.Constant(FieldElement value) -> value;
            case Translation.RootPower(long exponent) -> domain().root().pow(Math.floorMod(exponent, rows));
        };
    }

    private Domain domain() {
        if (domain == null) {
            throw new InvalidInputException(
                    "the expression uses x, the domain's point, but was given no domain; call over(domain)");
        }
        return domain;
    }

    private void requireField(String kind, String name, Field given) {
        if (!given.equals(field)) {
            throw new InvalidInputException(
                    "the first column is over " + field + ", but " + kind + name + "' is over " + given);
        }
    }
}
