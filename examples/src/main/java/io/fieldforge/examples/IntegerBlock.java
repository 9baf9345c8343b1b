package io.fieldforge.examples;

import io.fieldforge.tensor.HostTensor;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@link TransformerBlock} proves, in plain loops over integers. */
record IntegerBlock(Map<String, HostTensor> weights, int heads) {
    private static final int FRACTION_BITS = TransformerBlock.ACTIVATIONS.fractionBits();
    private static final double ONE = 1 << FRACTION_BITS;

    HostTensor apply(HostTensor input) {
        long[][] x = rowsOf(input);
        long[][] h =
                zip(x, dense(attention(dense(x, "query"), dense(x, "key"), dense(x, "value")), "output"), Long::sum);
        long[][] gated = zip(dense(h, "gate"), dense(h, "up"), (gate, up) -> rescale(silu(gate) * up, FRACTION_BITS));
        return HostTensor.of(
                input.shape(),
                Stream.of(zip(h, dense(gated, "down"), Long::sum))
                        .flatMapToLong(LongStream::of)
                        .toArray());
    }

    private long[][] dense(long[][] x, String name) {
        long[][] matrix = rowsOf(Objects.requireNonNull(weights.get(name)));
        return Stream.of(x)
                .parallel()
                .map(row -> {
                    long[] sums = new long[matrix[0].length];
                    for (int k = 0; k < row.length; k++) {
                        for (int j = 0; j < sums.length; j++) {
                            sums[j] += row[k] * matrix[k][j];
                        }
                    }
                    return LongStream.of(sums)
                            .map(sum -> rescale(sum, TransformerBlock.WEIGHTS.fractionBits()))
                            .toArray();
                })
                .toArray(long[][]::new);
    }

    private long[][] attention(long[][] queries, long[][] keys, long[][] values) {
        int features = queries[0].length / heads;
        double unit = 1 / (ONE * ONE * Math.sqrt(features));
        // Distances count in steps from 2^-12 to under 2^-11.
        int dropped = -12 - Math.getExponent(unit);
        long[][] result = new long[queries.length][queries[0].length];
        IntStream.range(0, queries.length * heads).parallel().forEach(task -> {
            int token = task / heads;
            int first = task % heads * features;
            long[] scores = IntStream.rangeClosed(0, token)
                    .mapToLong(key -> IntStream.range(first, first + features)
                            .mapToLong(j -> queries[token][j] * keys[key][j])
                            .sum())
                    .toArray();
            long greatest = LongStream.of(scores).max().orElseThrow();
            long[] shares = LongStream.of(scores)
                    .map(score ->
                            Math.round(32_768 * StrictMath.exp(-((greatest - score) >> dropped << dropped) * unit)))
                    .toArray();
            long total = LongStream.of(shares).sum();
            long[] sums = new long[features];
            for (int key = 0; key <= token; key++) {
                for (int j = 0; j < features; j++) {
                    sums[j] += shares[key] * values[key][first + j];
                }
            }
            for (int j = 0; j < features; j++) {
                result[token][first + j] = Math.floorDiv(2 * sums[j] + total, 2 * total);
            }
        });
        return result;
    }

    private static long silu(long x) {
        return (long) Math.rint((double) x / (1 + StrictMath.exp((double) -x / ONE)));
    }

    private static long rescale(long x, int shift) {
        return (x + (1L << (shift - 1))) >> shift;
    }

    private static long[][] zip(long[][] a, long[][] b, LongBinaryOperator operation) {
        return IntStream.range(0, a.length)
                .mapToObj(i -> IntStream.range(0, a[i].length)
                        .mapToLong(j -> operation.applyAsLong(a[i][j], b[i][j]))
                        .toArray())
                .toArray(long[][]::new);
    }

    private static long[][] rowsOf(HostTensor matrix) {
        int columns = matrix.shape().length(1);
        return IntStream.range(0, matrix.shape().length(0))
                .mapToObj(i -> IntStream.range(i * columns, (i + 1) * columns)
                        .mapToLong(matrix::get)
                        .toArray())
                .toArray(long[][]::new);
    }
}
