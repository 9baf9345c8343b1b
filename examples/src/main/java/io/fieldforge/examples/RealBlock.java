package io.fieldforge.examples;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@link TransformerBlock} comes close to: the block in floating point, a token at a time. */
record RealBlock(Map<String, double[][]> weights, int heads) {
    double[][] apply(double[][] x) {
        double[][] keys =
                Stream.of(x).parallel().map(token -> dense(token, "key")).toArray(double[][]::new);
        double[][] values =
                Stream.of(x).parallel().map(token -> dense(token, "value")).toArray(double[][]::new);
        return IntStream.range(0, x.length)
                .parallel()
                .mapToObj(token -> {
                    double[] h = zip(
                            x[token],
                            dense(
                                    attention(dense(x[token], "query"), Arrays.copyOf(keys, token + 1), values),
                                    "output"),
                            Double::sum);
                    double[] gated =
                            zip(dense(h, "gate"), dense(h, "up"), (gate, up) -> gate / (1 + Math.exp(-gate)) * up);
                    return zip(h, dense(gated, "down"), Double::sum);
                })
                .toArray(double[][]::new);
    }

    private double[] dense(double[] row, String name) {
        double[][] matrix = Objects.requireNonNull(weights.get(name));
        return combination(row, matrix, 0, matrix[0].length);
    }

    private double[] attention(double[] query, double[][] keys, double[][] values) {
        int features = query.length / heads;
        return IntStream.iterate(0, first -> first < query.length, first -> first + features)
                .boxed()
                .flatMapToDouble(first -> {
                    double[] shares = Stream.of(keys)
                            .mapToDouble(key -> Math.exp(IntStream.range(first, first + features)
                                            .mapToDouble(j -> query[j] * key[j])
                                            .sum()
                                    / Math.sqrt(features)))
                            .toArray();
                    double total = DoubleStream.of(shares).sum();
                    return DoubleStream.of(combination(shares, values, first, features))
                            .map(sum -> sum / total);
                })
                .toArray();
    }

    /** Some columns of the weighted sum of the first rows. */
    private static double[] combination(double[] factors, double[][] rows, int first, int columns) {
        double[] sums = new double[columns];
        for (int k = 0; k < factors.length; k++) {
            for (int j = 0; j < columns; j++) {
                sums[j] = Math.fma(factors[k], rows[k][first + j], sums[j]);
            }
        }
        return sums;
    }

    private static double[] zip(double[] a, double[] b, DoubleBinaryOperator operation) {
        return IntStream.range(0, a.length)
                .mapToDouble(i -> operation.applyAsDouble(a[i], b[i]))
                .toArray();
    }
}
