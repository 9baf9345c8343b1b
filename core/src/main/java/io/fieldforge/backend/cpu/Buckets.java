package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.Jacobian;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * One set of buckets, filled by batched affine addition: about six products for a point, against eleven in Jacobian
 * coordinates. The entries are sorted by bucket and taken a slice at a time. Each round adds neighbours of the same
 * bucket, all with one inversion, and so halves every bucket however skewed they are.
 */
final class Buckets {
    /** Enough to hide the inversions, and few enough for the cache. */
    static final int SLICE = 2048;
    /** With fewer pairs than this, the inversion costs more than it saves. */
    private static final int MIN_PAIRS = 10;

    private final FieldArithmetic f;
    private final long[] a;
    private final WeightedSum sum;
    private final MemorySegment bases;
    private final int[] ends;
    private final long[] slope;
    private final long[] term;
    private int[] sorted = new int[0];
    private Affine[] points = new Affine[0];
    private int[] keys = new int[0];
    private long[][] denominators = new long[0][];
    private long[][] scratch = new long[0][];

    interface Sink {
        void accept(int bucket, int base, boolean negated);
    }

    Buckets(CurveModel model, MemorySegment bases, int count) {
        this.f = model.field();
        this.a = model.a();
        this.sum = new WeightedSum(model, count);
        this.bases = bases;
        this.ends = new int[count];
        this.slope = f.element();
        this.term = f.element();
    }

    /** Σ (bucket + 1)·base over the entries, which are asked for twice. */
    Jacobian weightedSum(Consumer<Sink> entries) {
        int next = sort(entries);
        int bucket = ends.length - 1;
        while (next > 0) {
            int count = 0;
            for (; next > 0 && count < points.length; next--) {
                while (bucket > 0 && ends[bucket - 1] >= next) {
                    bucket--;
                }
                keys[count] = bucket;
                count += load(points[count], sorted[next - 1]) ? 1 : 0;
            }
            count = merge(count);
            for (int i = 0; i < count; i++) {
                sum.add(keys[i], points[i]);
            }
        }
        return sum.take();
    }

    /** A counting sort. Returns the number of entries. */
    private int sort(Consumer<Sink> entries) {
        Arrays.fill(ends, 0);
        entries.accept((bucket, _, _) -> ends[bucket]++);
        int total = 0;
        for (int bucket = 0; bucket < ends.length; bucket++) {
            total += ends[bucket];
            ends[bucket] = total - ends[bucket];
        }
        reserve(total);
        entries.accept((bucket, base, negated) -> sorted[ends[bucket]++] = negated ? ~base : base);
        return total;
    }

    private void reserve(int entries) {
        int roomy = entries + entries / 8;
        if (sorted.length < entries) {
            sorted = new int[roomy];
        }
        if (points.length < Math.min(SLICE, entries)) {
            points = Affine.array(f, Math.min(SLICE, roomy));
            keys = new int[points.length];
            denominators = f.elements(points.length / 2);
            scratch = f.elements(points.length / 2);
        }
    }

    /** Returns false for infinity. */
    private boolean load(Affine point, int entry) {
        point.load(f, bases, entry < 0 ? ~entry : entry);
        if (entry < 0) {
            f.neg(point.y(), point.y());
        }
        return !point.isInfinity(f);
    }

    /** Adds up points of the same bucket while that pays, and returns how many are left. */
    private int merge(int initial) {
        int count = initial;
        for (int pairs = findPairs(count); pairs >= MIN_PAIRS; pairs = findPairs(count)) {
            f.invertAll(denominators, pairs, scratch);
            int kept = 0;
            int pair = 0;
            for (int i = 0; i < count; i++) {
                int first = i;
                boolean paired = i + 1 < count && keys[i] == keys[i + 1];
                if (!paired || add(points[first], points[++i], denominators[pair++])) {
                    Affine spare = points[kept];
                    points[kept] = points[first];
                    points[first] = spare;
                    keys[kept++] = keys[first];
                }
            }
            count = kept;
        }
        return count;
    }

    /** Writes the denominator of each pair's slope: x₂ − x₁, or y₁ + y₂ where that is zero. */
    private int findPairs(int count) {
        int pairs = 0;
        for (int i = 0; i + 1 < count; i++) {
            if (keys[i] == keys[i + 1]) {
                long[] denominator = denominators[pairs++];
                f.sub(denominator, points[i + 1].x(), points[i].x());
                if (f.isZero(denominator)) {
                    f.add(denominator, points[i + 1].y(), points[i].y());
                }
                i++;
            }
        }
        return pairs;
    }

    /** p += q, or false if they are opposite. */
    private boolean add(Affine p, Affine q, long[] inverse) {
        if (f.isZero(inverse)) {
            return false;
        }
        if (Arrays.equals(p.x(), q.x())) {
            f.square(term, p.x());
            f.add(slope, term, term);
            f.add(slope, slope, term);
            f.add(slope, slope, a);
        } else {
            f.sub(slope, q.y(), p.y());
        }
        f.mul(slope, slope, inverse);
        f.square(term, slope);
        f.sub(term, term, p.x());
        f.sub(p.x(), term, q.x());
        f.sub(term, q.x(), p.x());
        f.mul(term, term, slope);
        f.sub(p.y(), term, q.y());
        return true;
    }
}
