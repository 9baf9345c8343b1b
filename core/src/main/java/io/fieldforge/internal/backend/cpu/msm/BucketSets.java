package io.fieldforge.internal.backend.cpu.msm;

import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.List;
import java.util.stream.Stream;

/**
 * Some sets of buckets, and their weighted sums Σ w·bucket[w], all by {@link AffineSums}. A weight is split into its upper and its
 * lower bits, and the bucket is added to a bucket of each. That repeats until weights have one bit, for about two additions a bucket.
 */
final class BucketSets {
    private final CurveModel model;
    private final int sets;
    private final Part whole;
    private final AffineSums buckets;

    /** Buckets of the weights 1 to {@code top}, for some bits of the first weights. */
    private record Part(int top) {
        int lowBits() {
            return (Integer.SIZE - Integer.numberOfLeadingZeros(top)) / 2;
        }

        /** Of the lower bits, and of the upper. The first has no buckets if the weight is one bit already. */
        Stream<Part> halves() {
            return Stream.of(new Part((1 << lowBits()) - 1), new Part(top >> lowBits()));
        }
    }

    /** {@code sets} sets of weights up to {@code top}, for about {@code points} points in all. The rows have room for all buckets. */
    BucketSets(CurveModel model, int sets, int top, long points, Rows room) {
        this.model = model;
        this.sets = sets;
        this.whole = new Part(top);
        this.buckets = new AffineSums(model, sets * top, points, room);
    }

    /** The key is the {@link AffineSums#slot} of a weight. */
    void addRun(int set, int key, Rows points, int row, int count) {
        buckets.addRun(firstSlot(set) + key, points, row, count);
    }

    /** Brings the buckets of some keys into the cache together. */
    void prefetch(int set, int[] keys, int from, int to) {
        buckets.prefetch(firstSlot(set), keys, from, to);
    }

    private int firstSlot(int set) {
        return AffineSums.slot(set * whole.top - 1, 1);
    }

    /** For each set, a point for each bit of the weights, lowest first. Its weighted sum is Σ 2^bit·point. */
    Rows finish() {
        List<Part> parts = List.of(whole);
        Rows sums = buckets.finish();
        while (parts.stream().anyMatch(part -> part.top > 1)) {
            List<Part> halves = parts.stream().flatMap(Part::halves).toList();
            sums = split(sums, parts, halves.stream().mapToInt(Part::top).sum());
            parts = halves.stream().filter(part -> part.top > 0).toList();
        }
        return sums;
    }

    private Rows split(Rows sums, List<Part> parts, int bucketsAfter) {
        long points = 2L * sets * parts.stream().mapToInt(Part::top).sum();
        AffineSums next = new AffineSums(model, sets * bucketsAfter, points);
        int source = 0;
        int target = 0;
        for (int set = 0; set < sets; set++) {
            for (Part part : parts) {
                int lowBits = part.lowBits();
                int lowTop = (1 << lowBits) - 1;
                for (int weight = 1; weight <= part.top; weight++, source++) {
                    if ((weight & lowTop) != 0) {
                        next.add(target + (weight & lowTop) - 1, sums, source);
                    }
                    if (weight > lowTop) {
                        next.add(target + lowTop + (weight >> lowBits) - 1, sums, source);
                    }
                }
                target += lowTop + (part.top >> lowBits);
            }
        }
        return next.finish();
    }
}
