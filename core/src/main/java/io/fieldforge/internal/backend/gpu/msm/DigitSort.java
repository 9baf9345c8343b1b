package io.fieldforge.internal.backend.gpu.msm;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;

/** Reads the scalars of an MSM, and sorts their digits by bucket: see msm_sort.cl. */
public final class DigitSort implements AutoCloseable {

    private final GpuStream stream;
    private final MsmJob job;
    private final SortProgram program;
    private final Workspace temporary;
    private final Span words;
    private final int bits;

    /**
     * What one round writes.
     *
     * @param list keys with their values, or in the last round the values alone
     * @param starts where each bin starts in the list, and last of all its length
     * @param shift a key's bin is the key shifted right by this
     */
    private record Target(Span list, Span starts, int shift) {}

    public DigitSort(GpuStream stream, Curve curve, MsmJob job, Workspace temporary) {
        this.temporary = temporary;
        this.stream = stream;
        this.job = job;
        program = new SortProgram(curve);
        words = temporary.like(job.scalars()).split(Integer.BYTES);
        int scalars = Math.toIntExact(job.scalars().length());
        Span longest = temporary.zeroed(1, Integer.BYTES);
        stream.launch(
                program,
                stream.strided(scalars, 1),
                new SortProgram.MsmSignedScalars(longest.buffer(), words, job.scalars(), scalars));
        bits = stream.download(longest).get(JAVA_INT_UNALIGNED, 0);
    }

    /** The length of the longest magnitude. */
    public int bits() {
        return bits;
    }

    /** Writes the values, and where each bucket starts among them. */
    void sort(Span sorted, Span starts, MsmPlan plan, SortPlan wanted) {
        SortProgram.DigitShape shape = shapeOf(plan);
        SortPlan rounds = wanted.within(stream.maxGroupSize(program, SortProgram.MsmCount.class))
                .within(stream.maxGroupSize(program, SortProgram.MsmPlace.class));
        // The first round reads no list, but a kernel cannot be given null.
        SortProgram.Source source = new SortProgram.Source(words.buffer(), shape, words.buffer(), words, false);
        try (Workspace brief = stream.workspace()) {
            for (int later = rounds.rounds() - 1; later > 0; later--) {
                int shift = rounds.shift(later);
                Span list = brief.allocate(shape.entries(), Long.BYTES);
                Span bins = brief.allocate(Math.ceilDiv(starts.length() - 1, 1 << shift) + 1, Integer.BYTES);
                round(rounds, source, new Target(list, bins, shift));
                source = new SortProgram.Source(
                        words.buffer(), shape, list.buffer(), bins.from(bins.length() - 1), true);
            }
            round(rounds, source, new Target(sorted, starts, 0));
        }
    }

    /** Frees the scalars' words, and all else in the workspace that this was given. */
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

    private void round(SortPlan plan, SortProgram.Source source, Target target) {
        int groups = plan.groups(source.shape());
        try (Workspace brief = stream.workspace()) {
            stream.zero(target.starts);
            stream.launchGroups(
                    program,
                    groups,
                    plan.groupSize(),
                    new SortProgram.MsmCount(
                            target.starts.buffer(), target.shift, source, new LaunchQueue.Local(plan.countingBytes())));
            prefixSums(target.starts, brief);
            Buffer cursors = brief.copyOf(target.starts).buffer();
            stream.launchGroups(
                    program,
                    groups,
                    plan.groupSize(),
                    new SortProgram.MsmPlace(
                            target.list.buffer(),
                            cursors,
                            target.shift,
                            source,
                            new LaunchQueue.Local(plan.placingBytes())));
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
