package io.fieldforge.arithmetic;

import io.fieldforge.formula.GroupLaw;
import io.fieldforge.routine.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Many running sums of affine points, at about six products for an addition, against eleven in Jacobian coordinates.
 *
 * <p>A sum holds one point or none. When a second comes, both leave for a batch of additions that share one inversion, and their
 * sum comes back as a point like any other. So the points need no order, and it costs nothing if they all go to one sum. Points
 * that come in a run for one sum are quicker, as they pair off at once, and so do their results. One instance serves one thread.
 */
public final class AffineSums {
    /** Enough to hide the inversion, and few enough for the cache. */
    public static final int MAX_BATCH = 1024;

    /** A row is two points. */
    private static final Division CHORD = new Division(
            4,
            2,
            in -> in.get(2).sub(in.get(0)),
            (in, inverse) -> GroupLaw.sumAlong(
                            in.get(3).sub(in.get(1)).mul(inverse), GroupLaw.Affine.of(in, 0), in.get(2))
                    .coordinates());

    /** A row is a point, and the curve's a. */
    private static final Division TANGENT = new Division(
            3,
            2,
            in -> in.get(1).doubled(),
            (in, inverse) -> GroupLaw.sumAlong(
                            GroupLaw.tangentRise(in.get(0), in.get(2)).mul(inverse),
                            GroupLaw.Affine.of(in, 0),
                            in.get(0))
                    .coordinates());

    private final CurveModel curve;
    private final int words;
    private final int capacity;
    private final Rows sums;
    private final boolean[] held;
    private final Batch chords;
    private final Batch tangents;
    private final Rows results;
    private final Rows products;

    private final class Batch {
        private final Division division;
        private final int[] targets = new int[capacity];
        private @Nullable Rows operands;
        private int size;

        Batch(Division division) {
            this.division = division;
        }

        void take(int sum, Rows second, int row) {
            Rows slots = operands();
            slots.set(size, sums, sum, 2 * words);
            slots.skip(2 * words).set(size, second, row, 2 * words);
            targets[size++] = sum;
        }

        void takePairs(int sum, Rows points, int row, int pairs) {
            operands().set(size, points, row, 4 * words * pairs);
            Arrays.fill(targets, size, size + pairs, sum);
            size += pairs;
        }

        private Rows operands() {
            if (operands == null) {
                operands = Rows.allocate(capacity, 4 * words);
            }
            return operands;
        }

        /** Result i makes at most one new addition, which takes a place no later than i. So none is overwritten unread. */
        void run() {
            int count = size;
            if (operands != null && count > 0) {
                division.run(curve.field(), count, results, operands, products);
                size = 0;
                for (int first = 0, end = 1; first < count; first = end++) {
                    while (end < count && targets[end] == targets[first]) {
                        end++;
                    }
                    placeRun(targets[first], results, first, end - first);
                }
            }
        }
    }

    /** {@code count} sums, for about {@code points} points in all. */
    public AffineSums(CurveModel curve, int count, long points) {
        this.curve = curve;
        words = curve.field().words();
        capacity = Math.clamp(points / 2, 1, MAX_BATCH);
        sums = curve.points(count);
        held = new boolean[count];
        chords = new Batch(CHORD);
        tangents = new Batch(TANGENT);
        results = curve.points(capacity);
        products = Division.scratch(curve.field(), capacity);
    }

    public void add(int sum, Rows points, int row) {
        if (!curve.isInfinity(points, row)) {
            place(sum, points, row);
            runWhileAtLeast(capacity);
        }
    }

    /** Adds that many points from {@code row} on, whose rows have no gaps, to one sum. */
    public void addRun(int sum, Rows points, int row, int count) {
        if (count == 1) {
            add(sum, points, row);
            return;
        }
        for (int next = row, end = row + count; next < end; ) {
            int finite = 0;
            int most = Math.min(end - next, 2 * (capacity - chords.size - tangents.size));
            while (finite < most && !curve.isInfinity(points, next + finite)) {
                finite++;
            }
            placeRun(sum, points, next, finite);
            runWhileAtLeast(capacity);
            next += finite < most ? finite + 1 : finite;
        }
    }

    /** The sums, with infinity for those that hold nothing. No point may be added after this. */
    public Rows finish() {
        runWhileAtLeast(1);
        for (int sum = 0; sum < held.length; sum++) {
            if (!held[sum]) {
                sums.clear(sum, 2 * words);
            }
        }
        return sums;
    }

    private void runWhileAtLeast(int waiting) {
        while (chords.size + tangents.size >= waiting) {
            chords.run();
            tangents.run();
        }
    }

    /** Pairs whose xs may be equal, by their first words, are left to {@link #place}. */
    private void placeRun(int sum, Rows points, int row, int count) {
        int pairs = 0;
        while (2 * pairs + 1 < count && !points.matches(row + 2 * pairs, points, row + 2 * pairs + 1, 1)) {
            pairs++;
        }
        if (pairs > 0) {
            chords.takePairs(sum, points, row, pairs);
        }
        for (int i = 2 * pairs; i < count; i++) {
            place(sum, points, row + i);
        }
    }

    private void place(int sum, Rows points, int row) {
        held[sum] = !held[sum];
        if (held[sum]) {
            sums.set(sum, points, row, 2 * words);
        } else if (!sums.matches(sum, points, row, words)) {
            chords.take(sum, points, row);
        } else if (sums.matches(sum, points, row, 2 * words)
                && !points.skip(words).isZero(row, words)) {
            tangents.take(sum, Rows.of(curve.coefficients()), 0);
        }
        // Otherwise the two are opposite, and both are gone.
    }
}
