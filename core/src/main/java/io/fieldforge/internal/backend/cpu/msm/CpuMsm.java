package io.fieldforge.internal.backend.cpu.msm;

import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.JacobianBlock;
import io.fieldforge.internal.arithmetic.field.Bits;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Workers;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pippenger's method, in the tasks of an {@link MsmSchedule}. */
public final class CpuMsm {
    /** Witnesses are mostly bits and small counts. A scalar that is no longer than this is taken to have one digit. */
    private static final int SHORT_BITS = 8;

    /** Doublings that are worth waking a thread for. */
    private static final int DOUBLING_GRAIN = 128;

    private static final int ROWS_PER_BLOCK = 32;

    private final CurveModel model;
    private final MsmJob job;
    private final Elements bases;
    private final int words;
    private final Rows magnitudes;
    private final boolean[] negative;
    private final LongAdder longScalars = new LongAdder();
    private final int bits;

    public CpuMsm(CurveModel model, MsmJob job) {
        this.model = model;
        this.job = job;
        bases = Elements.of(model.field(), job.bases());
        words = model.scalars().words();
        negative = new boolean[Math.toIntExact(job.scalars().length())];
        magnitudes = model.scalars().rows(negative.length);
        bits = readScalars();
    }

    /** About the most heap that a job takes: its scalars, the sums of its bits, and for each thread buckets and batches. */
    public static long heapBytes(CurveModel model, MsmJob job, MsmPlan plan) {
        long sets = job.rows() * plan.bucketSets();
        long buckets = Math.clamp(
                sets * plan.buckets(), plan.buckets(), Math.max(plan.buckets(), MsmSchedule.BUCKETS_PER_TASK));
        long batch = Math.min(job.scalars().length() * plan.windows(), 4L * AffineSums.MAX_BATCH);
        long tasks = Math.min(sets, Workers.threads());
        long points = sets * plan.windowBits() + tasks * (buckets + batch);
        return job.scalars().length() * ((long) Long.BYTES * model.scalars().words() + 1)
                + tasks * BucketFiller.heapBytes(job.terms() * plan.copies())
                + points * model.pointWords() * Long.BYTES;
    }

    /** The length of the longest magnitude. */
    public int bits() {
        return bits;
    }

    /** One affine point a row, by the quickest of the plans. */
    public Rows run(Stream<MsmPlan> plans) {
        int rows = (int) job.rows();
        MsmSchedule schedule = MsmSchedule.choose(plans, job, longScalars.sum() / rows, Workers.threads());
        MsmPlan plan = schedule.plan();
        int cuts = schedule.cuts();
        int setsPerTask = schedule.setsPerTask();
        int sets = rows * plan.bucketSets();
        int bitsPerSet = Integer.numberOfTrailingZeros(plan.buckets()) + 1;
        List<Rows> bitSums = Stream.generate(() -> model.points(sets * bitsPerSet))
                .limit(cuts)
                .toList();
        // Buckets live long enough to reach the old generation, where those of every task would pile up.
        Queue<Rows> spareRooms = new ConcurrentLinkedQueue<>();
        Workers.forEach((long) Math.ceilDiv(sets, setsPerTask) * cuts, task -> {
            int cut = (int) (task % cuts);
            int firstSet = (int) (task / cuts) * setsPerTask;
            int count = Math.min(setsPerTask, sets - firstSet);
            Rows room =
                    Objects.requireNonNullElseGet(spareRooms.poll(), () -> model.points(setsPerTask * plan.buckets()));
            Task own = new Task(plan, firstSet, count, job.terms() * cut / cuts, job.terms() * (cut + 1) / cuts, room);
            bitSums.get(cut).from(firstSet * bitsPerSet).setAll(count * bitsPerSet, own.run(), model.pointWords());
            spareRooms.add(room);
        });
        return horner(rows, plan.bucketSets() * bitsPerSet, bitSums);
    }

    /** Σ 2^bit·point for each row, over the points of all cuts. */
    private Rows horner(int rows, int bitsPerRow, List<Rows> bitSums) {
        Rows results = model.points(rows);
        Workers.forRange(rows, Math.max(1, DOUBLING_GRAIN / bitsPerRow), (from, to) -> {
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
            int most = 0;
            int longOnes = 0;
            for (int i = (int) first; i < first + count; i++) {
                negative[i] = field.makeSmall(magnitudes, i);
                int length = Bits.length(magnitudes.words(), magnitudes.start(i), words);
                most = Math.max(most, length);
                longOnes += length > SHORT_BITS ? 1 : 0;
            }
            longest.accumulateAndGet(most, Math::max);
            longScalars.add(longOnes);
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
        private final BucketFiller filler;

        Task(MsmPlan plan, int firstSet, int sets, long from, long to, Rows room) {
            this.plan = plan;
            this.firstSet = firstSet;
            this.endSet = firstSet + sets;
            this.from = from;
            this.to = to;
            long terms = (to - from) * plan.copies();
            buckets = new BucketSets(model, sets, plan.buckets(), terms * sets, room);
            filler = new BucketFiller(model, bases, buckets, plan.buckets(), terms);
        }

        Rows run() {
            int perRow = plan.bucketSets();
            IntStream.range(firstSet, endSet)
                    .forEach(set -> filler.fill(set - firstSet, () -> {
                        for (int window = set % perRow; window < plan.windows(); window += perRow) {
                            addWindow(set / perRow, window);
                        }
                    }));
            return buckets.finish();
        }

        private void addWindow(int row, int window) {
            MsmJob.Table table = job.table();
            long firstBase = job.firstBase(row) + window / plan.bucketSets() * table.stride();
            for (long term = from; term < to; term++) {
                int scalar = (int) (row * job.terms() + term);
                int digit = Bits.signedDigit(
                        magnitudes.words(), magnitudes.start(scalar), words, window, plan.windowBits());
                if (digit != 0) {
                    int weight = digit * (negative[scalar] ? -1 : 1);
                    if (table.holdsDigits()) {
                        filler.add(
                                Integer.signum(weight),
                                firstBase + term + (Math.abs(digit) - 1L) * table.copies() * table.stride());
                    } else {
                        filler.add(weight, firstBase + term);
                    }
                }
            }
        }
    }
}
