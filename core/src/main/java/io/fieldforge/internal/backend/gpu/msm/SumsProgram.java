package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Span;

/** msm_sums.cl. */
public record SumsProgram(Curve curve, MsmJob.Form form) implements EngineProgram {

    public record MsmSumRuns(Span weighted, Span totals, Span buckets, int runs, int logRun, boolean needsTotals)
            implements Launch<SumsProgram> {}

    public record MsmJoinRuns(
            Span newWeighted, Span newTotals, Span weighted, Span totals, int pairs, int firstOfTotals, int team)
            implements Launch<SumsProgram> {}

    public record MsmJoinSets(Span out, Span weighted, int rows, int sets, int windowBits, int team)
            implements Launch<SumsProgram> {}

    @Override
    public SourceBuilder source() {
        return BucketSource.of(
                ProgramSource.over(curve).define("MIN_GROUPS", groupsPerUnit()), curve, form, "msm_sums");
    }

    /** The runs are cut for so few threads, and a full addition is quicker with the registers that this leaves. */
    @Override
    public int groupsPerUnit() {
        return MsmShape.EVEN_WARPS;
    }

    @Override
    public void exercise(Trial trial) {
        ForcedPlan plain = ForcedPlan.NONE.withChainLength(1);
        trial.recordShortMsm("an MSM with long runs of buckets", curve, form, 9, plain.withWindowBits(5));
        trial.recordShortMsms("a batch of MSMs", curve, form, 2, plain.withWindowBits(2));
        trial.recordShortMsms("a large batch of MSMs", curve, form, 6, plain.withWindowBits(2));
    }
}
