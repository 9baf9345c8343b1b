package io.fieldforge.internal.backend.cpu.msm;

import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.Arrays;

/**
 * Takes the terms of one set of buckets in any order, and fetches their bases. Where buckets are few, it hands the terms on a bucket at a
 * time, so that neighbours are added where they lie, which spares most of the copying. One serves one thread.
 */
final class BucketFiller {
    /** The bases of this many terms stay in the cache while they are read out of order. */
    private static final int MAX_CAPACITY = 1 << 14;

    /** Shorter runs would not repay the sorting. */
    private static final int MIN_TERMS_PER_BUCKET = 12;

    /**
     * A larger set of buckets leaves the second-level cache. On a Zen 5, reading its buckets ahead takes a third off an MSM of a million
     * terms, and would add 2% to one of 2^16.
     */
    private static final int MAX_CACHED_BYTES = 1 << 19;

    private static final int BLOCK = 256;
    private static final int MAX_SPREAD = 2;

    private final Elements bases;
    private final BucketSets buckets;
    private final boolean sorts;
    private final boolean prefetches;

    /** Each is the {@link AffineSums#slot} of a weight's magnitude. */
    private final int[] keys;

    private final long[] indices;
    private final long[] sorted;

    /** For each key, its number of terms; and while they are sorted, where they end. */
    private final int[] ends;

    private final Rows block;

    private int size;
    private int set;

    /** For weights up to {@code top}, and at most that many terms in a set. */
    BucketFiller(CurveModel model, Elements bases, BucketSets buckets, int top, long terms) {
        this.bases = bases;
        this.buckets = buckets;
        keys = new int[capacity(terms)];
        sorts = keys.length >= MIN_TERMS_PER_BUCKET * top;
        prefetches = (long) top * model.pointWords() * Long.BYTES > MAX_CACHED_BYTES;
        indices = new long[keys.length];
        sorted = sorts ? new long[keys.length] : indices;
        ends = new int[sorts ? 2 * top + 2 : 0];
        block = model.points(MAX_SPREAD * Math.min(BLOCK, keys.length));
    }

    static long heapBytes(long terms) {
        return (long) (2 * Integer.BYTES + 2 * Long.BYTES) * capacity(terms);
    }

    private static int capacity(long terms) {
        return Math.clamp(terms, 1, MAX_CAPACITY);
    }

    /** Has {@code terms} call {@link #add} for this set, and empties the list after it. */
    void fill(int nextSet, Runnable terms) {
        set = nextSet;
        terms.run();
        flush();
    }

    /** The weight is not zero. */
    void add(int weight, long base) {
        keys[size] = AffineSums.slot(Math.abs(weight), weight);
        indices[size] = base;
        if (++size == keys.length) {
            flush();
        }
    }

    private void flush() {
        if (sorts && size > 0) {
            sort();
        }
        for (int from = 0; from < size; from += BLOCK) {
            addBlock(from, Math.min(size, from + BLOCK));
        }
        size = 0;
    }

    private void sort() {
        Arrays.fill(ends, 0);
        for (int i = 0; i < size; i++) {
            ends[keys[i]]++;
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
    }

    private void addBlock(int from, int to) {
        if (prefetches) {
            buckets.prefetch(set, keys, from, to);
        }
        long lowest = sorted[from];
        long spread = sorted[to - 1] - lowest;
        // Unsorted terms come by rising index. Unless most digits are zero, one copy of their whole range is quickest.
        if (!sorts && spread < (long) MAX_SPREAD * (to - from) && isRising(from, to)) {
            bases.load(lowest, (int) spread + 1, block);
            for (int i = from; i < to; i++) {
                buckets.addRun(set, keys[i], block, (int) (sorted[i] - lowest), 1);
            }
            return;
        }
        bases.prefetch(sorted, from, to);
        for (int i = from; i < to; i++) {
            bases.load(sorted[i], 1, block.from(i - from));
        }
        for (int i = from, count; i < to; i += count) {
            count = sorts ? Math.min(to, ends[keys[i]]) - i : 1;
            buckets.addRun(set, keys[i], block, i - from, count);
        }
    }

    private boolean isRising(int from, int to) {
        int i = from + 1;
        while (i < to && sorted[i - 1] < sorted[i]) {
            i++;
        }
        return i == to;
    }
}
