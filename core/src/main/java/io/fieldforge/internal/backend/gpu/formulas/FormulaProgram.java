package io.fieldforge.internal.backend.gpu.formulas;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.target.kernel.FormulaPrinter;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementAlgebra;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * formula.cl, for one formula. Nothing of a caller's names or values is in the source: values are arguments.
 *
 * @param sources where each input of the formula comes from
 * @param sinks where each result goes
 */
public record FormulaProgram(Field field, Formula formula, List<Source> sources, List<Sink> sinks)
        implements EngineProgram {

    /** Inlined, more products of several words would outgrow the instruction cache, and take long to compile. */
    private static final int MAX_INLINED_PRODUCTS = 32;

    private static final int CHECKED_ROWS = 5;

    /** An input. Vectors, shifts and values are numbered as in {@link EvaluateRows}. */
    public sealed interface Source {}

    /** A result. */
    public sealed interface Sink {}

    /** Every {@code stride}-th element of a vector; rotated by a shift, unless that is −1. */
    public record Column(int vector, int stride, int shift) implements Source {}

    /** A value that is an argument. */
    public record Value(int index) implements Source {}

    /** One element of a vector, for all rows. */
    public record Element(int vector, int index) implements Source {}

    /** The domain's point. */
    public record DomainPoint() implements Source {}

    /** One of the columns that lie in a vector one after another, each of the launch's {@code rows}. Slot 0 is a plain vector. */
    public record Slot(int vector, int index) implements Source, Sink {}

    /** Every {@code stride}-th element of a vector. */
    public record Strided(int vector, int stride) implements Sink {}

    /** One of the sums. */
    public record Sum(int index) implements Sink {}

    /** The parameters that differ from formula to formula. */
    public record Operands(List<Span> vectors, List<Long> shifts, List<FieldElement> values) {}

    /** Rows {@code first} up to {@code end} of {@code rows}. Launches that continue each other must have equally many threads. */
    public record EvaluateRows(
            Operands operands, Span summands, Span powers, int lowBits, long first, long end, long rows)
            implements Launch<FormulaProgram> {}

    @Override
    public SourceBuilder source() {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        FormulaPrinter printer = FormulaPrinter.over("FIELD");
        boolean inlined = bytes <= Long.BYTES || formula.products() <= MAX_INLINED_PRODUCTS;
        String statements = (inlined ? printer : printer.withCalledProducts())
                .print(
                        formula,
                        sources.stream().map(FormulaProgram::read).toList(),
                        sinks.stream().map(FormulaProgram::write).toList());
        String operands = parameters("SPAN(FIELD, vectors%s), ", vectors())
                + parameters("ulong shifts%s, ", shifts())
                + parameters("FIELD values%s, ", values());
        return ProgramSource.over(field)
                .define("OPERANDS", operands)
                .define("SUMS", sums())
                .define("MAX_GROUP_SIZE", HEAVY_GROUP)
                .define("MIN_GROUPS", bytes <= 32 ? 3 : 1)
                .filling(Map.of("statements", statements))
                .files("formula");
    }

    /** The interpreter is quicker for a few rows than printing the formula for Java would be. */
    @Override
    public boolean isCheckedAgainstJava() {
        return false;
    }

    @Override
    public void exercise(Trial trial) {
        List<List<FieldElement>> before = IntStream.range(0, vectors())
                .mapToObj(vector -> trial.randomElements(field, lengthOf(vector)))
                .toList();
        List<FieldElement> values = trial.randomElements(field, values());
        List<FieldElement> powers = trial.randomElements(field, 2 + CHECKED_ROWS);
        List<Long> shifts = LongStream.range(0, shifts())
                .mapToObj(i -> (i + 2) % CHECKED_ROWS)
                .toList();
        List<List<FieldElement>> after =
                before.stream().<List<FieldElement>>map(ArrayList::new).toList();
        List<FieldElement> sums = new ArrayList<>(Collections.nCopies(sums() + 1, field.zero()));
        for (int i = 0; i < CHECKED_ROWS; i++) {
            int row = i;
            List<FieldElement> results = formula.evaluate(new ElementAlgebra(field), input -> switch (sources.get(
                    input)) {
                case Column(int vector, int stride, int shift) ->
                    before.get(vector).get((int) (row + (shift < 0 ? 0 : shifts.get(shift))) % CHECKED_ROWS * stride);
                case Value(int index) -> values.get(index);
                case Element(int vector, int index) -> before.get(vector).get(index);
                case DomainPoint _ -> powers.get(row % 2).mul(powers.get(2 + row / 2));
                case Slot(int vector, int index) -> before.get(vector).get(index * CHECKED_ROWS + row);
            });
            for (int k = 0; k < sinks.size(); k++) {
                switch (sinks.get(k)) {
                    case Slot(int vector, int index) ->
                        after.get(vector).set(index * CHECKED_ROWS + row, results.get(k));
                    case Strided(int vector, int stride) -> after.get(vector).set(row * stride, results.get(k));
                    case Sum(int index) -> sums.set(index, sums.get(index).add(results.get(k)));
                }
            }
        }
        List<Span> spans =
                before.stream().map(vector -> trial.upload(field, vector)).toList();
        Span summands = trial.upload(field, Collections.nCopies(sums.size(), field.zero()));
        trial.launch(
                this,
                1,
                new EvaluateRows(
                        new Operands(spans, shifts, values),
                        summands,
                        trial.upload(field, powers),
                        1,
                        0,
                        CHECKED_ROWS,
                        CHECKED_ROWS));
        trial.record("the sums of a formula", trial.holds(summands, sums));
        IntStream.range(0, spans.size())
                .forEach(vector ->
                        trial.record("the values of a formula", trial.holds(spans.get(vector), after.get(vector))));
    }

    private int vectors() {
        return count(place -> switch (place) {
            case Column column -> column.vector;
            case Element element -> element.vector;
            case Slot slot -> slot.vector;
            case Strided strided -> strided.vector;
            default -> -1;
        });
    }

    private int shifts() {
        return count(place -> place instanceof Column column ? column.shift : -1);
    }

    private int values() {
        return count(place -> place instanceof Value value ? value.index : -1);
    }

    private int sums() {
        return count(place -> place instanceof Sum sum ? sum.index : -1);
    }

    /** The elements of a vector that the check reaches; at least one. */
    private int lengthOf(int vector) {
        return count(place -> switch (place) {
            case Column column when column.vector == vector -> (CHECKED_ROWS - 1) * column.stride;
            case Strided strided when strided.vector == vector -> (CHECKED_ROWS - 1) * strided.stride;
            case Element element when element.vector == vector -> element.index;
            case Slot slot when slot.vector == vector -> (slot.index + 1) * CHECKED_ROWS - 1;
            default -> 0;
        });
    }

    /** One more than the highest index. */
    private int count(ToIntFunction<Object> index) {
        return Stream.concat(sources.stream(), sinks.stream())
                        .mapToInt(index)
                        .max()
                        .orElse(-1)
                + 1;
    }

    private static String parameters(String form, int count) {
        return IntStream.range(0, count).mapToObj(form::formatted).collect(Collectors.joining());
    }

    private static String read(Source source) {
        return switch (source) {
            case Column(int vector, int stride, int shift) ->
                "AT(vectors%s, %s * %s)"
                        .formatted(vector, shift < 0 ? "row" : "rotated(row, shifts" + shift + ", rows)", stride);
            case Value(int index) -> "values" + index;
            case Element(int vector, int index) -> "AT(vectors%s, %s)".formatted(vector, index);
            case DomainPoint _ -> "DOMAIN_POINT";
            case Slot(int vector, int index) -> "AT(vectors%s, %s * rows + row)".formatted(vector, index);
        };
    }

    private static String write(Sink sink) {
        return switch (sink) {
            case Slot slot -> read(slot) + " = %s;";
            case Strided(int vector, int stride) -> read(new Column(vector, stride, -1)) + " = %s;";
            case Sum(int index) -> "sums[" + index + "] = FIELD_add(sums[" + index + "], %s);";
        };
    }
}
