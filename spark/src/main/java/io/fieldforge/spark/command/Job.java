package io.fieldforge.spark.command;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.command.Destination;
import io.fieldforge.formats.InputFile;
import io.fieldforge.spark.internal.Block;
import io.fieldforge.spark.internal.Refusals;
import io.fieldforge.spark.internal.RowJob;
import io.fieldforge.spark.internal.StoredFile;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: Spark, and the ways in which its input and its results are stored. */
abstract class Job implements Runnable {
    static final String FILE = "file";

    /** The most files for one task, which bounds the results that the driver holds at a time. */
    private static final int FILES_PER_TASK = 64;

    private static final int TASK_BYTES = 900 << 10;

    @Spec
    private CommandSpec spec;

    /** Runs in a task, and turns a file into rows without their first column, the file's name, and their last, the error. */
    interface FileParser extends Serializable {
        List<List<Object>> parse(InputFile file);
    }

    /** Whether rows may pass through Spark's files. */
    enum Secrecy {
        PUBLIC,
        SECRET
    }

    abstract void execute();

    @Override
    public final void run() {
        try {
            Refusals.unwrapping(() -> {
                execute();
                return this;
            });
        } catch (Exception e) {
            // Scala throws it unchecked.
            if (e instanceof SparkException) {
                String summary =
                        String.valueOf(e.getMessage()).lines().findFirst().orElse("");
                // Spark's own wrappers end in a colon, and leave the rest to their cause.
                throw new DeviceException("the job failed: " + summary + (summary.endsWith(": ") ? e.getCause() : ""));
            }
            throw e;
        }
    }

    final Main root() {
        return (Main) spec.root().userObject();
    }

    /** The files of these names and folders. No output may replace one. */
    final List<StoredFile> list(List<String> names) {
        List<StoredFile> files = names.stream()
                .flatMap(name -> StoredFile.list(root().context(), name).stream())
                .toList();
        files.forEach(file -> file.localPath()
                .ifPresent(path -> root().streams().protect(Path.of(path), "the input " + file.name())));
        return files;
    }

    /** The rows of Parquet files, or else those that the parser makes of other files, in their order. A file that it refuses is one row. */
    final Dataset<Row> rows(List<String> names, StructType columns, Secrecy secrecy, FileParser parser) {
        if (names.stream().allMatch(Parquet::isNamedBy)) {
            Dataset<Row> rows = Parquet.read(root().session(), names);
            // Spark cuts files by their bytes, and these rows take long for their size.
            int splits = Math.max(1, rows.rdd().getNumPartitions());
            int tasks = Math.max(splits, 4 * root().context().defaultParallelism());
            return secrecy == Secrecy.PUBLIC ? rows.repartition(tasks) : interleaved(rows, Math.ceilDiv(tasks, splits));
        }
        int width = columns.size();
        JavaRDD<Row> rows = forEachFile(list(names), (name, file) -> {
            try {
                return parser.parse(file).stream()
                        .map(values -> row(name, values, null))
                        .toList();
            } catch (InvalidInputException e) {
                return List.of(row(name, Collections.nCopies(width, null), e.getMessage()));
            }
        });
        StructType schema = new StructType()
                .add(FILE, DataTypes.StringType)
                .merge(columns, false)
                .add(RowJob.ERROR, DataTypes.StringType);
        return root().session().createDataFrame(rows, schema);
    }

    /** A shuffle would leave the rows on disk. So several tasks read each split, and each keeps its own share of the rows. */
    private Dataset<Row> interleaved(Dataset<Row> rows, int shares) {
        JavaRDD<Row> all = rows.javaRDD();
        JavaRDD<Row> joined = IntStream.range(0, shares)
                .mapToObj(share -> all.mapPartitions(split -> {
                    AtomicLong position = new AtomicLong();
                    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(split, Spliterator.ORDERED), false)
                            .filter(_ -> position.getAndIncrement() % shares == share)
                            .iterator();
                }))
                .collect(Collectors.collectingAndThen(Collectors.toList(), this::union));
        return root().session().createDataFrame(joined, rows.schema());
    }

    @SuppressWarnings("unchecked") // Spark takes an array.
    private JavaRDD<Row> union(List<JavaRDD<Row>> parts) {
        return root().context().union(parts.toArray(JavaRDD[]::new));
    }

    interface FileWork<T> extends Serializable {
        List<T> apply(String name, InputFile file);
    }

    final <T> JavaRDD<T> forEachFile(List<StoredFile> files, FileWork<T> work) {
        JavaSparkContext spark = root().context();
        Broadcast<SerializableConfiguration> access = StoredFile.access(spark);
        int cores = spark.defaultParallelism();
        int tasks = Math.min(files.size(), cores * Math.ceilDiv(files.size(), cores * FILES_PER_TASK));
        return spark.parallelize(files, tasks).flatMap(file -> {
            try (InputStream content = file.open(access)) {
                return work.apply(file.name(), InputFile.of(file.name(), content))
                        .iterator();
            }
        });
    }

    /** The Parquet that -o names, if it does. It is refused before any work if it is there already. */
    final Optional<Parquet> parquetOutput(Destination destination) {
        Optional<String> name = destination.output().filter(Parquet::isNamedBy);
        if (name.isPresent() && destination.compares()) {
            throw new InvalidInputException("--expect cannot compare Parquet");
        }
        return name.map(each -> Parquet.create(root().session(), each));
    }

    /** Writes rows as Parquet, or as a line for each. Then fails if any row did. */
    final void deliver(
            List<String> inputs, Destination destination, Supplier<Dataset<Row>> job, Outcome.Printer printer) {
        Optional<Parquet> parquet = parquetOutput(destination);
        if (parquet.isPresent()) {
            parquet.get().write(job.get());
            Outcome.requireGood(parquet.get().read());
        } else if (inputs.stream().anyMatch(Parquet::isNamedBy)) {
            throw new InvalidInputException("the rows of Parquet have no order, so -o must name Parquet too");
        } else {
            Outcome.deliver(job.get().javaRDD().map(row -> Outcome.of(row, printer)), destination);
        }
    }

    /** A vector in Parquet or in binary files. */
    record Vector(JavaRDD<Block> blocks, long length) {}

    final Vector vector(String name, int itemBytes) {
        if (Parquet.isNamedBy(name)) {
            JavaRDD<Block> blocks = Block.fromRows(Parquet.read(root().session(), List.of(name)));
            return new Vector(
                    blocks,
                    blocks.map(block -> block.offset() + block.bytes().length / itemBytes)
                            .fold(0L, Math::max));
        }
        List<StoredFile> files = StoredFile.list(root().context(), name);
        return new Vector(
                Block.read(root().context(), files, itemBytes),
                files.stream().mapToLong(StoredFile::length).sum() / itemBytes);
    }

    /** The items of a text file, which the driver has read. */
    final JavaRDD<Block> blocksOf(MemorySegment items, int itemBytes) {
        // They travel inside tasks, which Spark wants small.
        long step = (long) (TASK_BYTES / itemBytes) * itemBytes;
        List<Block> blocks = LongStream.iterate(0, at -> at < items.byteSize(), at -> at + step)
                .mapToObj(at -> new Block(
                        at / itemBytes,
                        items.asSlice(at, Math.min(step, items.byteSize() - at)).toArray(JAVA_BYTE)))
                .toList();
        return root().context().parallelize(blocks, Math.max(1, blocks.size()));
    }

    private static Row row(String name, List<?> values, @Nullable String error) {
        return RowFactory.create(Stream.of(List.of(name), values, Collections.singletonList(error))
                .flatMap(List::stream)
                .toArray());
    }
}
