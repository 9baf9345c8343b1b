package io.fieldforge.spark.command;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spark.internal.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A folder of Parquet that is to be written. It appears whole or not at all, and replaces nothing. */
record Parquet(SparkSession session, String name) {
    static boolean isNamedBy(String name) {
        return name.matches(".*\\.parquet/*");
    }

    static Dataset<Row> read(SparkSession session, List<String> names) {
        names.forEach(name -> StoredFile.list(new JavaSparkContext(session.sparkContext()), name));
        return session.read().parquet(names.toArray(String[]::new));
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
        return session.read().parquet(name);
    }

    void write(Dataset<Row> rows) {
        Path target = new Path(name);
        Path unfinished = target.suffix("." + UUID.randomUUID() + ".unfinished");
        try {
            try {
                // By default, Parquet first looks at a group's size after 100 rows, which may be gigabytes.
                rows.write()
                        .option("parquet.page.size.row.check.min", 1)
                        .option("parquet.enable.dictionary", false)
                        .parquet(unfinished.toString());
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

    private void requireAbsent() throws IOException {
        if (files().exists(new Path(name))) {
            throw refusal("it is there already");
        }
    }

    private FileSystem files() throws IOException {
        return new Path(name).getFileSystem(session.sparkContext().hadoopConfiguration());
    }

    private InvalidInputException refusal(String cause) {
        return new InvalidInputException(name + ": cannot write: " + cause);
    }
}
