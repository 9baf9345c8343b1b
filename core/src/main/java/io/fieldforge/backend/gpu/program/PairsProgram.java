package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.backend.ForcedPlan;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.driver.Buffer;
import io.fieldforge.driver.Span;
import java.util.Collections;

/** msm_pairs.cl. */
public record PairsProgram(Curve curve, int groupSize) implements EngineProgram {

    public record MsmAddClusters(
            Span sums,
            Buffer scratch,
            Span bases,
            Span sorted,
            Span listLength,
            int levels,
            int threads,
            int batchClusters)
            implements Launch<PairsProgram> {}

    @Override
    public SourceBuilder source() {
        int coefficientBytes = curve.baseField().primeField().byteLength(Encoding.MONTGOMERY);
        return ProgramSource.over(curve)
                .define("GROUP_SIZE", groupSize)
                .define("PIECE_BYTES", MovesProgram.forItems(coefficientBytes).chunkBytes())
                .define("MIN_GROUPS", Occupancy.ofAffineAddition(curve))
                .files("msm_pairs");
    }

    @Override
    public void exercise(Trial trial) {
        Span ones = trial.upload(
                curve.scalarField(), Collections.nCopies(45, curve.scalarField().one()));
        trial.recordMsm(
                "affine additions",
                curve,
                ones,
                ForcedPlan.NONE.withWindowBits(2).withClusterLevels(2));
    }
}
