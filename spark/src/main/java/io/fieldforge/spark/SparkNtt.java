package io.fieldforge.spark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.spark.internal.Block;
import io.fieldforge.spark.internal.DistributedNtt;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Transforms of any size, in natural order.
 *
 * <p>A long vector is rows of blocks, of any sizes and in any order. The binary column {@code bytes} has packed big-endian elements, and
 * the long column {@code offset} has the index of the first. Every element must be in exactly one block.
 */
public final class SparkNtt {
    private SparkNtt() {}

    /**
     * Returns the blocks of the values on a domain. The input is read and checked before this returns.
     *
     * @param coefficients the blocks of one polynomial after another, each with the domain's size
     * @param domain a subgroup or a coset
     * @throws InvalidInputException with the file and index of an element that is bad, missing or given twice; no task is retried
     */
    public static Dataset<Row> ntt(Dataset<Row> coefficients, Domain domain, long count) {
        return Block.toRows(
                coefficients.sparkSession(),
                DistributedNtt.transform(Block.fromRows(coefficients), domain, count, false));
    }

    /**
     * Undoes {@link #ntt}.
     *
     * @param values the blocks of one polynomial's values after another's
     * @param domain a subgroup or a coset
     * @throws InvalidInputException as {@link #ntt} does
     */
    public static Dataset<Row> inverseNtt(Dataset<Row> values, Domain domain, long count) {
        return Block.toRows(
                values.sparkSession(), DistributedNtt.transform(Block.fromRows(values), domain, count, true));
    }
}
