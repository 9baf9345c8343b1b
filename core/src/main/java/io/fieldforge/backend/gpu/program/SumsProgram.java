package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.backend.ForcedPlan;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.internal.TeamPrinter;
import io.fieldforge.driver.Span;

/** msm_sums.cl. */
public record SumsProgram(Curve curve) implements EngineProgram {

    public record MsmSumRuns(Span weighted, Span totals, Span buckets, int runs, int logRun, boolean needsTotals)
            implements Launch<SumsProgram> {}

    public record MsmJoinRuns(
            Span newWeighted, Span newTotals, Span weighted, Span totals, int pairs, int firstOfTotals, int team)
            implements Launch<SumsProgram> {}

    public record MsmJoinSets(Span out, Span weighted, int rows, int sets, int windowBits, int team)
            implements Launch<SumsProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(curve)
                .define("MIN_GROUPS", groupsPerUnit())
                .define("TEAM", TeamPrinter.TEAM)
                .files("team", "xyzz", "msm_sums");
    }

    @Override
    public int groupsPerUnit() {
        return Occupancy.ofPointFormulas(curve);
    }

    @Override
    public void exercise(Trial trial) {
        ForcedPlan plain = ForcedPlan.NONE.withChainLength(1);
        trial.recordShortMsm("an MSM with long runs of buckets", curve, 9, plain.withWindowBits(5));
        trial.recordShortMsms("a batch of MSMs", curve, 2, plain.withWindowBits(2));
        trial.recordShortMsms("a large batch of MSMs", curve, 6, plain.withWindowBits(2));
    }
}
