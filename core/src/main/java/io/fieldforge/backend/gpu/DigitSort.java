package io.fieldforge.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads the scalars of an MSM, and sorts their digits by bucket: see msm_sort.cl. */
final class DigitSort {
    /** Up to here, the launches of a second round cost more than global counters do. */
    private static final int MAX_ENTRIES_OF_ONE_ROUND = 1 << 21;

    private final GpuLane lane;
    private final MsmJob job;
    private final Kernels kernels;
    private final Span magnitudes;
    private final int bits;

    DigitSort(GpuLane lane, PrimeField field, MsmJob job, Workspace temporary) {
        this.lane = lane;
        this.job = job;
        kernels = new Kernels(lane, KernelFile.sort(field), Kernels.LIGHT);
        magnitudes = temporary.like(job.scalars()).split(Integer.BYTES);
        int scalars = Math.toIntExact(job.scalars().length());
        Span longest = temporary.zeroed(1, Integer.BYTES);
        kernels.run(
                "msm_magnitudes", kernels.strided(scalars, 1), longest.buffer(), magnitudes, job.scalars(), scalars);
        bits = lane.download(longest).get(JAVA_INT_UNALIGNED, 0);
    }

    /** The length of the longest magnitude. */
    int bits() {
        return bits;
    }

    /** Writes the values, and where each bucket starts among them. Buckets are padded to multiples of 2^levels. */
    void sort(Span sorted, Span starts, MsmPlan plan, int levels) {
        int entries = Math.toIntExact(job.scalars().length() * plan.windows());
        byte[] shape = Structs.of(IntStream.concat(
                IntStream.of(
                        entries,
                        (int) job.scalars().length(),
                        plan.windowBits(),
                        (int) job.firstGroup(),
                        (int) job.table().stride(),
                        job.table().holdsDigits() ? job.table().copies() : 0),
                LongStream.of(job.terms(), plan.windows(), plan.bucketSets(), job.groups())
                        .boxed()
                        .flatMapToInt(Structs::divisor)));
        List<Object> source =
                List.of(magnitudes.buffer(), shape, magnitudes.buffer(), magnitudes.buffer(), magnitudes, false);
        try (Workspace brief = lane.workspace()) {
            if (plan.buckets() > KernelFile.SORT_SLOTS && entries > MAX_ENTRIES_OF_ONE_ROUND) {
                int shift = Integer.numberOfTrailingZeros(plan.buckets()) / 2 + 1;
                Span keys = brief.allocate(entries, Integer.BYTES);
                Span values = brief.like(keys);
                Span bins = brief.allocate(((starts.length() - 1) >> shift) + 1, Integer.BYTES);
                round(keys, values, bins, shift, 0, entries, source);
                source = List.of(
                        magnitudes.buffer(), shape, keys.buffer(), values.buffer(), bins.from(bins.length() - 1), true);
            }
            if (levels > 0) {
                lane.zero(sorted);
            }
            round(sorted, sorted, starts, 0, (1 << levels) - 1, entries, source);
        }
    }

    private void round(Span keys, Span values, Span starts, int shift, int padding, int entries, List<Object> source) {
        int threads = Math.ceilDiv(entries, KernelFile.SORT_ITEMS);
        try (Workspace brief = lane.workspace()) {
            lane.zero(starts);
            kernels.run(
                    "msm_count",
                    threads,
                    Stream.concat(Stream.of(starts.buffer(), shift), source.stream())
                            .toArray());
            prefixSums(starts, padding, brief);
            kernels.run(
                    "msm_place",
                    threads,
                    Stream.concat(
                                    Stream.of(
                                            keys.buffer(),
                                            values.buffer(),
                                            brief.copyOf(starts).buffer(),
                                            shift),
                                    source.stream())
                            .toArray());
        }
    }

    private void prefixSums(Span values, int padding, Workspace brief) {
        int count = (int) values.length();
        int tile = kernels.groupSize() * KernelFile.SORT_ITEMS;
        Span totals = brief.allocate(Math.ceilDiv(count, tile), Integer.BYTES);
        kernels.run("scan_tiles", Math.ceilDiv(count, KernelFile.SORT_ITEMS), values, totals, count, padding);
        if (totals.length() > 1) {
            prefixSums(totals, 0, brief);
            kernels.run("add_tile_offsets", count, values, totals, count, tile);
        }
    }
}
