package io.fieldforge.spark;

import io.fieldforge.algebra.Pairing;
import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import io.fieldforge.spark.internal.KzgSetting;
import io.fieldforge.spark.internal.RowJob;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Ethereum's blobs, one to a row. Columns are binary, with the bytes of {@link EthereumKzg}. Each method adds its columns and
 * {@code error}, which is null unless the row is malformed. Other columns pass through, and nothing runs until the result is used.
 */
public final class SparkKzg {
    private static final int BATCH = 32;
    private static final StructType VALID = new StructType().add("valid", DataTypes.BooleanType);
    private static final long[] ALL_CELLS =
            LongStream.range(0, EthereumKzg.CELLS_PER_EXT_BLOB).toArray();

    private final @Nullable String setup;
    private final boolean insecure;

    private interface Work extends Serializable {
        List<Row> apply(EthereumKzg kzg, List<Row> rows);
    }

    private SparkKzg(@Nullable String setup, boolean insecure) {
        this.insecure = insecure;
        this.setup = setup;
    }

    /** Returns the jobs on the setup of Ethereum's ceremony. */
    public static SparkKzg mainnet() {
        return new SparkKzg(null, false);
    }

    /**
     * Returns the jobs on another setup.
     *
     * @param setup a file that every executor can read, as {@link Setup#load(Engine, Pairing, InputStream)} takes it
     */
    public static SparkKzg of(String setup) {
        return new SparkKzg(setup, false);
    }

    /** Returns the jobs as {@link #of} does, but also on a setup whose secret everyone knows. It is for tests. */
    public static SparkKzg insecure(String setup) {
        return new SparkKzg(setup, true);
    }

    /**
     * Adds {@code commitment}, and the blob's {@code proof}.
     *
     * @param input rows with {@code blob}
     */
    public Dataset<Row> commit(Dataset<Row> input) {
        return run(input, binary("blob"), binary("commitment", "proof"), (kzg, rows) -> {
            Iterator<byte[]> commitments =
                    kzg.blobToKzgCommitment(blobsOf(rows)).iterator();
            return blobsOf(rows).stream()
                    .map(blob -> {
                        byte[] commitment = commitments.next();
                        return RowFactory.create(commitment, kzg.computeBlobKzgProof(blob, commitment));
                    })
                    .toList();
        });
    }

    /**
     * Adds {@code commitment}, all 128 {@code cells}, and their {@code proofs}.
     *
     * @param input rows with {@code blob}
     */
    public Dataset<Row> cells(Dataset<Row> input) {
        return run(input, binary("blob"), binary("commitment", "cells", "proofs"), (kzg, rows) -> {
            Iterator<byte[]> commitments =
                    kzg.blobToKzgCommitment(blobsOf(rows)).iterator();
            return kzg.computeCellsAndKzgProofs(blobsOf(rows)).stream()
                    .map(whole -> RowFactory.create(commitments.next(), whole.getCells(), whole.getProofs()))
                    .toList();
        });
    }

    /**
     * Adds the boolean {@code valid}.
     *
     * @param input rows with {@code blob}, {@code commitment} and {@code proof}
     */
    public Dataset<Row> verifyBlobs(Dataset<Row> input) {
        return run(
                input,
                binary("blob", "commitment", "proof"),
                VALID,
                (kzg, rows) -> rows.stream()
                        .map(row -> RowFactory.create(kzg.verifyBlobKzgProof(row.getAs(0), row.getAs(1), row.getAs(2))))
                        .toList());
    }

    /**
     * Adds the boolean {@code valid}.
     *
     * @param input rows with {@code commitment}, and all of a blob's {@code cells} and {@code proofs}
     */
    public Dataset<Row> verifyCells(Dataset<Row> input) {
        return run(
                input,
                binary("commitment", "cells", "proofs"),
                VALID,
                (kzg, rows) -> rows.stream()
                        .map(row -> RowFactory.create(kzg.verifyCellKzgProofBatch(
                                forEachCell(row.getAs(0)), ALL_CELLS, row.getAs(1), row.getAs(2))))
                        .toList());
    }

    private Dataset<Row> run(Dataset<Row> input, StructType inputs, StructType outputs, Work work) {
        KzgSetting setting =
                KzgSetting.of(new JavaSparkContext(input.sparkSession().sparkContext()), setup, insecure);
        return new RowJob(inputs, outputs, BATCH)
                .apply(input, rows -> setting.with(kzg -> rows.apply(some -> work.apply(kzg, some))));
    }

    private static List<byte[]> blobsOf(List<Row> rows) {
        return rows.stream().map(row -> row.<byte[]>getAs(0)).toList();
    }

    private static byte[] forEachCell(byte[] commitment) {
        ByteBuffer copies = ByteBuffer.allocate(ALL_CELLS.length * commitment.length);
        LongStream.of(ALL_CELLS).forEach(_ -> copies.put(commitment));
        return copies.array();
    }

    private static StructType binary(String... names) {
        return new StructType(Stream.of(names)
                .map(name -> DataTypes.createStructField(name, DataTypes.BinaryType, true))
                .toArray(StructField[]::new));
    }
}
