package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.Occupancy;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Span;

/** msm_buckets.cl. */
public record BucketsProgram(Curve curve, MsmJob.Form form) implements EngineProgram {
    /** The spills that one thread merges at each level. */
    public static final int FAN_IN = 4;

    /** Each slice costs one more full addition, which a shorter one would not repay. */
    public static final int MIN_SLICE = 8;

    public record MsmAccumulate(
            Span buckets,
            Span spills,
            Span spillKeys,
            Span bases,
            Span sorted,
            Span starts,
            int bucketCount,
            int slices,
            boolean isShortened)
            implements Launch<BucketsProgram> {}

    public record MsmMerge(
            Span buckets, Span spills, Span spillKeys, Span starts, int bucketCount, int slices, int stride, int team)
            implements Launch<BucketsProgram> {}

    public record MsmSplitScalars(Span out, Span scalars, int count) implements Launch<BucketsProgram> {}

    public record MsmSplitBases(Span out, Span bases, int count) implements Launch<BucketsProgram> {}

    @Override
    public SourceBuilder source() {
        ProgramSource source = ProgramSource.over(curve)
                .define("MIN_GROUPS", groupsPerUnit())
                .define("FAN_IN", FAN_IN)
                .define("MIN_SLICE", MIN_SLICE);
        return BucketSource.of(source, curve, form, "msm_buckets");
    }

    @Override
    public int groupsPerUnit() {
        return Occupancy.ofPointFormulas(curve);
    }

    @Override
    public void exercise(Trial trial) {
        ForcedPlan plain = ForcedPlan.NONE.withChainLength(1);
        trial.recordMsm(
                "an MSM of long scalars", curve, form, trial.elements(curve.scalarField(), 4), plain.withWindowBits(2));
        trial.recordShortMsm("an MSM with full buckets", curve, form, 60, plain.withWindowBits(1));
    }
}
