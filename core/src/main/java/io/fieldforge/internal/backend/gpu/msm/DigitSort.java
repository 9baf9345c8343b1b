package io.fieldforge.internal.backend.gpu.msm;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;

/** Reads the scalars of an MSM, and sorts their digits by bucket: see msm_sort.cl. */
public final class DigitSort implements AutoCloseable {
    /** Up to here, the launches of a second round cost more than global counters do. */
    private static final int MAX_ENTRIES_OF_ONE_ROUND = 1 << 21;

    private final GpuStream stream;
    private final MsmJob job;
    private final SortProgram program;
    private final Workspace temporary;
    private final Span magnitudes;
    private final int bits;

    /**
     * What one round writes.
     *
     * @param starts where each bin starts among the keys and values, and last of all their number
     * @param shift a key's bin is the key shifted right by this
     */
    private record Target(Span keys, Span values, Span starts, int shift) {}

    public DigitSort(GpuStream stream, Curve curve, MsmJob job, Workspace temporary) {
        this.temporary = temporary;
        this.stream = stream;
        this.job = job;
        program = new SortProgram(curve);
        magnitudes = temporary.like(job.scalars()).split(Integer.BYTES);
        int scalars = Math.toIntExact(job.scalars().length());
        Span longest = temporary.zeroed(1, Integer.BYTES);
        stream.launch(
                program,
                stream.strided(scalars, 1),
                new SortProgram.MsmMagnitudes(longest.buffer(), magnitudes, job.scalars(), scalars));
        bits = stream.download(longest).get(JAVA_INT_UNALIGNED, 0);
    }

    /** The length of the longest magnitude. */
    public int bits() {
        return bits;
    }

    /** Writes the values, and where each bucket starts among them. */
    void sort(Span sorted, Span starts, MsmPlan plan) {
        SortProgram.DigitShape shape = shapeOf(plan);
        Buffer digits = magnitudes.buffer();
        // The first round reads no keys or values, but a kernel cannot be given null.
        SortProgram.Source source = new SortProgram.Source(digits, shape, digits, digits, magnitudes, false);
        boolean large = plan.buckets() > SortProgram.SLOTS && shape.entries() > MAX_ENTRIES_OF_ONE_ROUND;
        try (Workspace brief = stream.workspace()) {
            int bucketBits = Integer.numberOfTrailingZeros(plan.buckets());
            int rounds = large || ForcedPlan.current().sortsTwice() ? mostRounds(plan) : 1;
            for (int later = rounds - 1; later > 0; later--) {
                int shift = Math.max(1, Math.ceilDiv(bucketBits * later, rounds));
                Span keys = brief.allocate(shape.entries(), Integer.BYTES);
                Span values = brief.like(keys);
                Span bins = brief.allocate(Math.ceilDiv(starts.length() - 1, 1 << shift) + 1, Integer.BYTES);
                round(source, new Target(keys, values, bins, shift));
                source = new SortProgram.Source(
                        digits, shape, keys.buffer(), values.buffer(), bins.from(bins.length() - 1), true);
            }
            round(source, new Target(sorted, sorted, starts, 0));
        }
    }

    /** A round splits a bin into as many as a group has counters. With twice that, two rounds take 13.5 ms for 2^24 terms, and three 6.1. */
    static int mostRounds(MsmPlan plan) {
        return Math.max(
                2,
                Math.ceilDiv(
                        Integer.numberOfTrailingZeros(plan.buckets()),
                        Integer.numberOfTrailingZeros(SortProgram.SLOTS)));
    }

    /** Frees the magnitudes, and all else in the workspace that this was given. */
    @Override
    public void close() {
        temporary.close();
    }

    private SortProgram.DigitShape shapeOf(MsmPlan plan) {
        return new SortProgram.DigitShape(
                Math.toIntExact(job.scalars().length() * plan.windows()),
                (int) job.scalars().length(),
                plan.windowBits(),
                (int) job.firstGroup(),
                (int) job.table().stride(),
                job.table().holdsDigits() ? job.table().copies() : 0,
                SortProgram.Divisor.of(job.terms()),
                SortProgram.Divisor.of(plan.windows()),
                SortProgram.Divisor.of(plan.bucketSets()),
                SortProgram.Divisor.of(job.groups()));
    }

    private void round(SortProgram.Source source, Target target) {
        int threads = Math.ceilDiv(source.shape().entries(), SortProgram.ITEMS);
        try (Workspace brief = stream.workspace()) {
            stream.zero(target.starts);
            stream.launch(program, threads, new SortProgram.MsmCount(target.starts.buffer(), target.shift, source));
            prefixSums(target.starts, brief);
            Buffer cursors = brief.copyOf(target.starts).buffer();
            stream.launch(
                    program,
                    threads,
                    new SortProgram.MsmPlace(
                            target.keys.buffer(), target.values.buffer(), cursors, target.shift, source));
        }
    }

    private void prefixSums(Span values, Workspace brief) {
        int count = (int) values.length();
        int tile = stream.groupSize(program) * SortProgram.ITEMS;
        Span totals = brief.allocate(Math.ceilDiv(count, tile), Integer.BYTES);
        stream.launch(
                program, Math.ceilDiv(count, SortProgram.ITEMS), new SortProgram.ScanTiles(values, totals, count));
        if (totals.length() > 1) {
            prefixSums(totals, brief);
            stream.launch(program, count, new SortProgram.AddTileOffsets(values, totals, count, tile));
        }
    }
}
