package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Consecutive items of a long vector, packed.
 *
 * @param offset the index of the first in the vector
 * @param file where they were read from, or nothing
 * @param position the index of the first in that file
 */
public record Block(long offset, byte[] bytes, String file, long position) implements Serializable {
    public static final String OFFSET = "offset";
    public static final String BYTES = "bytes";

    private static final StructType SCHEMA =
            new StructType().add(OFFSET, DataTypes.LongType, false).add(BYTES, DataTypes.BinaryType, false);

    public Block(long offset, byte[] bytes) {
        this(offset, bytes, "", offset);
    }

    public static JavaRDD<Block> fromRows(Dataset<Row> rows) {
        RowJob.requireColumns(rows, SCHEMA);
        return rows.select(rows.col(OFFSET), rows.col(BYTES), functions.input_file_name())
                .javaRDD()
                .map(row -> Refusals.endingTheJob(() -> {
                    if (row.anyNull()) {
                        throw new InvalidInputException(prefix(row.getString(2)) + "a block has no offset or no bytes");
                    }
                    return new Block(row.getLong(0), row.getAs(1), row.getString(2), row.getLong(0));
                }));
    }

    public static Dataset<Row> toRows(SparkSession session, JavaRDD<Block> blocks) {
        return session.createDataFrame(blocks.map(block -> RowFactory.create(block.offset, block.bytes)), SCHEMA);
    }

    /** Files of packed items, one after another. Each task reads its own range. */
    public static JavaRDD<Block> read(JavaSparkContext spark, List<StoredFile> files, int itemBytes) {
        record Range(StoredFile file, long position, int count, long offset) implements Serializable {}
        int most = Settings.blockItems(itemBytes);
        List<Range> ranges = new ArrayList<>();
        long offset = 0;
        for (StoredFile file : files) {
            if (file.length() % itemBytes != 0) {
                throw new InvalidInputException(
                        file.name() + ": " + file.length() + " bytes are not a whole number of items of " + itemBytes);
            }
            long count = file.length() / itemBytes;
            for (long position = 0; position < count; position += most) {
                ranges.add(new Range(file, position, (int) Math.min(most, count - position), offset + position));
            }
            offset += count;
        }
        Broadcast<SerializableConfiguration> access = StoredFile.access(spark);
        return spark.parallelize(ranges, Math.max(1, ranges.size())).map(range -> {
            byte[] bytes = new byte[range.count * itemBytes];
            try (FSDataInputStream content = range.file.open(access)) {
                content.readFully(range.position * itemBytes, bytes);
            }
            return new Block(range.offset, bytes, range.file.name(), range.position);
        });
    }

    static String prefix(String file) {
        return file.isEmpty() ? "" : file + ": ";
    }
}
