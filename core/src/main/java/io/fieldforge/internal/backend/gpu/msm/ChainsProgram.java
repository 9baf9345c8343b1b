package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.moves.MovesProgram;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.Occupancy;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;
import java.util.Collections;

/** msm_chains.cl. */
public record ChainsProgram(Curve curve, int groupSize) implements EngineProgram {
    /** The coordinates that scratch memory holds for each chain. */
    public static final int PLANES = 4;

    public static final int MIN_LENGTH = 2;

    public record MsmCutChains(Span links, Span states, Span sorted, Span starts, int bucketCount, int chains)
            implements Launch<ChainsProgram> {}

    public record MsmShortenStarts(Span newStarts, Span sums, Span starts, int bucketCount, int chains)
            implements Launch<ChainsProgram> {}

    public record MsmAddChains(
            Span sums,
            Buffer scratch,
            Buffer claimed,
            Span states,
            Span bases,
            Span links,
            Span starts,
            int bucketCount,
            int chains,
            int threads)
            implements Launch<ChainsProgram> {}

    @Override
    public SourceBuilder source() {
        int coefficientBytes = curve.baseField().primeField().byteLength(Encoding.MONTGOMERY);
        return ProgramSource.over(curve)
                .define("GROUP_SIZE", groupSize)
                .define("PIECE_BYTES", MovesProgram.forItems(coefficientBytes).chunkBytes())
                .define("PLANES", PLANES)
                .define("MIN_LENGTH", MIN_LENGTH)
                .define("RANKS", groupsPerUnit())
                .files("msm_list", "msm_chains");
    }

    @Override
    public int groupsPerUnit() {
        return Occupancy.ofPointFormulas(curve);
    }

    @Override
    public void exercise(Trial trial) {
        ForcedPlan plan = ForcedPlan.NONE.withWindowBits(3).withChainLength(4);
        Span ones = trial.upload(
                curve.scalarField(), Collections.nCopies(45, curve.scalarField().one()));
        trial.recordMsm("affine additions in one bucket", curve, MsmJob.Form.AFFINE, ones, plan);
        trial.recordShortMsm("affine additions across buckets", curve, MsmJob.Form.AFFINE, 60, plan);
    }
}
