package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.GroupLaw;
import io.fieldforge.arithmetic.Jacobian;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.runtime.Workers;
import java.util.concurrent.atomic.AtomicInteger;

/** Pippenger's method, with one task for each bucket set of each row, cut by terms where those are too few. */
final class CpuMsm {
    private static final int TASKS_PER_THREAD = 4;
    /** A task's terms must outnumber its buckets by this much, to be worth summing those up once more. */
    private static final int TERMS_PER_BUCKET = 8;

    private final CurveModel model;
    private final MsmJob job;
    private final int words;
    private final long[] magnitudes;
    private final boolean[] negative;
    private final int bits;

    CpuMsm(CurveModel model, MsmJob job) {
        this.model = model;
        this.job = job;
        words = model.scalars().words();
        negative = new boolean[Math.toIntExact(job.scalars().length())];
        magnitudes = new long[Math.multiplyExact(negative.length, words)];
        bits = readScalars();
    }

    /** About the most heap that a job takes: its scalars, its partial sums, and for each thread a sorted list and buckets. */
    static long heapBytes(CurveModel model, MsmJob job, MsmPlan plan) {
        long tasks = job.rows() * plan.bucketSets();
        long entries = job.terms() * Math.ceilDiv(plan.windows(), plan.bucketSets());
        long points = 2 * Math.min(entries, Buckets.SLICE) + plan.buckets();
        long pointBytes = 3L * model.field().bytes();
        long eachThread = (entries + 2L * plan.buckets()) * Integer.BYTES + points * pointBytes;
        return job.scalars().bytes()
                + job.scalars().length()
                + tasks * pointBytes
                + Math.min(tasks, Workers.THREADS) * eachThread;
    }

    /** The length of the longest magnitude. */
    int bits() {
        return bits;
    }

    /** One point a row. */
    Jacobian[] run(MsmPlan plan) {
        int sets = plan.bucketSets();
        int rows = (int) job.rows();
        long worthwhile = job.terms() * Math.ceilDiv(plan.windows(), sets) / ((long) TERMS_PER_BUCKET * plan.buckets());
        int cuts = Math.clamp(
                worthwhile, 1, Math.ceilDiv(Workers.THREADS > 1 ? TASKS_PER_THREAD * Workers.THREADS : 1, rows * sets));
        long share = Math.ceilDiv(job.terms(), cuts);
        Jacobian[] parts = new Jacobian[rows * sets * cuts];
        Workers.forRange(parts.length, Loops.grain(16 * share), (from, to) -> {
            Buckets buckets = new Buckets(model, HostMemory.of(job.bases()), plan.buckets());
            for (int task = (int) from; task < to; task++) {
                long first = task % cuts * share;
                long end = Math.min(job.terms(), first + share);
                int row = task / cuts / sets;
                int set = task / cuts % sets;
                parts[task] = buckets.weightedSum(sink -> digits(plan, row, set, first, end, sink));
            }
        });
        Jacobian[] sums = new Jacobian[rows];
        Workers.forRange(rows, 1, (from, to) -> {
            GroupLaw law = new GroupLaw(model);
            for (int row = (int) from; row < to; row++) {
                for (int set = row * sets; set < (row + 1) * sets; set++) {
                    for (int cut = 1; cut < cuts; cut++) {
                        law.add(parts[set * cuts], parts[set * cuts + cut]);
                    }
                }
                int firstSet = row * sets;
                sums[row] = law.horner(sets, plan.windowBits(), set -> parts[(firstSet + set) * cuts]);
            }
        });
        return sums;
    }

    private int readScalars() {
        PrimeArithmetic field = model.scalars();
        Elements scalars = new Elements(field, job.scalars());
        AtomicInteger longest = new AtomicInteger();
        Loops.forEach(field, negative.length, Loops.GRAIN, (index, x, _) -> {
            int i = (int) index;
            field.toInteger(x, scalars.get(i, x));
            negative[i] = field.toMagnitude(magnitudes, i * words, x);
            int length = Bits.length(magnitudes, i * words, words);
            if (length > longest.get()) {
                longest.accumulateAndGet(length, Math::max);
            }
        });
        return longest.get();
    }

    private void digits(MsmPlan plan, int row, int set, long first, long end, Buckets.Sink sink) {
        for (int window = set; window < plan.windows(); window += plan.bucketSets()) {
            long base = job.firstBase(row)
                    + window / plan.bucketSets() * job.table().stride();
            for (long term = first; term < end; term++) {
                int scalar = (int) (row * job.terms() + term);
                int digit = Bits.signedDigit(magnitudes, scalar * words, words, window, plan.windowBits());
                if (digit != 0 && job.table().holdsDigits()) {
                    long multiple = (Math.abs(digit) - 1L)
                            * job.table().copies()
                            * job.table().stride();
                    sink.accept(0, (int) (multiple + base + term), (digit < 0) != negative[scalar]);
                } else if (digit != 0) {
                    sink.accept(Math.abs(digit) - 1, (int) (base + term), (digit < 0) != negative[scalar]);
                }
            }
        }
    }
}
