package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.routine.Rows;
import java.util.Arrays;

/**
 * Takes the terms of one set of buckets in any order, and hands them on a bucket at a time. Neighbours in that order are added to each
 * other where they lie, which spares most of the copying. One serves one thread.
 */
final class BucketFiller {
    /** Longer runs would gain little, and a list of this length stays in the cache beside its bases. */
    private static final int TERMS_PER_BUCKET = 32;

    private static final int MIN_CAPACITY = 1 << 13;
    private static final int BLOCK = 256;

    private final CurveModel model;
    private final Elements bases;
    private final BucketSets buckets;

    /** A key is twice the weight, and one more for a base that is subtracted. */
    private final int[] keys;

    private final long[] indices;
    private final long[] sorted;

    /** For each key, its number of terms; and while they are sorted, where they end. */
    private final int[] ends;

    /** Some bases to add, and then some to subtract. */
    private final Rows block;

    private int size;
    private int set;

    /** For weights up to {@code top}, and at most that many terms in a set. */
    BucketFiller(CurveModel model, Elements bases, BucketSets buckets, int top, long terms) {
        this.model = model;
        this.bases = bases;
        this.buckets = buckets;
        keys = new int[capacity(top, terms)];
        indices = new long[keys.length];
        sorted = new long[keys.length];
        ends = new int[2 * top + 2];
        block = model.points(2 * Math.min(BLOCK, keys.length));
    }

    static long heapBytes(int top, long terms) {
        return (long) (Integer.BYTES + 2 * Long.BYTES) * capacity(top, terms) + 2L * Integer.BYTES * top;
    }

    private static int capacity(int top, long terms) {
        return Math.clamp(terms, 1, Math.max(MIN_CAPACITY, TERMS_PER_BUCKET * top));
    }

    /** Has {@code terms} call {@link #add} for this set, and empties the list after it. */
    void fill(int nextSet, Runnable terms) {
        set = nextSet;
        terms.run();
        flush();
    }

    /** The weight is not zero. */
    void add(int weight, long base) {
        int key = 2 * Math.abs(weight) + (weight >>> (Integer.SIZE - 1));
        keys[size] = key;
        indices[size] = base;
        ends[key]++;
        if (++size == keys.length) {
            flush();
        }
    }

    private void flush() {
        if (size == 0) {
            return;
        }
        for (int key = 0, start = 0; key < ends.length; key++) {
            start += ends[key];
            ends[key] = start - ends[key];
        }
        for (int i = 0; i < size; i++) {
            sorted[ends[keys[i]]++] = indices[i];
        }
        for (int key = 0, from = 0; key < ends.length; from = ends[key++]) {
            Arrays.fill(keys, from, ends[key], key);
        }
        for (int from = 0; from < size; from += BLOCK) {
            addBlock(from, Math.min(size, from + BLOCK));
        }
        Arrays.fill(ends, 0);
        size = 0;
    }

    private void addBlock(int from, int to) {
        int half = to - from;
        bases.prefetch(sorted, from, to);
        int negatives = 0;
        for (int i = from; i < to; i++) {
            int isNegative = keys[i] & 1;
            bases.load(sorted[i], 1, block.from(isNegative == 1 ? half + negatives : i - from - negatives));
            negatives += isNegative;
        }
        Rows y = block.from(half).skip(model.field().words());
        model.field().negate(negatives, y, y);
        int[] rows = {0, half};
        for (int i = from; i < to; ) {
            int key = keys[i];
            int count = Math.min(to, ends[key]) - i;
            buckets.addRun(set, key / 2, block, rows[key & 1], count);
            rows[key & 1] += count;
            i += count;
        }
    }
}
