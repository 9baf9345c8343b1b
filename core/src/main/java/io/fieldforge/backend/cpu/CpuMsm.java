package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.AffineSums;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.JacobianBlock;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.routine.Rows;
import io.fieldforge.runtime.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Pippenger's method. A task fills some bucket sets, of one row or of several, from a share of the terms. It reads the bases in their
 * order, and sorts nothing.
 */
final class CpuMsm {
    private static final int TASKS_PER_THREAD = 4;

    /** A task's terms must outnumber its buckets by this much, to be worth summing those up once more. */
    private static final int TERMS_PER_BUCKET = 8;

    /** The buckets of a task stay in the cache up to about here. */
    private static final int BUCKETS_PER_TASK = 4096;

    /** With fewer additions, a task's batches would be too small to hide their inversions. */
    private static final int MIN_ADDITIONS_PER_TASK = 4 * AffineSums.MAX_BATCH;

    private static final int BASES_PER_LOAD = 128;
    private static final int ROWS_PER_BLOCK = 32;

    private final CurveModel model;
    private final MsmJob job;
    private final Elements bases;
    private final int words;
    private final Rows magnitudes;
    private final boolean[] negative;
    private final int bits;

    CpuMsm(CurveModel model, MsmJob job) {
        this.model = model;
        this.job = job;
        bases = Elements.of(model.field(), job.bases());
        words = model.scalars().words();
        negative = new boolean[Math.toIntExact(job.scalars().length())];
        magnitudes = model.scalars().rows(negative.length);
        bits = readScalars();
    }

    /** About the most heap that a job takes: its scalars, the sums of its bits, and for each thread buckets and batches. */
    static long heapBytes(CurveModel model, MsmJob job, MsmPlan plan) {
        long sets = job.rows() * plan.bucketSets();
        long buckets = Math.clamp(sets * plan.buckets(), plan.buckets(), Math.max(plan.buckets(), BUCKETS_PER_TASK));
        long batch = Math.min(job.scalars().length() * plan.windows(), 4L * AffineSums.MAX_BATCH);
        long points = sets * plan.windowBits() + Math.min(sets, Workers.threads()) * (buckets + batch);
        return job.scalars().length() * ((long) Long.BYTES * model.scalars().words() + 1)
                + points * model.pointWords() * Long.BYTES;
    }

    /** The length of the longest magnitude. */
    int bits() {
        return bits;
    }

    /** One affine point a row. */
    Rows run(MsmPlan plan) {
        int rows = (int) job.rows();
        int sets = rows * plan.bucketSets();
        int wanted = Workers.threads() > 1 ? TASKS_PER_THREAD * Workers.threads() : 1;
        long additions = job.terms() * Math.ceilDiv(plan.windows(), plan.bucketSets());
        long worthwhile = additions / Math.max(MIN_ADDITIONS_PER_TASK, (long) TERMS_PER_BUCKET * plan.buckets());
        int cuts = Math.clamp(Math.min(worthwhile, job.terms()), 1, Math.ceilDiv(wanted, sets));
        long fewest = Math.max(Math.ceilDiv(sets, wanted), Math.ceilDiv(MIN_ADDITIONS_PER_TASK, additions));
        int setsPerTask = Math.clamp(Math.min(fewest, BUCKETS_PER_TASK / plan.buckets()), 1, sets);
        int bitsPerSet = Integer.numberOfTrailingZeros(plan.buckets()) + 1;
        List<Rows> bitSums = Stream.generate(() -> model.points(sets * bitsPerSet))
                .limit(cuts)
                .toList();
        Workers.forEach((long) Math.ceilDiv(sets, setsPerTask) * cuts, task -> {
            int cut = (int) (task % cuts);
            int firstSet = (int) (task / cuts) * setsPerTask;
            int count = Math.min(setsPerTask, sets - firstSet);
            Task own = new Task(plan, firstSet, count, job.terms() * cut / cuts, job.terms() * (cut + 1) / cuts);
            bitSums.get(cut).from(firstSet * bitsPerSet).setAll(count * bitsPerSet, own.run(), model.pointWords());
        });
        return horner(rows, plan.bucketSets() * bitsPerSet, bitSums);
    }

    /** Σ 2^bit·point for each row, over the points of all cuts. */
    private Rows horner(int rows, int bitsPerRow, List<Rows> bitSums) {
        Rows results = model.points(rows);
        Workers.forRange(rows, Math.max(1, BASES_PER_LOAD / bitsPerRow), (from, to) -> {
            for (int first = (int) from; first < to; first += ROWS_PER_BLOCK) {
                int count = (int) Math.min(ROWS_PER_BLOCK, to - first);
                JacobianBlock sums = new JacobianBlock(model, count);
                for (int bit = bitsPerRow - 1; bit >= 0; bit--) {
                    sums.twice();
                    for (Rows cut : bitSums) {
                        sums.add(cut.from(first * bitsPerRow + bit).every(bitsPerRow));
                    }
                }
                results.from(first).setAll(count, sums.normalized(), model.pointWords());
            }
        });
        return results;
    }

    private int readScalars() {
        PrimeArithmetic field = model.scalars();
        Elements scalars = Elements.of(field, job.scalars());
        AtomicInteger longest = new AtomicInteger();
        Loops.inBlocks(field, negative.length, (first, count, x, _) -> {
            field.toIntegers(count, magnitudes.from((int) first), scalars.load(first, count, x));
            int length = 0;
            for (int i = (int) first; i < first + count; i++) {
                negative[i] = field.makeSmall(magnitudes, i);
                length = Math.max(length, Bits.length(magnitudes.words(), magnitudes.start(i), words));
            }
            longest.accumulateAndGet(length, Math::max);
        });
        return longest.get();
    }

    /** The bucket sets from {@code firstSet} on, counted through all rows, and the terms from {@code from} up to {@code to}. */
    private final class Task {
        private final MsmPlan plan;
        private final int firstSet;
        private final int endSet;
        private final long from;
        private final long to;
        private final BucketSets buckets;

        /** Some bases, and then their negatives. */
        private final Rows block = model.points(2 * BASES_PER_LOAD);

        Task(MsmPlan plan, int firstSet, int sets, long from, long to) {
            this.plan = plan;
            this.firstSet = firstSet;
            this.endSet = firstSet + sets;
            this.from = from;
            this.to = to;
            buckets = new BucketSets(
                    model, sets, plan.buckets(), (to - from) * sets * Math.ceilDiv(plan.windows(), plan.bucketSets()));
        }

        Rows run() {
            int perRow = plan.bucketSets();
            for (int row = firstSet / perRow; row * perRow < endSet; row++) {
                for (int copy = 0; copy * perRow < plan.windows(); copy++) {
                    for (long term = from; term < to; term += BASES_PER_LOAD) {
                        addBlock(row, copy, term, (int) Math.min(BASES_PER_LOAD, to - term));
                    }
                }
            }
            return buckets.finish();
        }

        /** The bases are loaded when the first digit needs them: small scalars have none in most windows. */
        private void addBlock(int row, int copy, long firstTerm, int count) {
            int perRow = plan.bucketSets();
            long base = job.firstBase(row) + copy * job.table().stride() + firstTerm;
            int firstScalar = (int) (row * job.terms() + firstTerm);
            boolean loaded = false;
            for (int set = Math.max(firstSet, row * perRow); set < Math.min(endSet, (row + 1) * perRow); set++) {
                int window = copy * perRow + set % perRow;
                for (int i = 0; i < count && window < plan.windows(); i++) {
                    int digit = Bits.signedDigit(
                            magnitudes.words(), magnitudes.start(firstScalar + i), words, window, plan.windowBits());
                    if (digit == 0) {
                        continue;
                    }
                    int side = (digit < 0) != negative[firstScalar + i] ? BASES_PER_LOAD : 0;
                    if (job.table().holdsDigits()) {
                        load(
                                base
                                        + i
                                        + (Math.abs(digit) - 1L)
                                                * job.table().copies()
                                                * job.table().stride(),
                                1);
                        buckets.add(set - firstSet, 1, block, side);
                        continue;
                    }
                    if (!loaded) {
                        load(base, count);
                        loaded = true;
                    }
                    buckets.add(set - firstSet, Math.abs(digit), block, side + i);
                }
            }
        }

        private void load(long first, int count) {
            model.negate(count, block.from(BASES_PER_LOAD), bases.load(first, count, block));
        }
    }
}
