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

/** edwards_tables.cl. */
public record EdwardsProgram(Curve curve) implements EngineProgram {

    public record ToEdwards(Span out, Span points, long count) implements Launch<EdwardsProgram> {}

    public record FromEdwards(Span out, Span bases, long count) implements Launch<EdwardsProgram> {}

    @Override
    public SourceBuilder source() {
        return BucketSource.of(ProgramSource.over(curve), curve, MsmJob.Form.EDWARDS, "edwards_tables");
    }

    @Override
    public void exercise(Trial trial) {
        Span points = trial.points(curve, 7);
        Span bases = trial.inForm(MsmJob.Form.EDWARDS, curve, points);
        trial.record(
                "points from their Edwards form",
                points,
                out -> trial.stream()
                        .curve(curve)
                        .edwards()
                        .ifPresentOrElse(
                                map -> map.restore(out, bases),
                                () -> trial.stream().copy(out, bases)));
        // The way back does not read a base's third coordinate, but a sum does.
        trial.recordShortMsm(
                "an MSM in Edwards form", curve, MsmJob.Form.EDWARDS, 7, ForcedPlan.NONE.withWindowBits(3));
    }
}
