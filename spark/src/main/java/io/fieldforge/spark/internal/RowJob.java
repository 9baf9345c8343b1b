package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Adds columns to rows that do not depend on each other. A row with bad input gets nulls and an error, and spoils no other. So does one
 * that came with an error. Other columns pass through.
 *
 * @param inputs the columns that the work reads
 * @param outputs the columns that it adds, in place of any with their names
 * @param batch the most rows for one call
 */
public record RowJob(StructType inputs, StructType outputs, int batch) implements Serializable {
    public static final String ERROR = "error";

    /** From the inputs of some rows to their outputs. */
    public interface Work extends Function<List<Row>, List<Row>> {}

    /** Runs in a task. It loads what all rows need, whose faults end the job, and hands the work to its argument. */
    public interface Setting extends Serializable {
        List<Row> with(Function<Work, List<Row>> rows);
    }

    static void requireColumns(Dataset<Row> rows, StructType needed) {
        for (StructField column : needed.fields()) {
            if (Stream.of(rows.schema().fields())
                    .noneMatch(each ->
                            each.name().equals(column.name()) && each.dataType().equals(column.dataType()))) {
                throw new InvalidInputException("the rows need a column '%s' of type %s, and have %s"
                        .formatted(
                                column.name(),
                                column.dataType().simpleString(),
                                rows.schema().simpleString()));
            }
        }
    }

    public Dataset<Row> apply(Dataset<Row> rows, Setting setting) {
        requireColumns(rows, inputs);
        StructField[] added = outputs.add(ERROR, DataTypes.StringType).fields();
        List<StructField> kept = Stream.of(rows.schema().fields())
                .filter(column -> Stream.of(added).noneMatch(each -> each.name().equalsIgnoreCase(column.name())))
                .toList();
        StructType before = rows.schema();
        StructType after =
                new StructType(Stream.concat(kept.stream(), Stream.of(added)).toArray(StructField[]::new));
        MapPartitionsFunction<Row, Row> extend = partition -> StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(partition, Spliterator.ORDERED), false)
                .map(row -> named(row, before))
                .gather(Gatherers.windowFixed(batch))
                .flatMap(some -> {
                    Iterator<Row> results = Refusals.endingTheJob(() -> setting.with(work -> results(some, work)))
                            .iterator();
                    return some.stream()
                            .map(row -> joined(kept.stream().map(column -> row.getAs(column.name())), results.next()));
                })
                .map(row -> named(row, after))
                .iterator();
        return rows.mapPartitions(extend, Encoders.row(after));
    }

    /** Spark hands one function's rows straight to the next, whether or not they know their columns. */
    private static Row named(Row row, StructType columns) {
        return new GenericRowWithSchema(valuesOf(row).toArray(), columns);
    }

    /** The outputs and the error of each row. After a refusal, each row is tried alone. */
    private List<Row> results(List<Row> rows, Work work) {
        try {
            return work.apply(rows.stream().map(this::inputsOf).toList()).stream()
                    .map(result -> joined(valuesOf(result), RowFactory.create(new Object[1])))
                    .toList();
        } catch (InvalidInputException e) {
            if (rows.size() > 1) {
                return rows.stream()
                        .map(row -> results(List.of(row), work).getFirst())
                        .toList();
            }
            return List.of(joined(Stream.of(new Object[outputs.size()]), RowFactory.create(e.getMessage())));
        }
    }

    private Row inputsOf(Row row) {
        if (List.of(row.schema().fieldNames()).contains(ERROR) && row.getAs(ERROR) instanceof String earlier) {
            throw new InvalidInputException(earlier);
        }
        for (String name : inputs.fieldNames()) {
            if (row.isNullAt(row.fieldIndex(name))) {
                throw new InvalidInputException("the column '" + name + "' is null");
            }
        }
        return RowFactory.create(Stream.of(inputs.fieldNames()).map(row::getAs).toArray());
    }

    private static Row joined(Stream<?> first, Row rest) {
        return RowFactory.create(Stream.concat(first, valuesOf(rest)).toArray());
    }

    private static Stream<?> valuesOf(Row row) {
        return IntStream.range(0, row.size()).mapToObj(row::get);
    }
}
