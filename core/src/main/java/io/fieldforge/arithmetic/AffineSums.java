package io.fieldforge.arithmetic;

import io.fieldforge.formula.GroupLaw;
import io.fieldforge.routine.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Many running sums of affine points, at about six products for an addition, against eleven in Jacobian coordinates.
 *
 * <p>A sum holds one point or none. When a second comes, both leave for a batch of additions that share one inversion, and their
 * sum comes back as a point like any other. So the points need no order, and it costs nothing if they all go to one sum. One
 * instance serves one thread.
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

    private final class Batch {
        private final Division division;
        private final int[] targets = new int[capacity];
        private @Nullable Rows operands;
        private int size;

        Batch(Division division) {
            this.division = division;
        }

        void take(int sum, Rows second, int row) {
            if (operands == null) {
                operands = Rows.allocate(capacity, 4 * words);
            }
            operands.set(size, sums, sum, 2 * words);
            operands.skip(2 * words).set(size, second, row, 2 * words);
            targets[size++] = sum;
        }

        /** Result i makes at most one new addition, which takes a place no later than i. So none is overwritten unread. */
        void run() {
            int count = size;
            if (operands != null && count > 0) {
                division.run(curve.field(), count, results, operands);
                size = 0;
                for (int i = 0; i < count; i++) {
                    place(targets[i], results, i);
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
    }

    public void add(int sum, Rows points, int row) {
        if (!curve.isInfinity(points, row)) {
            place(sum, points, row);
            runWhileAtLeast(capacity);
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
