package io.fieldforge.groth16;

import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Many sums of multiples of points, of any lengths. Sums of about one length are padded to the same power of two and run as a batch:
 * short ones by multiplying and adding in pairs, and long ones as MSMs.
 */
final class SparseSums {
    private static final int MIN_MSM_LENGTH = 64;
    private static final int TERMS_PER_BATCH = 1 << 19;

    private final int count;
    private final IntStream.Builder sums = IntStream.builder();
    private final IntStream.Builder points = IntStream.builder();
    private final IntStream.Builder scalars = IntStream.builder();

    /** The terms in the order of their sums: where each sum starts, and each term's point and scalar. */
    private record Sorted(int[] starts, int[] points, int[] scalars) {
        int length(int sum) {
            return starts[sum + 1] - starts[sum];
        }
    }

    SparseSums(int count) {
        this.count = count;
    }

    /** Adds a term to a sum, by the indices of its point and of its scalar. */
    void add(int sum, int point, int scalar) {
        sums.add(sum);
        points.add(point);
        scalars.add(scalar);
    }

    /** Each sum, over each vector of points in turn. The last scalar must be zero. No term can be added after this. */
    List<PointVector> compute(FieldVector factors, PointVector... bases) {
        Sorted sorted = sort();
        Map<Integer, List<Integer>> byLength = IntStream.range(0, count)
                .boxed()
                .collect(Collectors.groupingBy(
                        sum -> sorted.length(sum) <= 1 ? 1 : Integer.highestOneBit(sorted.length(sum) - 1) * 2));
        Scope scope = factors.scope();
        return Stream.of(bases)
                .map(base -> scope.tidy(() -> {
                    PointVector results = base.slice(0, 0).pad(count);
                    long[] places = new long[count];
                    int done = 0;
                    for (Map.Entry<Integer, List<Integer>> group : byLength.entrySet()) {
                        int length = group.getKey();
                        for (List<Integer> batch : group.getValue().stream()
                                .gather(Gatherers.windowFixed(Math.max(1, TERMS_PER_BATCH / length)))
                                .toList()) {
                            try (PointVector part = scope.tidy(() -> run(sorted, batch, length, factors, base))) {
                                results.slice(done, done + batch.size()).setInPlace(part);
                            }
                            for (int sum : batch) {
                                places[sum] = done++;
                            }
                        }
                    }
                    return results.gather(scope.indices(places));
                }))
                .toList();
    }

    /** For pairs, the batch has all first terms, then all second ones, and so on; so each half is added to the other. */
    private static PointVector run(
            Sorted sorted, List<Integer> batch, int length, FieldVector factors, PointVector base) {
        boolean asMsm = length >= MIN_MSM_LENGTH;
        long[] pointIndices = new long[batch.size() * length];
        long[] scalarIndices = new long[pointIndices.length];
        Arrays.fill(scalarIndices, factors.length() - 1);
        for (int row = 0; row < batch.size(); row++) {
            int sum = batch.get(row);
            for (int k = 0; k < sorted.length(sum); k++) {
                int at = asMsm ? row * length + k : k * batch.size() + row;
                pointIndices[at] = sorted.points[sorted.starts[sum] + k];
                scalarIndices[at] = sorted.scalars[sorted.starts[sum] + k];
            }
        }
        PointVector terms = base.gather(base.scope().indices(pointIndices));
        FieldVector weights = factors.gather(base.scope().indices(scalarIndices));
        if (asMsm) {
            return terms.msmRows(weights, length);
        }
        PointVector partial = terms.mul(weights);
        while (partial.length() > batch.size()) {
            partial = partial.slice(0, partial.length() / 2).add(partial.slice(partial.length() / 2, partial.length()));
        }
        return partial;
    }

    private Sorted sort() {
        int[] sumOf = sums.build().toArray();
        int[] pointOf = points.build().toArray();
        int[] scalarOf = scalars.build().toArray();
        Sorted sorted = new Sorted(new int[count + 1], new int[sumOf.length], new int[sumOf.length]);
        IntStream.of(sumOf).forEach(sum -> sorted.starts[sum + 1]++);
        Arrays.parallelPrefix(sorted.starts, Integer::sum);
        int[] next = sorted.starts.clone();
        for (int term = 0; term < sumOf.length; term++) {
            int at = next[sumOf[term]]++;
            sorted.points[at] = pointOf[term];
            sorted.scalars[at] = scalarOf[term];
        }
        return sorted;
    }
}
