package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.compiler.target.kernel.TeamPrinter;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The sizes of one MSM's launches and buffers, from its plan and the device's size. It launches nothing.
 *
 * @param saturation the threads that give each of the device's schedulers one warp
 * @param groupsPerUnit the groups of the bucket kernels that one compute unit runs at once
 */
public record MsmShape(Curve curve, MsmJob job, MsmPlan plan, int saturation, int groupsPerUnit) {
    /**
     * More waves of threads leave the device less idle at the end, but each slice spills. The two costs balance where the waves are
     * the square root of a thread's work, counted in so many entries.
     */
    private static final int ENTRIES_OF_A_WAVE = 16;

    private static final int MIN_WAVES = 3;

    /** A single wave has this many warps for each scheduler. A third would be served last, and finish alone. */
    static final int EVEN_WARPS = 2;

    private static final int MAX_LOG_RUN = 7;

    /** In a narrower field, affine addition waits for memory, and is no faster than XYZZ. */
    private static final int MIN_AFFINE_POINT_BYTES = 96;

    /** A team takes a third of one thread's time, so it still wins where its threads must take turns. */
    private static final int MAX_TURNS_OF_TEAMS = 2;

    public static boolean addsAffinely(Curve curve, MsmJob.Form form) {
        return form == MsmJob.Form.AFFINE && curve.byteLength(Encoding.MONTGOMERY) >= MIN_AFFINE_POINT_BYTES;
    }

    int coordinateBytes() {
        return curve.baseField().byteLength(Encoding.MONTGOMERY);
    }

    int bucketBytes() {
        return 4 * coordinateBytes();
    }

    /** The length of the sorted list: a digit for each window of each scalar. */
    int entries() {
        return Math.toIntExact(job.scalars().length() * plan.windows());
    }

    int bucketCount() {
        return Math.toIntExact(job.rows() * plan.bucketSets() * plan.buckets());
    }

    /** A bound: the steps free much of their memory before the next takes its own. */
    long workspaceBytes(SortPlan sort) {
        long sorting = job.scalars().bytes() + (long) sort.bytesPerEntry() * entries();
        long affine = chains().map(cut -> (scratchLength(cut) + 2L * listLength()) * coordinateBytes()
                        + (long) Integer.BYTES * cut.count() * (cut.length(entries()) + 1))
                .orElse(0L);
        long adding = ((long) bucketCount()
                        + slices()
                        + 4L * (bucketCount() >> logRun())
                        + 2 * job.rows() * plan.bucketSets())
                * (bucketBytes() + 2 * Integer.BYTES);
        return sorting + affine + adding;
    }

    /** How the list is cut for affine addition, if it is. */
    Optional<Chains> chains() {
        OptionalInt forced = ForcedPlan.current().chainLength();
        MsmJob.Form form = job.table().form();
        if (forced.isPresent() && form == MsmJob.Form.AFFINE) {
            return Optional.of(Chains.withLength(forced.getAsInt(), entries(), resident()))
                    .filter(_ -> forced.getAsInt() >= ChainsProgram.MIN_LENGTH);
        }
        return addsAffinely(curve, form) ? Chains.choose(entries(), bucketCount(), resident()) : Optional.empty();
    }

    /** The threads that share each of that many point operations. The kernels of an extension field have only the form for teams. */
    int teamFor(long operations) {
        boolean areFew = operations * TeamPrinter.TEAM <= (long) MAX_TURNS_OF_TEAMS * saturation;
        return areFew || curve.baseField().degree() > 1 ? TeamPrinter.TEAM : 1;
    }

    /** Scratch memory is laid out by whole groups. */
    long scratchLength(Chains cut) {
        return threadsInWholeGroups(cut, EngineProgram.HEAVY_GROUP) * cut.each() * ChainsProgram.PLANES;
    }

    /** Each rank of msm_chains.cl has groups of its own. */
    long threadsInWholeGroups(Chains cut, int groupSize) {
        int ofUnit = groupSize * groupsPerUnit;
        return (long) Math.ceilDiv(cut.threads(), ofUnit) * ofUnit;
    }

    /** The most points that are left for XYZZ additions. */
    int listLength() {
        return chains().map(cut -> cut.count() + bucketCount()).orElse(entries());
    }

    /** Whole waves of threads, unless there is too little work for one. */
    int slices() {
        int length = listLength();
        int waves = (int) Math.sqrt((double) length / resident() / ENTRIES_OF_A_WAVE);
        return Math.min(
                waves < MIN_WAVES ? evenWave() : waves * resident(), Math.ceilDiv(length, BucketsProgram.MIN_SLICE));
    }

    /** The shortest runs that the device takes in one wave. */
    int logRun() {
        int perThread = Math.ceilDiv(bucketCount(), evenWave());
        return Math.min(
                Integer.SIZE - Integer.numberOfLeadingZeros(perThread - 1),
                Math.min(MAX_LOG_RUN, Integer.numberOfTrailingZeros(plan.buckets())));
    }

    private int resident() {
        return saturation * groupsPerUnit;
    }

    private int evenWave() {
        return saturation * EVEN_WARPS;
    }
}
