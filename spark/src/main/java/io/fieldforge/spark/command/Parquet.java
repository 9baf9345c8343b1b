package io.fieldforge.spark.command;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spark.internal.StoredFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;

/** A folder of Parquet that is to be written. It appears whole or not at all, and replaces nothing. */
record Parquet(SparkSession session, String name) {
    static boolean isNamedBy(String name) {
        return name.matches(".*\\.parquet/*");
    }

    static Dataset<Row> read(SparkSession session, List<String> names) {
        return names.stream()
                .map(name -> new Parquet(session, name).read())
                .reduce((some, more) -> some.unionByName(more, true))
                .orElseThrow();
    }

    static Parquet create(SparkSession session, String name) {
        Parquet parquet = new Parquet(session, name);
        try {
            parquet.requireAbsent();
        } catch (IOException e) {
            throw parquet.refusal(String.valueOf(e.getMessage()));
        }
        return parquet;
    }

    Dataset<Row> read() {
        List<StoredFile> parts = StoredFile.list(new JavaSparkContext(session.sparkContext()), name);
        Path first = new Path(parts.getFirst().location());
        if (first.getName().matches("[._].*")) {
            throw new InvalidInputException(name + ": Spark reads no Parquet whose name starts with . or _");
        }
        // Spark would take the name as a pattern. Without patterns it reads several names at once wrongly, so each is
        // read alone.
        return session.read()
                .option(DataSource.GLOB_PATHS_KEY(), false)
                .parquet((parts.getFirst().name().equals(name) ? first : first.getParent()).toString());
    }

    void write(Dataset<Row> rows) {
        try {
            Path target = files().makeQualified(StoredFile.pathOf(name));
            Path unfinished = new Path(target + "." + UUID.randomUUID() + ".unfinished");
            try {
                // Hadoop deletes it after a signal too, once Spark has stopped its tasks.
                files().mkdirs(unfinished);
                target.getFileSystem(session.sparkContext().hadoopConfiguration())
                        .deleteOnExit(unfinished);
                // By default, Parquet first looks at a group's size after 100 rows, which may be gigabytes.
                rows.write()
                        .mode(SaveMode.Append)
                        .option("parquet.page.size.row.check.min", 1)
                        .option("parquet.enable.dictionary", false)
                        .parquet(unfinished.toString());
                flushIfLocal(unfinished);
                requireAbsent();
                if (!files().rename(unfinished, target)) {
                    throw refusal("the folder could not be renamed");
                }
            } finally {
                files().delete(unfinished, true);
            }
        } catch (IOException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    /** The content must reach the disk before the name does. */
    private void flushIfLocal(Path folder) throws IOException {
        if (files() instanceof RawLocalFileSystem local) {
            for (FileStatus part :
                    local.listStatus(folder, each -> each.getName().matches(".*\\.(parquet|crc)"))) {
                try (FileChannel file =
                        FileChannel.open(local.pathToFile(part.getPath()).toPath())) {
                    file.force(true);
                }
            }
        }
    }

    private void requireAbsent() throws IOException {
        if (files().exists(StoredFile.pathOf(name))) {
            throw refusal("it is there already");
        }
    }

    private FileSystem files() throws IOException {
        return StoredFile.fileSystemOf(
                StoredFile.pathOf(name), session.sparkContext().hadoopConfiguration());
    }

    private InvalidInputException refusal(String cause) {
        return new InvalidInputException(name + ": cannot write: " + cause);
    }
}
