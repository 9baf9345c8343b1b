package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.compiler.ir.expression.Parser;
import io.fieldforge.internal.compiler.ir.expression.Translation;
import io.fieldforge.internal.compiler.ir.expression.Translator;
import io.fieldforge.internal.compiler.ir.expression.Tree;
import io.fieldforge.internal.compiler.ir.formula.Hoisting;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementAlgebra;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expressions with all their values, checked and ready to run. */
public final class ExpressionJob {
    private final Field field;
    private final Map<String, Column> columns;
    private final Map<String, FieldElement> parameters;
    private final @Nullable Domain domain;
    private final Translation.Result translation;
    private final long rows;
    private final int workingBytes;
    private final Set<Translation.Input> inPrimeField = new HashSet<>();

    /** Every {@code stride}-th element of a vector. */
    public record Column(Field field, Region region, int stride) {
        long rows() {
            return Math.ceilDiv(region.length(), stride);
        }
    }

    /** The values of the names, the domain, and the field of the results if it is given. The first column comes first. */
    public record Bindings(
            SequencedMap<String, Column> columns,
            Map<String, FieldElement> parameters,
            @Nullable Domain domain,
            @Nullable Field field) {}

    public ExpressionJob(List<Tree> roots, Translator translator, Bindings bindings) {
        columns = bindings.columns;
        parameters = bindings.parameters;
        domain = bindings.domain;
        if (columns.isEmpty()) {
            throw new InvalidInputException(
                    "an evaluation needs at least one column, which says how many rows there are");
        }
        Map.Entry<String, Column> first = bindings.columns.firstEntry();
        field = widestField(bindings);
        rows = first.getValue().rows();
        columns.forEach((name, column) -> {
            note(new Translation.Column(name, 0), "the column '", name, column.field);
            if (column.rows() != rows) {
                throw new InvalidInputException("the lengths differ: '%s' has %s rows, and '%s' has %s"
                        .formatted(first.getKey(), rows, name, column.rows()));
            }
        });
        parameters.forEach(
                (name, value) -> note(new Translation.Parameter(name), "the parameter '", name, value.field()));
        if (domain != null) {
            note(new Translation.DomainPoint(), "the domain's point '", Parser.DOMAIN_POINT, domain.field());
        }
        Backend backend = first.getValue().region.allocation().engine().backend();
        translation = translator.translate(
                roots,
                new Translation.Signature(
                        field,
                        Set.copyOf(columns.keySet()),
                        Set.copyOf(parameters.keySet()),
                        inPrimeField,
                        !inPrimeField.isEmpty() || (field.degree() > 1 && backend.prefersCoefficients(field))));
        workingBytes = translation.field().byteLength(Encoding.MONTGOMERY);
        if (domain != null || translation.inputs().contains(new Translation.Part(new Translation.DomainPoint(), 0))) {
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
        Field working = translation.field();
        int width = field.degree() / working.degree();
        int sumCount = hoisting.perRow().outputs().size() / width - targets.size();
        if (rows == 0) {
            return Collections.nCopies(sumCount, field.zero());
        }
        List<FieldElement> shared = hoisting.shared()
                .evaluate(
                        new ElementAlgebra(working),
                        index -> valueOf(translation.inputs().get(index)));
        Sources sources = new Sources(call, spans, targets);
        List<FormulaJob.Input> inputs = hoisting.sources().stream()
                .map(source -> switch (source) {
                    case Hoisting.Shared(int result) -> new FormulaJob.Uniform(shared.get(result));
                    case Hoisting.Varying(int index) ->
                        sources.of(translation.inputs().get(index));
                })
                .toList();
        Span sums = call.temporary().allocate(sumCount, field.byteLength(Encoding.MONTGOMERY));
        call.stream()
                .field(working)
                .evaluate(new FormulaJob(
                        hoisting.perRow(),
                        inputs,
                        targets.stream().map(this::asWorking).toList(),
                        width,
                        asWorking(sums),
                        rows));
        return new FieldTransfer(call, field).toList(sums);
    }

    /** Finds the memory of the inputs that differ from row to row. */
    private final class Sources {
        private final Call call;
        private final Map<String, Span> spans;
        private final List<Span> targets;
        private final Map<Span, Span> copies = new HashMap<>();
        private @Nullable Span points;

        Sources(Call call, Map<String, Span> spans, List<Span> targets) {
            this.call = call;
            this.spans = spans;
            this.targets = targets;
        }

        FormulaJob.Input of(Translation.Part part) {
            if (part.input() instanceof Translation.Column(String name, long rotation)) {
                return columnOf(
                        Objects.requireNonNull(spans.get(name)),
                        Objects.requireNonNull(columns.get(name)).stride,
                        rotation,
                        part);
            }
            if (domain().field().equals(translation.field())) {
                return new FormulaJob.DomainPoint(domain());
            }
            if (points == null) {
                points = call.temporary().allocate(rows, field.byteLength(Encoding.MONTGOMERY));
                call.stream().field(field).powers(points, domain().shift(), domain().root());
            }
            return columnOf(points, 1, 0, part);
        }

        private FormulaJob.Column columnOf(Span span, int stride, long rotation, Translation.Part part) {
            long shift = Math.floorMod(rotation, rows);
            boolean plain = stride == 1 && shift == 0;
            // One row's result must not land on what another row still has to read.
            boolean safe =
                    targets.stream().noneMatch(target -> target.overlaps(span) && !(plain && target.equals(span)));
            Span elements = asWorking(safe ? span : copies.computeIfAbsent(span, call.temporary()::copyOf));
            int coefficients = span.itemBytes() / elements.itemBytes();
            return new FormulaJob.Column(
                    elements.from(part.coefficient()), Math.multiplyExact(stride, coefficients), shift);
        }
    }

    /** The same memory, as elements of the formula's field. */
    private Span asWorking(Span span) {
        return span.split(workingBytes);
    }

    private FieldElement valueOf(Translation.Part part) {
        FieldElement value = switch ((Translation.Uniform) part.input()) {
            case Translation.Parameter(String name) -> Objects.requireNonNull(parameters.get(name));
            case Translation.Constant(FieldElement constant) -> constant;
            case Translation.RootPower(long exponent) -> domain().root().pow(Math.floorMod(exponent, rows));
        };
        return translation.field().equals(field) ? value : value.coefficients().get(part.coefficient());
    }

    private Domain domain() {
        if (domain == null) {
            throw new InvalidInputException(
                    "the expression uses x, the domain's point, but was given no domain; call over(domain)");
        }
        return domain;
    }

    /** The field that was asked for, or else the first of the highest degree. */
    private static Field widestField(Bindings bindings) {
        return bindings.field != null
                ? bindings.field
                : Stream.of(
                                bindings.columns.values().stream().map(Column::field),
                                bindings.parameters.values().stream().map(FieldElement::field),
                                Stream.ofNullable(bindings.domain).map(Domain::field))
                        .flatMap(Function.identity())
                        .reduce((first, next) -> next.degree() > first.degree() ? next : first)
                        .orElseThrow();
    }

    private void note(Translation.Input input, String kind, String name, Field given) {
        if (given.equals(field)) {
            return;
        }
        if (!given.equals(field.primeField())) {
            throw new InvalidInputException(
                    "the evaluation is over " + field + ", but " + kind + name + "' is over " + given);
        }
        inPrimeField.add(input);
    }
}
