package io.fieldforge.internal.arithmetic.curve;

import io.fieldforge.internal.arithmetic.field.Division;
import io.fieldforge.internal.compiler.ir.formula.GroupLaw;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Many running sums of affine points, at about six products for an addition, against eleven in Jacobian coordinates.
 *
 * <p>A sum holds one point or none. When a second comes, both leave for a batch of additions that share one inversion, and their
 * sum comes back as a point like any other. So the points need no order, and it costs nothing if they all go to one sum. Points
 * that come in a run for one sum are quicker, as they pair off at once, and so do their results.
 *
 * <p>A point that is subtracted keeps its sign beside it, and is negated only if it meets one of the other sign. One instance serves one
 * thread.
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
                            GroupLaw.tangentNumerator(in.get(0), in.get(2)).mul(inverse),
                            GroupLaw.Affine.of(in, 0),
                            in.get(0))
                    .coordinates());

    private final CurveModel curve;
    private final int words;
    private final int capacity;
    private final Rows sums;

    /** The sign of the point that each sum holds; zero if it holds none. */
    private final byte[] signs;

    private final Batch chords;
    private final Batch tangents;
    private final Rows results;
    private final Rows products;

    /** The JIT would drop reads that nothing depends on. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    /** Its rows grow both ways from the middle: up for points of one sign, and down for those whose second is still to be negated. */
    private final class Batch {
        private final Division division;
        private final int middle;
        private int[] slots;

        /** Those of the batch that has run, while its results fill the next. */
        private int[] earlierSlots;

        private @Nullable Rows operands;
        private int first;
        private int end;

        Batch(Division division, int middle) {
            this.division = division;
            this.middle = middle;
            slots = new int[middle + capacity];
            earlierSlots = new int[slots.length];
            first = middle;
            end = middle;
        }

        int size() {
            return end - first;
        }

        /** The sum's point, and a second with that sign. */
        void take(int sum, int sign, Rows second, int row) {
            int opposite = (sign ^ signs[sum]) >>> (Integer.SIZE - 1);
            // Signs are random, so a branch on them would be mispredicted half of the time.
            first -= opposite;
            int at = end + (first - end) * opposite;
            end += 1 - opposite;
            Rows rows = operands();
            System.arraycopy(sums.words(), sums.start(sum), rows.words(), rows.start(at), 2 * words);
            System.arraycopy(second.words(), second.start(row), rows.words(), rows.start(at) + 2 * words, 2 * words);
            slots[at] = slot(sum, signs[sum]);
        }

        void takePairs(int slot, Rows points, int row, int pairs) {
            operands().set(end, points, row, 4 * words * pairs);
            Arrays.fill(slots, end, end + pairs, slot);
            end += pairs;
        }

        private Rows operands() {
            if (operands == null) {
                operands = Rows.allocate(slots.length, 4 * words);
            }
            return operands;
        }

        /** Each result makes at most one new addition, so no more wait afterwards than did before. */
        void run() {
            int from = first;
            int to = end;
            if (from == to) {
                return;
            }
            Rows rows = operands().from(from);
            curve.field().negate(middle - from, rows.skip(3 * words), rows.skip(3 * words));
            division.run(curve.field(), to - from, results, rows, products);
            int[] done = slots;
            slots = earlierSlots;
            earlierSlots = done;
            first = middle;
            end = middle;
            for (int start = from, next = from + 1; start < to; start = next++) {
                while (next < to && done[next] == done[start]) {
                    next++;
                }
                placeRun(done[start], results, start - from, next - start);
            }
        }
    }

    /** {@code count} sums, for about {@code points} points in all. */
    public AffineSums(CurveModel curve, int count, long points) {
        this(curve, count, points, curve.points(count));
    }

    /** The same in rows that may hold anything, such as earlier sums. */
    public AffineSums(CurveModel curve, int count, long points, Rows sums) {
        this.curve = curve;
        this.sums = sums;
        words = curve.field().words();
        capacity = Math.clamp(points / 2, 1, MAX_BATCH);
        signs = new byte[count];
        chords = new Batch(CHORD, capacity);
        tangents = new Batch(TANGENT, 0);
        results = curve.points(capacity);
        products = Division.scratch(curve.field(), capacity);
    }

    /** Row i of the left plus row i of the right. */
    public static Rows ofPairs(CurveModel curve, int count, Rows left, Rows right) {
        AffineSums sums = new AffineSums(curve, count, 2L * count + 2);
        for (int row = 0; row < count; row++) {
            sums.add(row, left, row);
            sums.add(row, right, row);
        }
        return sums.finish();
    }

    /** Names a sum, and whether points are added to it or subtracted: they are subtracted if the sign is negative. */
    public static int slot(int sum, int sign) {
        return 2 * sum + (sign >>> (Integer.SIZE - 1));
    }

    public void add(int sum, Rows points, int row) {
        addRun(slot(sum, 1), points, row, 1);
    }

    /** Takes that many points from {@code row} on, whose rows have no gaps, to one {@link #slot}. */
    public void addRun(int slot, Rows points, int row, int count) {
        if (count == 1) {
            if (!curve.isInfinity(points, row)) {
                place(slot, points, row);
                runWhileAtLeast(capacity);
            }
            return;
        }
        for (int next = row, end = row + count; next < end; ) {
            int finite = 0;
            int most = Math.min(end - next, 2 * (capacity - chords.size() - tangents.size()));
            while (finite < most && !curve.isInfinity(points, next + finite)) {
                finite++;
            }
            placeRun(slot, points, next, finite);
            runWhileAtLeast(capacity);
            next += finite < most ? finite + 1 : finite;
        }
    }

    /** Reads a little of the sums of some slots, which count from {@code firstSlot}. These reads do not wait for each other, as placing does. */
    public void prefetch(int firstSlot, int[] slots, int from, int to) {
        long[] held = sums.words();
        long seen = 0;
        for (int i = from; i < to; i++) {
            int start = sums.start((firstSlot + slots[i]) >> 1);
            seen += held[start] + held[start + words] + held[start + 2 * words - 1];
        }
        prefetched = seen;
    }

    /** The sums, with infinity for those that hold nothing. No point may be added after this. */
    public Rows finish() {
        runWhileAtLeast(1);
        for (int sum = 0; sum < signs.length; sum++) {
            if (signs[sum] == 0) {
                sums.clear(sum, 2 * words);
            } else if (signs[sum] < 0) {
                Rows y = sums.from(sum).skip(words);
                curve.field().negate(1, y, y);
            }
        }
        return sums;
    }

    private void runWhileAtLeast(int waiting) {
        while (chords.size() + tangents.size() >= waiting) {
            chords.run();
            tangents.run();
        }
    }

    /** Pairs whose xs may be equal, by their first words, are left to {@link #place}. */
    private void placeRun(int slot, Rows points, int row, int count) {
        int pairs = 0;
        while (2 * pairs + 1 < count && !points.matches(row + 2 * pairs, points, row + 2 * pairs + 1, 1)) {
            pairs++;
        }
        if (pairs > 0) {
            chords.takePairs(slot, points, row, pairs);
        }
        for (int i = 2 * pairs; i < count; i++) {
            place(slot, points, row + i);
        }
    }

    private void place(int slot, Rows points, int row) {
        int sum = slot >> 1;
        int sign = 1 - 2 * (slot & 1);
        if (signs[sum] == 0) {
            sums.set(sum, points, row, 2 * words);
            signs[sum] = (byte) sign;
            return;
        }
        if (!sums.matches(sum, points, row, words)) {
            chords.take(sum, sign, points, row);
        } else if (sums.matches(sum, points, row, 2 * words) == (sign == signs[sum])
                && !points.skip(words).isZero(row, words)) {
            tangents.take(sum, signs[sum], Rows.of(curve.coefficients()), 0);
        }
        // Otherwise the two are opposite, and both are gone.
        signs[sum] = 0;
    }
}
