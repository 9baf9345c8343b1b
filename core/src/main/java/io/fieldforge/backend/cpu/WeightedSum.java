package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.GroupLaw;
import io.fieldforge.arithmetic.Jacobian;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Σ (bucket + 1)·point over buckets that come from the top down. Few buckets take a running sum, at two Jacobian additions
 * each. Many are read as a square, whose rows and columns are summed by two batched affine additions each.
 */
final class WeightedSum {
    private static final int MIN_SQUARE = 128;

    private final FieldArithmetic f;
    private final GroupLaw law;
    private final int count;
    private final int columnBits;
    private final MemorySegment stored;
    private final int[] storedBuckets;
    private final @Nullable Buckets lines;
    private int size;
    private int level;
    private Jacobian running;
    private Jacobian sum;

    WeightedSum(CurveModel model, int count) {
        f = model.field();
        law = new GroupLaw(model);
        this.count = count;
        columnBits = (Integer.numberOfTrailingZeros(count) + 1) / 2;
        storedBuckets = new int[count < MIN_SQUARE ? 0 : count];
        stored = MemorySegment.ofArray(new byte[storedBuckets.length * 2 * f.bytes()]);
        lines = count < MIN_SQUARE ? null : new Buckets(model, stored, 1 << columnBits);
        level = count - 1;
        running = new Jacobian(f);
        sum = new Jacobian(f);
    }

    void add(int bucket, Affine point) {
        if (lines == null) {
            descendTo(bucket);
            law.add(running, point, false);
            return;
        }
        if (size == count) {
            addSquare(lines);
        }
        point.store(f, stored, size);
        storedBuckets[size++] = bucket;
    }

    /** Returns the sum, and starts over. */
    Jacobian take() {
        if (lines == null) {
            descendTo(-1);
        } else {
            addSquare(lines);
        }
        Jacobian result = sum;
        level = count - 1;
        running = new Jacobian(f);
        sum = new Jacobian(f);
        return result;
    }

    private void descendTo(int bucket) {
        for (; level > bucket; level--) {
            law.add(sum, running);
        }
    }

    /** bucket + 1 = row·2^columnBits + (column + 1). */
    private void addSquare(Buckets buckets) {
        Jacobian byRow = buckets.weightedSum(sink -> IntStream.range(0, size)
                .filter(i -> storedBuckets[i] >> columnBits > 0)
                .forEach(i -> sink.accept((storedBuckets[i] >> columnBits) - 1, i, false)));
        IntStream.range(0, columnBits).forEach(_ -> law.twice(byRow));
        law.add(sum, byRow);
        law.add(
                sum,
                buckets.weightedSum(sink -> IntStream.range(0, size)
                        .forEach(i -> sink.accept(storedBuckets[i] & ((1 << columnBits) - 1), i, false))));
        size = 0;
    }
}
