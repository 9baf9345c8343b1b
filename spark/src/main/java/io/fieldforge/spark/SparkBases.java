package io.fieldforge.spark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.spark.internal.Block;
import io.fieldforge.spark.internal.DistributedMsm;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The bases of many MSMs, checked once and kept on the executors. Points and scalars are {@linkplain SparkNtt blocks}. */
public final class SparkBases implements AutoCloseable {
    private final DistributedMsm bases;

    private SparkBases(DistributedMsm bases) {
        this.bases = bases;
    }

    /**
     * Returns bases, which the first MSM reads and checks.
     *
     * @param points blocks of them
     * @param encoding how each is written
     */
    public static SparkBases of(Curve curve, Dataset<Row> points, Encoding encoding, long count) {
        DistributedMsm bases = new DistributedMsm(curve, Block.fromRows(points), encoding, count);
        bases.keep();
        return new SparkBases(bases);
    }

    /**
     * Returns the sum of each point times its scalar.
     *
     * @param scalars blocks with a big-endian scalar for each point
     * @throws InvalidInputException with the file and index of a term that is bad, missing or given twice; no task is retried
     */
    public Point msm(Dataset<Row> scalars) {
        return bases.msm(Block.fromRows(scalars));
    }

    /** Frees the executors' disks. Their devices drop the points as soon as they need the room. */
    @Override
    public void close() {
        bases.release();
    }
}
