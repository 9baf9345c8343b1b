package io.fieldforge.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.spark.internal.Block;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Inputs for jobs, and their results on one machine. */
public final class Fixtures {
    public static final Engine JAVA = Engine.open("cpu");

    private Fixtures() {}

    public static SparkConf configuration(String master) {
        return new SparkConf()
                .setMaster(master)
                .setAppName("test")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.fieldforge.blockSize", "4k");
    }

    /** Blocks of random sizes, in random order. */
    static List<Block> cut(byte[] items, int each) {
        Random random = new Random(items.length);
        List<Block> blocks = new ArrayList<>();
        for (int at = 0, next; at < items.length; at = next) {
            next = Math.min(items.length, at + each * random.nextInt(2 + items.length / each / 3));
            blocks.add(new Block(at / each, Arrays.copyOfRange(items, at, next)));
        }
        Collections.shuffle(blocks, random);
        return blocks;
    }

    static Dataset<Row> rows(SparkSession spark, List<Block> blocks) {
        return Block.toRows(spark, new JavaSparkContext(spark.sparkContext()).parallelize(blocks, 3));
    }

    static Dataset<Row> blocks(SparkSession spark, FieldVector vector) {
        return rows(
                spark, cut(vector.toBytes(Encoding.BIG_ENDIAN), vector.field().byteLength(Encoding.BIG_ENDIAN)));
    }

    static Dataset<Row> blocks(SparkSession spark, PointVector points, Encoding encoding) {
        return rows(spark, cut(points.toBytes(encoding), points.curve().byteLength(encoding)));
    }

    static void assertHolds(FieldVector expected, Dataset<Row> blocks) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (Row row : blocks.collectAsList()) {
            assertEquals(joined.size() / expected.field().byteLength(Encoding.BIG_ENDIAN), row.getLong(0));
            joined.writeBytes(row.getAs(1));
        }
        assertArrayEquals(expected.toBytes(Encoding.BIG_ENDIAN), joined.toByteArray());
    }

    public static byte[] blob(long seed) {
        try (Scope scope = JAVA.scope()) {
            return scope.random(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB, seed)
                    .toBytes(Encoding.BIG_ENDIAN);
        }
    }

    /** Rows with an id from 0, and one binary column. */
    public static Dataset<Row> numbered(SparkSession spark, String column, List<byte[]> values, int partitions) {
        List<Row> rows = IntStream.range(0, values.size())
                .mapToObj(i -> RowFactory.create(i, values.get(i)))
                .toList();
        return spark.createDataFrame(
                new JavaSparkContext(spark.sparkContext()).parallelize(rows, partitions),
                new StructType().add("id", DataTypes.IntegerType).add(column, DataTypes.BinaryType));
    }
}
